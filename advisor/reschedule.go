package advisor

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/pathtune/pathtune/internal/base/units"
	"github.com/pathtune/pathtune/internal/graph"
	"github.com/pathtune/pathtune/internal/replay"
	"github.com/pathtune/pathtune/sched"
	"github.com/pathtune/pathtune/taskgraph"
	"github.com/pathtune/pathtune/trace"
)

// ErrPinned refuses to move the tasks of an MPI program.
var ErrPinned = errors.New("the tasks of an MPI trace cannot leave their rank, so they cannot be scheduled anew")

// Rescheduling says how a run's tasks are placed anew.
type Rescheduling struct {
	// Platform may have no processors, for those of the run.
	Platform  sched.Platform
	Scheduler sched.Options
}

// PlatformOf returns a run's own processors, and one more for each task that has none.
func PlatformOf(run *trace.Run) (sched.Platform, error) {
	const mostUnplaced = 1024
	if run.Pinned {
		return sched.Platform{}, ErrPinned
	}
	_, placement := run.Workload()
	traits := replay.TraitsOf(run)
	platform := sched.PlatformOf(placement)
	unplaced := 0
	for t := range run.Graph.Tasks() {
		if run.Graph.Processor(t) == taskgraph.None && !traits.IsJoin(run.Graph, t) {
			unplaced++
		}
	}
	if len(platform.Processors) > 0 && unplaced == run.Graph.Len() { // the input only says how many
		return platform, nil
	}
	if unplaced > mostUnplaced {
		return platform, fmt.Errorf("%d tasks have no processor: say how many processors there are", unplaced)
	}
	for _, spare := range sched.Uniform(len(platform.Processors) + unplaced).Processors {
		if unplaced > 0 && !slices.Contains(run.Graph.Processors(), spare.Name) {
			platform.Processors, unplaced = append(platform.Processors, spare), unplaced-1
		}
	}
	return platform, nil
}

// Reschedule returns a new schedule of the run's tasks, and the run that follows it.
func Reschedule(ctx context.Context, run *trace.Run, r Rescheduling) (*sched.Schedule, *trace.Run, error) {
	if run.Pinned {
		return nil, nil, ErrPinned
	}
	workload := untimed(run)
	return r.apply(ctx, run, workload, workload)
}

// untimed returns a run's workload as it is on no platform in particular.
func untimed(run *trace.Run) *taskgraph.Workload {
	return replay.WithLaunchDelays(run, sched.Untimed(run.Workload()))
}

// onPlatform returns the run with its own placement on other processors, or nil if it does not fit there.
func onPlatform(run *trace.Run, platform sched.Platform) (*trace.Run, error) {
	if replay.TraitsOf(run).SharesCores && platform.Latency == 0 && platform.Nodes == nil && slices.Equal(platform.Processors, sched.Uniform(len(platform.Processors)).Processors) {
		return run.OnCores(len(platform.Processors))
	}
	workload, own := run.Workload()
	placement, placed := platform.Empty(), 0
	for i, p := range own.Processors[:min(len(own.Processors), len(placement.Processors))] {
		placement.Processors[i].Jobs, placed = p.Jobs, placed+len(p.Jobs)
	}
	isWide := slices.ContainsFunc(workload.Jobs, func(job taskgraph.Job) bool { return job.Cores > 1 })
	// A placement does not list a job's further processors, and knows nothing of nodes.
	if placement.Waits = own.Waits; placed < len(workload.Jobs) || platform.Nodes != nil || isWide && len(own.Processors) > len(platform.Processors) {
		return nil, nil
	}
	return run.WithWorkload(sched.Timed(untimed(run), placement), placement)
}

// apply schedules a workload, which is the run's own untimed one or a tuned copy, and gives its own tasks those places.
func (r Rescheduling) apply(ctx context.Context, run *trace.Run, own, workload *taskgraph.Workload) (_ *sched.Schedule, _ *trace.Run, err error) {
	if len(r.Platform.Processors) == 0 {
		if r.Platform, err = PlatformOf(run); err != nil {
			return nil, nil, err
		}
	}
	var warnings []trace.Warning
	if sched.SendsFiles(workload, r.Scheduler.Algorithm) {
		r.Platform, warnings = withBandwidth(r.Platform, run)
	}
	schedule, err := sched.Run(ctx, workload, r.Platform, r.Scheduler)
	if err != nil {
		return nil, nil, err
	}
	timed, placement, err := schedule.Placed(own, r.Platform)
	if err != nil {
		return nil, nil, err
	}
	placed, err := run.WithWorkload(timed, placement)
	if err == nil {
		placed.Warnings = slices.Concat(placed.Warnings, warnings, ignoredCores(own, schedule))
	}
	return schedule, placed, err
}

func ignoredCores(w *taskgraph.Workload, schedule *sched.Schedule) []trace.Warning {
	count := 0
	for i, job := range w.Jobs {
		if job.Scaling == nil && len(schedule.Slots[i].Processors) < job.Cores {
			count++
		}
	}
	if count == 0 {
		return nil
	}
	return []trace.Warning{{Code: "cores_ignored", Count: count, Message: units.Count(count, "task") +
		" had more cores than the schedule gives processors, for the same time: a processor stands for a whole slot"}}
}

const changingLoad = "changing_load"

func hasChangingLoad(run *trace.Run) bool {
	work := graph.Of(run.Graph).Work
	for site := range run.Graph.Calls().Sites {
		if work.SiteTotal(site) > 0 && run.Graph.Calls().FunctionAt(site).Name == sched.ChangingLoad {
			return true
		}
	}
	return false
}
