package advisor

import (
	"math"
	"slices"

	"github.com/pathtune/pathtune/taskgraph"
	"github.com/pathtune/pathtune/trace"
)

// engine plays a run whose order changes with its times. The graphs that it returns have the run's types as their
// functions, in the same order, and may have a fixed one more.
type engine interface {
	replay(changes []change) float64
	// ordered returns the unchanged tasks, fixed in the order that the changed ones get.
	ordered(changes []change) *taskgraph.Types
	// relaxed returns a graph that no order can beat at any improvements within the limits.
	relaxed(limit []float64) *taskgraph.Types
	doubts(changes []change) []trace.Warning
	// size is the cost of a replay, in tasks.
	size() int
}

// engineOf returns nil for a run that keeps its order. The types are those of its graph, or of a variant with other work.
func engineOf(run *trace.Run, types *taskgraph.Types) engine {
	if run.Rules() != nil {
		return newWorkflowEngine(run, types)
	}
	if run.Farms != nil {
		return newFarmEngine(run, types)
	}
	return nil
}

// dealer is the evaluator for a run with an engine.
type dealer struct {
	engine
	makespan float64 // of the unchanged run
	known    []evaluation
	deals    int
}

func (d *dealer) makespanAt(changes []change) float64 {
	const remembered = 64
	if i := slices.IndexFunc(d.known, func(e evaluation) bool { return slices.Equal(e.changes, changes) }); i >= 0 {
		return d.known[i].makespan
	}
	d.deals++
	e := evaluation{changes: slices.Clone(changes), makespan: d.replay(changes)}
	if math.Abs(e.makespan-d.makespan) <= relativeTolerance*d.makespan {
		e.makespan = d.makespan
	}
	d.known = append(d.known[max(0, len(d.known)+1-remembered):], e)
	return e.makespan
}

func (d *dealer) outcome(changes []change) (float64, Breakdown) {
	types := d.ordered(changes)
	_, path := types.NewSweeper().Longest(sharesOf(changes, types))
	return d.makespanAt(changes), breakDown(types, path, changes)
}

// isIdle never holds: any task can be in another's way.
func (d *dealer) isIdle(int) bool { return false }

func sharesOf(changes []change, types *taskgraph.Types) []float64 {
	shares := make([]float64, types.Len())
	for _, c := range changes {
		shares[c.typ] = c.share
	}
	return shares
}

// asFunctions returns calls with a function and a site for each type.
func asFunctions(types *taskgraph.Types) (calls taskgraph.CallTree) {
	for k := range types.Len() {
		f := types.Function(k)
		f.Name = types.Name(k)
		calls.Functions, calls.Sites = append(calls.Functions, f), append(calls.Sites, taskgraph.Site{Function: k, Caller: taskgraph.None})
	}
	return calls
}

// Relaxed is for this module. It returns types, numbered as the given ones, of a graph that no order of the run can beat.
func Relaxed(run *trace.Run, types *taskgraph.Types) *taskgraph.Types {
	if e := engineOf(run, types); e != nil {
		return e.relaxed(slices.Repeat([]float64{1}, types.Len()))
	}
	return types
}
