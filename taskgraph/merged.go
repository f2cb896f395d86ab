package taskgraph

import (
	"slices"

	"github.com/pathtune/pathtune/internal/graph"
)

// Merging a graph's chains costs some twenty sweeps, and takes a tenth off each where a quarter of the tasks go.
const (
	usesBeforeMerging = 200
	tasksWorthMerging = 1 << 14
)

// mergedGraph has the same makespan as its origin. Its keys are types. It is empty if the origin has too few chains.
type mergedGraph struct {
	edges *graph.Edges
	work  *graph.Work
}

func (ts *Types) merge() mergedGraph {
	if ts.typeOf == nil || ts.g.Len() < tasksWorthMerging || graph.CountChains(ts.g.edges()) > ts.g.Len()/5*4 {
		return mergedGraph{}
	}
	edges, work := graph.Merge(ts.g.edges(), ts.g.work(), ts.typeOf, ts.Len())
	return mergedGraph{edges, work}
}

// fastest returns the graph to sweep when no task is asked about, and its scale.
func (s *Sweeper) fastest(improvement []float64) (_ *graph.Edges, _ *graph.Work, scale []float64, isMerged bool) {
	ts := s.types
	if s.uses++; s.uses <= usesBeforeMerging || ts.merged().edges == nil {
		s.setScale(improvement)
		return ts.g.edges(), ts.work(), s.scale, false
	}
	scale = slices.Repeat([]float64{1}, ts.Len())
	for k, share := range improvement {
		scale[k] -= share
	}
	return ts.merged().edges, ts.merged().work, scale, true
}
