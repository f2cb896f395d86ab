package advisor

import (
	"context"

	"github.com/pathtune/pathtune/internal/transform"
	"github.com/pathtune/pathtune/sched"
	"github.com/pathtune/pathtune/trace"
)

// ErrPinned refuses to move the tasks of a traced program.
var ErrPinned = transform.ErrPinned

// Rescheduling says how a run's tasks are placed anew.
type Rescheduling struct {
	// Platform may have no processors, for those of the run.
	Platform  sched.Platform
	Scheduler sched.Options
	// InHand, if not nil, is the same run on the Platform in the schedule that AdviseAndReschedule is to start from.
	InHand *trace.Run
}

// PlatformOf returns a run's own processors, and for each task that has none as many more as it has cores.
func PlatformOf(run *trace.Run) (sched.Platform, error) { return transform.PlatformOf(run) }

// Reschedule returns a new schedule of the run's tasks, and the run that follows it.
func Reschedule(ctx context.Context, run *trace.Run, r Rescheduling) (*sched.Schedule, *trace.Run, error) {
	return transform.Rescheduling(r).Schedule(ctx, run)
}
