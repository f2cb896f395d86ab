package search

import (
	"context"
	"slices"

	"github.com/pathtune/pathtune/sched/internal/core"
	"github.com/pathtune/pathtune/sched/internal/list"
)

// coolings is how often the annealing starts again from the best schedule. It is a choice between time and quality.
const coolings = 4

// Best runs every list heuristic and improves the winner.
func Best(ctx context.Context, p *core.Problem, seed uint64) core.Result {
	if p.Demands != nil {
		return improvePriorities(ctx, p, BestOfList(ctx, p, seed), seed)
	}

	a := newAnnealer(p, BestOfList(ctx, p, seed), seed)
	for range coolings {
		if a.best.IsProved() || p.Processors() == 1 || ctx.Err() != nil {
			break
		}
		a.cool(ctx)
	}
	return a.best
}

// BestOfList returns the shortest schedule of the list heuristics, with a lower bound. Of equals it takes the first.
func BestOfList(ctx context.Context, p *core.Problem, seed uint64) core.Result {
	// HEFT is quick and strong, so it runs even if the time is up.
	best := list.HEFT(ctx, p, seed)
	if p.Demands == nil {
		best = core.Shorter(onOneProcessor(p), best)
	}
	for _, heuristic := range []core.Algorithm{list.HLFET, list.ISH, list.MCP, list.ETF, list.DLS, list.LAST, list.CPOP} {
		if ctx.Err() != nil {
			break
		}
		best = core.Shorter(best, heuristic(ctx, p, seed))
	}
	best.LowerBound = max(p.LowerBound(), p.DemandBound())
	return best
}

// onOneProcessor is hard to beat where edges are heavy, and no list heuristic finds it.
func onOneProcessor(p *core.Problem) core.Result {
	fastest := slices.Index(p.Speed, slices.Max(p.Speed))
	return core.InOrder(p, core.Sequence(p.Tasks()), slices.Repeat([]int{fastest}, p.Tasks()))
}
