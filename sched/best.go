package sched

import (
	"context"
	"slices"

	"github.com/pathtune/pathtune/sched/internal/core"
	"github.com/pathtune/pathtune/sched/internal/layers"
	"github.com/pathtune/pathtune/sched/internal/mold"
	"github.com/pathtune/pathtune/sched/internal/search"
)

// best is the default algorithm. It takes the shortest schedule of the families that can take the problem.
//
// A rigid task needs several processors and has no time model. The family Layered may give it fewer, and knows no resources.
// It would look better than it is, so with such demands it runs only if nothing else can.
func best(ctx context.Context, p *core.Problem, seed uint64) core.Result {
	if !p.HasLoad() && !p.IsMoldable() && !p.HasNodes() {
		return search.Best(ctx, p, seed)
	}

	shortest := core.Result{Makespan: core.Infinite}
	if p.IsMoldable() && Moldable.check(p) == nil {
		shortest = bestMolded(ctx, p, seed)
	}
	if p.HasLoad() || p.HasNodes() && p.Demands == nil {
		shortest = core.Shorter(shortest, layers.Anticipated(ctx, p, seed))
	}

	// The fewest processors for each task may still win, as where edges are heavy.
	hasTime := shortest.Start == nil || ctx.Err() == nil
	if !p.HasLoad() && hasTime && p.LowerBound() < shortest.Makespan {
		shortest = core.Shorter(shortest, search.Best(ctx, p, seed))
	}

	// The bound of one family does not hold for the others.
	shortest.LowerBound = 0
	return shortest
}

// bestMolded lets the family Moldable choose each task's number of processors. It knows no other demands, so where there
// are any, the list schedulers place the tasks.
func bestMolded(ctx context.Context, p *core.Problem, seed uint64) core.Result {
	if !p.NeedsBuilder() {
		return mold.Best(ctx, p, seed)
	}
	hasChoice := slices.ContainsFunc(p.Shapes, func(shape core.Shape) bool { return shape.MaxCount > shape.MinCount })
	if !hasChoice {
		return core.Result{Makespan: core.Infinite}
	}
	return search.Best(ctx, p.WithWidthsOf(mold.Best(ctx, p, seed)), seed)
}
