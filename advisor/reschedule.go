package advisor

import (
	"context"

	"github.com/pathtune/pathtune/internal/transform"
	"github.com/pathtune/pathtune/sched"
	"github.com/pathtune/pathtune/trace"
)

// ErrPinned refuses to move the tasks of an MPI program.
var ErrPinned = transform.ErrPinned

// Rescheduling says how a run's tasks are placed anew.
type Rescheduling struct {
	// Platform may have no processors, for those of the run.
	Platform  sched.Platform
	Scheduler sched.Options
}

// PlatformOf returns a run's own processors, and one more for each task that has none.
func PlatformOf(run *trace.Run) (sched.Platform, error) { return transform.PlatformOf(run) }

// Reschedule returns a new schedule of the run's tasks, and the run that follows it.
func Reschedule(ctx context.Context, run *trace.Run, r Rescheduling) (*sched.Schedule, *trace.Run, error) {
	if run.Pinned {
		return nil, nil, ErrPinned
	}
	workload := transform.Rescheduling(r).Untimed(run)
	return transform.Rescheduling(r).Apply(ctx, run, workload, workload)
}
