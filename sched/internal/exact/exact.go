// Package exact finds and proves an optimal schedule, by branch and bound with communication delays.
//
// A branch appends a ready task to a processor. What the rest of the search needs of a partial schedule is only which tasks
// are left and how early each could start on each processor, so all that agree in that are searched once.
// A graph is often far easier backwards, so the search takes turns at both directions.
package exact

import (
	"context"
	"math"
	"slices"

	"github.com/pathtune/pathtune/sched/internal/core"
	"github.com/pathtune/pathtune/sched/internal/search"
)

// mostTasks is the width of a set of tasks. A larger graph is proved only if it meets its lower bound.
const mostTasks = 64

// Solve returns a schedule whose LowerBound is its Makespan, unless the context ends first.
func Solve(ctx context.Context, p *core.Problem, seed uint64) core.Result {
	if p.Tasks() > mostTasks {
		return search.Best(ctx, p, seed)
	}
	const firstTurn, annealAfter, allocatorTurns = 500, 4000, 2
	best := search.BestOfList(ctx, p, seed)
	forward, backward := newTree(p), newTree(p.Reversed())
	byAllocation := newAllocator(forward)
	forwardDolls, backwardDolls := newDolls(forward), newDolls(backward)
	for nodes := firstTurn; !best.IsProved() && ctx.Err() == nil; nodes *= 2 {
		if nodes == annealAfter { // the graph is hard enough to want a good schedule to beat
			if better := search.Best(ctx, p, seed); better.Makespan < best.Makespan {
				best = better
			}
		}
		forwardDolls.tighten(ctx, best.Makespan, nodes/2)
		backwardDolls.tighten(ctx, best.Makespan, nodes/2)
		for task := range p.Tasks() { // what follows a task in one direction comes before it in the other
			mirror := p.Tasks() - 1 - task
			forward.earliest[task], backward.earliest[mirror] = backward.after[mirror], forward.after[task]
			best.LowerBound = max(best.LowerBound, forward.earliest[task]+forward.least[task]+forward.after[task])
		}
		all := uint64(math.MaxUint64) >> (mostTasks - p.Tasks())
		switch {
		case forward.report(&best, p, forward.search(ctx, all, best.Makespan, nodes)):
		case backward.report(&best, p, backward.search(ctx, all, best.Makespan, nodes)):
		case forward.isUniform:
			byAllocation.report(&best, p, byAllocation.search(ctx, best.Makespan, allocatorTurns*nodes))
		}
	}
	return best
}

// report hands over what a turn found, and returns whether that ends the search.
func (t *tree) report(best *core.Result, p *core.Problem, isDone bool) bool {
	if t.bestOrder != nil {
		bound := best.LowerBound
		*best = t.schedule(p, t.Problem != p)
		best.LowerBound = bound
	}
	if isDone {
		best.LowerBound = best.Makespan
	}
	return isDone
}

func (t *tree) schedule(p *core.Problem, isReversed bool) core.Result {
	order, processors := slices.Clone(t.bestOrder), slices.Clone(t.bestProcessors)
	if isReversed {
		slices.Reverse(order)
		slices.Reverse(processors)
		for i := range order {
			order[i] = len(order) - 1 - order[i]
		}
	}
	return core.InOrder(p, order, processors)
}
