package exact

import (
	"context"

	"github.com/pathtune/pathtune/sched/internal/core"
	"github.com/pathtune/pathtune/sched/internal/search"
)

// These are judgements. They decide how soon an optimum is proved, and which of several is found.
const (
	// firstTurnNodes is small, so that an easy graph is done at once.
	firstTurnNodes = 500
	// annealingTurnNodes marks the turn at which a graph has shown itself hard enough to want a good schedule to beat.
	annealingTurnNodes = 8 * firstTurnNodes
	// allocationTurnFactor gives the allocation search as many nodes as both order searches have together.
	allocationTurnFactor = 2
)

// Solve returns a schedule whose LowerBound is its Makespan, unless the context ends first.
// A graph of more than 64 tasks, or with Demands, gets only the search of best, and is proved only if it meets its lower bound.
func Solve(ctx context.Context, p *core.Problem, seed uint64) core.Result {
	if p.Tasks() > maxSetSize || p.Demands != nil {
		return search.Best(ctx, p, seed)
	}

	s := newSolver(p, search.BestOfList(ctx, p, seed))
	for nodes := firstTurnNodes; !s.best.IsProved() && ctx.Err() == nil; nodes *= 2 {
		if nodes == annealingTurnNodes {
			s.best = core.Shorter(s.best, search.Best(ctx, p, seed))
		}
		s.tightenBounds(ctx, nodes)

		isDone := s.searchForward(ctx, nodes) || s.searchBackward(ctx, nodes)
		if !isDone && s.forward.isUniform {
			s.searchByAllocation(ctx, allocationTurnFactor*nodes)
		}
	}
	return s.best
}

type solver struct {
	problem *core.Problem
	best    core.Result

	forward, backward           *orderSearch
	forwardDolls, backwardDolls *russianDollBounds
	byAllocation                *allocationSearch
}

func newSolver(p *core.Problem, start core.Result) *solver {
	forward := newOrderSearch(p)
	backward := newOrderSearch(p.Reversed())
	return &solver{
		problem:       p,
		best:          start,
		forward:       forward,
		backward:      backward,
		forwardDolls:  newRussianDollBounds(forward),
		backwardDolls: newRussianDollBounds(backward),
		byAllocation:  newAllocationSearch(forward),
	}
}

// tightenBounds shares its nodes between the two directions. What follows a task in one comes before it in the other.
func (s *solver) tightenBounds(ctx context.Context, nodes int) {
	s.forwardDolls.tighten(ctx, s.best.Makespan, nodes/2)
	s.backwardDolls.tighten(ctx, s.best.Makespan, nodes/2)

	forward, backward := s.forward, s.backward
	for task := range s.problem.Tasks() {
		mirrored := s.problem.Tasks() - 1 - task
		forward.earliestStart[task] = backward.after[mirrored]
		backward.earliestStart[mirrored] = forward.after[task]

		longestThrough := forward.earliestStart[task] + forward.minCost[task] + forward.after[task]
		s.best.LowerBound = max(s.best.LowerBound, longestThrough)
	}
}

// The three searches each take one turn, and report whether the best schedule is then proved.

func (s *solver) searchForward(ctx context.Context, nodes int) bool {
	isDone := s.forward.run(ctx, allBelow(s.problem.Tasks()), s.best.Makespan, nodes)
	return s.endTurn(s.forward.found, isDone)
}

func (s *solver) searchBackward(ctx context.Context, nodes int) bool {
	isDone := s.backward.run(ctx, allBelow(s.problem.Tasks()), s.best.Makespan, nodes)
	return s.endTurn(s.backward.found.reversed(), isDone)
}

func (s *solver) searchByAllocation(ctx context.Context, nodes int) bool {
	isDone := s.byAllocation.run(ctx, s.best.Makespan, nodes)
	return s.endTurn(s.byAllocation.found, isDone)
}

func (s *solver) endTurn(found solution, isDone bool) bool {
	if found.order != nil {
		bound := s.best.LowerBound
		s.best = core.InOrder(s.problem, found.order, found.processorOf)
		s.best.LowerBound = bound
	}
	if isDone {
		s.best.LowerBound = s.best.Makespan
	}
	return isDone
}
