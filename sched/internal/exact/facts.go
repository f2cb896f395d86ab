package exact

import (
	"cmp"
	"slices"

	"github.com/pathtune/pathtune/sched/internal/core"
)

// facts hold for every schedule of a problem. Its slices are by task, and copies of it share them.
type facts struct {
	isUniform     bool
	hasWholeTimes bool
	minPerVolume  float64   // what a unit of an edge takes on the fastest link
	minCost       []float64 // the task's time on its fastest processor

	// after is a time that must pass between the task's finish and the end.
	after []float64
	// afterIfLast is the same if it is the last on its processor, so that all its successors run elsewhere.
	afterIfLast []float64
	// byAfterIfLast has the tasks in rising order of that.
	byAfterIfLast []int

	preds []set
	// dominates has the tasks whose successors are all the task's own too, over edges that are no heavier.
	// Nothing can gain by such a task ending before this one.
	dominates []set
}

func newFacts(p *core.Problem) facts {
	minima := p.Minima()
	f := facts{
		isUniform:     p.IsUniform(),
		hasWholeTimes: p.HasWholeTimes(),
		minPerVolume:  minima.PerVolume,
		minCost:       minima.Cost,
		after:         make([]float64, p.Tasks()),
		afterIfLast:   make([]float64, p.Tasks()),
		byAfterIfLast: core.Sequence(p.Tasks()),
		preds:         make([]set, p.Tasks()),
		dominates:     make([]set, p.Tasks()),
	}
	for task, succs := range p.Succs {
		for _, edge := range succs {
			f.preds[edge.Task] |= only(task)
		}
		for other, otherSuccs := range p.Succs {
			if coversAll(succs, otherSuccs) {
				f.dominates[task] |= only(other)
			}
		}
	}
	f.propagateTails(p)
	return f
}

// coversAll reports whether each of the other edges has one among the own that leads to the same task and is no lighter.
func coversAll(own, others []core.Edge) bool {
	for _, other := range others {
		covers := func(edge core.Edge) bool { return edge.Task == other.Task && edge.Volume >= other.Volume }
		if !slices.ContainsFunc(own, covers) {
			return false
		}
	}
	return true
}

// propagateTails passes what is known to follow each task on to those before it.
func (f facts) propagateTails(p *core.Problem) {
	tails := make([]float64, p.Tasks())
	for task := range tails {
		tails[task] = f.minCost[task] + f.after[task]
	}
	p.RaiseTails(tails)

	for task, succs := range p.Succs {
		f.after[task] = max(f.after[task], tails[task]-f.minCost[task])
		for _, edge := range succs {
			ifRemote := p.Latency + edge.Volume*f.minPerVolume + tails[edge.Task]
			f.afterIfLast[task] = max(f.afterIfLast[task], f.after[task], ifRemote)
		}
	}
	slices.SortFunc(f.byAfterIfLast, func(a, b int) int { return cmp.Compare(f.afterIfLast[a], f.afterIfLast[b]) })
}
