package taskgraph

import (
	"slices"

	"github.com/pathtune/pathtune/internal/graph"
)

// A long search goes on with a copy of the graph whose chains of tasks are merged. That changes results only by rounding.
const (
	// Merging costs some twenty sweeps, and takes a tenth off each where a quarter of the tasks go. So it pays after 200.
	sweepsBeforeMerging = 200
	// A smaller graph is swept fast enough as it is. The size is a judgement.
	tasksWorthMerging = 1 << 14
)

// mergedGraph has the same makespan as its origin, and its keys are types. It is empty if merging is not worth it.
type mergedGraph struct {
	edges *graph.Edges
	work  *graph.Work
}

func (ts *Types) merge() mergedGraph {
	g := ts.graph
	if ts.keysAreTypes() || g.Len() < tasksWorthMerging {
		return mergedGraph{}
	}
	if fourFifths := g.Len() / 5 * 4; graph.CountChains(g.edges()) > fourFifths {
		return mergedGraph{}
	}

	edges, work := graph.Merge(g.edges(), g.work(), ts.typeOfKey, ts.Len())
	return mergedGraph{edges: edges, work: work}
}

// sweepInput is what a sweep reads.
type sweepInput struct {
	edges    *graph.Edges
	work     *graph.Work
	scale    []float64
	isMerged bool
}

// fastestInput is for a sweep after which no single task is asked about, so that the merged graph will do.
func (s *Sweeper) fastestInput(improvement []float64) sweepInput {
	ts := s.types
	s.fastSweeps++
	if s.fastSweeps <= sweepsBeforeMerging || ts.merged().edges == nil {
		s.setScale(improvement)
		return sweepInput{edges: ts.graph.edges(), work: ts.work(), scale: s.scale}
	}

	scale := slices.Repeat([]float64{1}, ts.Len())
	for k, share := range improvement {
		scale[k] -= share
	}
	return sweepInput{edges: ts.merged().edges, work: ts.merged().work, scale: scale, isMerged: true}
}
