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
// A rigid task needs several processors and has no time model. Only the family Moldable always gives it all of them.
// The others would look better than they are, so with such a task they run only if nothing else can.
func best(ctx context.Context, p *core.Problem, seed uint64) core.Result {
	if !p.HasLoad() && !p.IsMoldable() && !p.HasNodes() {
		return search.Best(ctx, p, seed)
	}

	shortest := core.Result{Makespan: core.Infinite}
	hasSchedule := func() bool { return shortest.Start != nil }
	hasRigidTask := slices.ContainsFunc(p.Shapes, func(shape core.Shape) bool { return shape.MinCount > 1 })

	if p.IsMoldable() && Moldable.check(p) == nil {
		shortest = mold.Best(ctx, p, seed)
	}

	mayUseLayers := !hasSchedule() || !hasRigidTask
	if p.HasLoad() || p.HasNodes() && mayUseLayers {
		shortest = core.Shorter(shortest, layers.Anticipated(ctx, p, seed))
	}

	// One processor for each task may still win, as where edges are heavy.
	mayUseOneEach := !hasSchedule() || !hasRigidTask && ctx.Err() == nil
	if !p.HasLoad() && mayUseOneEach && p.LowerBound() < shortest.Makespan {
		shortest = core.Shorter(shortest, search.Best(ctx, p, seed))
	}

	// The bound of one family does not hold for the others.
	shortest.LowerBound = 0
	return shortest
}
