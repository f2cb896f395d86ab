package replay

import (
	"slices"
	"strconv"

	"github.com/pathtune/pathtune/internal/base/numeric"
	"github.com/pathtune/pathtune/internal/graph"
	"github.com/pathtune/pathtune/internal/rundata"
	"github.com/pathtune/pathtune/internal/stretch"
	"github.com/pathtune/pathtune/taskgraph"
	"github.com/pathtune/pathtune/trace"
)

// Ends predicts the two extremes of a run in which some threads deal their work in an unknown way: each keeps its work,
// or they share it evenly. It is not safe for concurrent use.
//
// Either gives each stretch of those threads a new length, and all their time in it shrinks alike. So the run's own model
// plays both, on a variant of the graph in which each stretch is a type. That variant also lacks the waits that are only possible,
// so a run on GPUs has its other end here too.
type Ends struct {
	run       *trace.Run
	types     *taskgraph.Types
	edges     *graph.Edges
	activity  []stretch.Activity // by site
	stretches []sharedStretch
	// kept and free have the paths of each stretch, of which the longest is its length.
	kept, free [][]taskgraph.Path
	// byStretch has the types, and after them one for each stretch.
	byStretch Model
}

// EndsOf returns nil for a run whose pattern and waits are known. The types are as for ModelOf.
func EndsOf(run *trace.Run, types *taskgraph.Types) *Ends {
	stretches, paths := sharedStretchesOf(run, types)
	g := types.Graph()
	if len(stretches) == 0 && !hasPossibleWaits(g) {
		return nil
	}
	e := &Ends{run: run, types: types, edges: withoutPossibleWaits(g), activity: paths.Activity, stretches: stretches}
	if len(stretches) == 0 {
		e.byStretch = ModelOf(run, graph.Variant(g, g.Calls(), e.edges, graph.Of(g).Work).Types(types.By()))
		return e
	}
	calls := asFunctions(types)
	for i := range stretches {
		e.kept = append(e.kept, stretches[i].pathsIfKept())
		e.free = append(e.free, stretches[i].pathsIfDealtFreely())
		calls.Sites = append(calls.Sites, taskgraph.Site{Function: len(calls.Functions), Caller: taskgraph.None})
		calls.Functions = append(calls.Functions, taskgraph.Function{Name: "(stretch " + strconv.Itoa(i) + ")"})
	}
	e.byStretch = e.modelWith(calls, func(out *graph.Work, i int, time float64) { out.Spend(graph.KeyOf(types.Len()+i), time) })
	return e
}

// sharedStretchesOf returns those of all the run's unrecognised threads.
func sharedStretchesOf(run *trace.Run, types *taskgraph.Types) (all []sharedStretch, _ stretch.Paths) {
	groups := rundata.Of(run).Unrecognised
	if len(groups) == 0 {
		return nil, stretch.Paths{}
	}
	finder := stretch.NewFinder(types.Graph())
	for _, group := range groups {
		var serial stretch.Serial
		among := finder.Among
		if finder.SpansRanks(group.Processors) {
			among = finder.AmongRanks
		} else if !rundata.Of(run).LacksCallPaths {
			serial = finder.SerialAmong(group.Processors)
		}
		for _, found := range among(group.Processors) {
			if shared, isShared := newSharedStretch(found, types, finder.Paths(), serial); isShared {
				all = append(all, shared)
			}
		}
	}
	return all, finder.Paths()
}

// modelWith returns the model of a variant, in which spend has given each task its time in a stretch. The calls begin with the types.
func (e *Ends) modelWith(calls taskgraph.CallTree, spend func(out *graph.Work, stretch int, time float64)) Model {
	g := e.types.Graph()
	stretchOf := slices.Repeat([]int{taskgraph.None}, g.Len()+1)
	for i := range e.stretches {
		for _, task := range e.stretches[i].Tasks {
			stretchOf[task] = i
		}
	}

	out := graph.NewWork(len(calls.Sites), g.Len(), len(graph.Of(g).Work.Time))
	for task := range g.Tasks() {
		inStretch := 0.0
		for k, work := range e.types.Work(task) {
			if stretchOf[task] == taskgraph.None || e.activity[work.Site] == stretch.InMPI {
				out.Spend(graph.KeyOf(k), work.Time)
			} else {
				inStretch += work.Time
			}
		}
		if inStretch > 0 {
			spend(out, stretchOf[task], inStretch)
		}
		out.EndTask()
	}
	out.EndTask() // the sink
	return ModelOf(e.run, graph.Variant(g, calls, e.edges, out).Types(taskgraph.ByFunction))
}

// withStretches adds to some shares the one that comes off each stretch, whose paths are given.
func (e *Ends) withStretches(x Shares, paths [][]taskgraph.Path) Shares {
	all := make(Shares, e.types.Len(), e.types.Len()+len(paths))
	copy(all, x)
	for i := range paths {
		all = append(all, max(1-longestOf(paths[i], x)/e.stretches[i].Length(), 0))
	}
	return all
}

// Range returns the shortest and the longest that the improved run can take. It holds what the run's own model has predicted.
func (e *Ends) Range(x Shares, predicted float64) (shortest, longest float64) {
	shortest, longest = predicted, predicted
	rounding := numeric.TimeTolerance * e.run.Graph.Makespan()
	for _, paths := range [][][]taskgraph.Path{e.kept, e.free} {
		makespan := e.byStretch.Makespan(e.withStretches(x, paths))
		if makespan < shortest-rounding {
			shortest = makespan
		} else if makespan > longest+rounding {
			longest = makespan
		}
	}
	return shortest, longest
}
