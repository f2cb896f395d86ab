package list

import (
	"context"

	"github.com/pathtune/pathtune/sched/internal/core"
)

// HLFET is Highest Level First with Estimated Times, from Adam, Chandy and Dickson, "A Comparison of List Schedules for
// Parallel Processing Systems".
//
// The task with the most work still behind it should not wait. So it takes the ready task of highest static level, and
// appends it to the processor where it finishes first.
func HLFET(ctx context.Context, p *core.Problem, _ uint64) core.Result {
	b := core.NewBuilder(p, core.Append)
	return byPriority(ctx, b, highestFirst(staticLevels(p)), b.BestSlot)
}
