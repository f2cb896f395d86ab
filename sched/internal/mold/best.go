package mold

import (
	"context"

	"github.com/pathtune/pathtune/sched/internal/core"
)

// These are judgements, between time and quality.
const (
	maxMappings = 20_000
	// maxVisits limits the work of all mappings together, so that a large graph takes no longer than a small one.
	maxVisits = 50_000_000
	// visitsPerTask is what a task costs in a mapping, where an edge costs 1.
	visitsPerTask = 10
)

// Best runs Climb and EMTS, and climbs on from the better of them for much longer.
// Unless the context ends, it is never worse than EMTS with the same seed.
func Best(ctx context.Context, p *core.Problem, seed uint64) core.Result {
	g := newDAG(p)
	c := newClimber(ctx, g, seed)
	c.climb(ctx, quickMappings)
	if ctx.Err() != nil {
		return c.backfilledSchedule(c.best)
	}

	evolved := newEvolution(g, seed).run(ctx)
	c.offer(evolved)
	c.climb(ctx, min(maxMappings, maxVisits/(visitsPerTask*g.tasks+g.edges())))

	return core.Shorter(c.backfilledSchedule(c.best), scheduleWinner(ctx, g, evolved))
}
