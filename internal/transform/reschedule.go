package transform

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/pathtune/pathtune/internal/base/units"
	"github.com/pathtune/pathtune/internal/replay"
	"github.com/pathtune/pathtune/internal/warning"
	"github.com/pathtune/pathtune/sched"
	"github.com/pathtune/pathtune/taskgraph"
	"github.com/pathtune/pathtune/trace"
)

const (
	// mostUnplaced is how many tasks may each be given a processor of their own. It is a judgement: with more, the user
	// has most likely forgotten to say how many there are.
	mostUnplaced = 1024
	// assumedBandwidth is that of gigabit Ethernet, in bytes a second.
	assumedBandwidth = 125e6
)

// ErrPinned refuses to move the tasks of a traced program.
var ErrPinned = errors.New("the tasks of a traced program cannot leave their rank or thread, so they cannot be scheduled anew")

// PlatformOf returns a run's own processors, and for each task that has none as many more as it has cores.
func PlatformOf(run *trace.Run) (sched.Platform, error) {
	if run.Pinned {
		return sched.Platform{}, ErrPinned
	}
	workload, placement := run.Workload()
	platform := sched.PlatformOf(placement)
	unplaced := unplacedJobs(run)
	if len(platform.Processors) > 0 && len(unplaced) == run.Graph.Len() { // the input only says how many
		return platform, nil
	}
	if len(unplaced) > mostUnplaced {
		return platform, fmt.Errorf("%d tasks have no processor: say how many processors there are", len(unplaced))
	}

	wanted := len(platform.Processors)
	for _, job := range unplaced {
		cores := min(max(workload.Jobs[job].Cores, 1), sched.MaxProcessors)
		wanted = min(wanted+cores, sched.MaxProcessors)
	}
	for _, spare := range sched.Uniform(wanted).Processors {
		if len(platform.Processors) < wanted && !slices.Contains(run.Graph.Processors(), spare.Name) {
			platform.Processors = append(platform.Processors, spare)
		}
	}
	return platform, nil
}

func unplacedJobs(run *trace.Run) (jobs []int) {
	traits := replay.TraitsOf(run)
	for task := range run.Graph.Tasks() {
		if run.Graph.Processor(task) == taskgraph.None && !traits.IsJoin(run.Graph, task) {
			jobs = append(jobs, run.Graph.Job(task))
		}
	}
	return jobs
}

// Untimed returns a run's workload as it is on no platform in particular, with the resources that its tasks hold.
func Untimed(run *trace.Run) *taskgraph.Workload {
	workload := replay.WithDemands(run, sched.Untimed(run.Workload()), false)
	for i := range workload.Jobs {
		workload.Jobs[i].Host = taskgraph.Host{} // a run that follows a schedule may have them
	}
	return workload
}

// Untimed returns a run's workload for this platform. Only on the run's own processors can tasks be bound to their hosts.
func (r Rescheduling) Untimed(run *trace.Run) *taskgraph.Workload {
	workload, placement := run.Workload()
	own := sched.PlatformOf(placement).Processors
	if len(r.Platform.Processors) == 0 || isOwn(run, r.Platform) {
		return replay.WithDemands(run, sched.Untimed(workload, placement), len(own) == replay.TraitsOf(run).Cores)
	}
	return Untimed(run)
}

// OnPlatform returns the run with its own placement on other processors, or nil if it does not fit there.
func OnPlatform(run *trace.Run, platform sched.Platform) (*trace.Run, error) {
	asItIs, err := AsItIs(run, platform)
	if err != nil || asItIs != nil {
		return asItIs, err
	}

	count := len(platform.Processors)
	workload, own := run.Workload()
	placement := platform.Empty()
	placement.Waits = own.Waits
	placed := 0
	for i, p := range own.Processors[:min(len(own.Processors), len(placement.Processors))] {
		placement.Processors[i].Jobs = p.Jobs
		placed += len(p.Jobs)
	}

	// A placement does not list a job's further processors, and knows nothing of nodes.
	hasWideJobs := slices.ContainsFunc(workload.Jobs, func(job taskgraph.Job) bool { return job.Cores > 1 })
	if placed < len(workload.Jobs) || platform.Nodes != nil || hasWideJobs && len(own.Processors) > count {
		return nil, nil
	}
	// In this order the tasks wait as they did, so their queueing stays part of them.
	inOrder := replay.WithResources(run, sched.Untimed(workload, own))
	return run.WithWorkload(sched.Timed(inOrder, placement), placement)
}

// Rescheduling says how a run's tasks are placed anew.
type Rescheduling struct {
	// Platform may have no processors, for those of the run.
	Platform  sched.Platform
	Scheduler sched.Options
	// InHand is for the loop in package advisor, which documents it.
	InHand *trace.Run
}

// Schedule returns a new schedule of the run's tasks, and the run that follows it.
func (r Rescheduling) Schedule(ctx context.Context, run *trace.Run) (*sched.Schedule, *trace.Run, error) {
	if run.Pinned {
		return nil, nil, ErrPinned
	}
	workload := r.Untimed(run)
	return r.Apply(ctx, run, workload, workload)
}

// Apply schedules the workload asScheduled, and returns the run with its own tasks in those places.
// Own is the run's Untimed workload, and asScheduled the same or a tuned copy.
func (r Rescheduling) Apply(
	ctx context.Context, run *trace.Run, own, asScheduled *taskgraph.Workload,
) (*sched.Schedule, *trace.Run, error) {
	platform, warnings, err := r.platformFor(run, asScheduled)
	if err != nil {
		return nil, nil, err
	}
	if !sched.KnowsResources(asScheduled, platform, r.Scheduler.Algorithm) {
		warnings = append(warnings, ignoredLaunchDelays(own)...)
		asScheduled = onlyOnProcessors(asScheduled)
	}
	schedule, err := sched.Run(ctx, asScheduled, platform, r.Scheduler)
	if err != nil {
		return nil, nil, err
	}

	placed, err := r.Follow(run, schedule, own)
	if err == nil {
		placed.Warnings = slices.Concat(placed.Warnings, warnings, ignoredCores(own, schedule))
	}
	return schedule, placed, err
}

// Follow returns the run in the order of a schedule from Apply. The workload is its Untimed one, or a tuned copy.
func (r Rescheduling) Follow(run *trace.Run, schedule *sched.Schedule, workload *taskgraph.Workload) (*trace.Run, error) {
	platform, _, err := r.platformFor(run, workload)
	if err != nil {
		return nil, err
	}
	if !sched.KnowsResources(workload, platform, r.Scheduler.Algorithm) {
		workload = onlyOnProcessors(workload)
	}
	timed, placement, err := schedule.Placed(workload, platform)
	if err != nil {
		return nil, err
	}
	return run.WithWorkload(timed, placement)
}

// platformFor fills in what the platform lacks.
func (r Rescheduling) platformFor(run *trace.Run, workload *taskgraph.Workload) (sched.Platform, []trace.Warning, error) {
	platform := r.Platform
	if len(platform.Processors) == 0 {
		var err error
		platform, err = PlatformOf(run)
		if err != nil {
			return platform, nil, err
		}
	}

	// Without a bandwidth, each byte of a file would take a second.
	hasBandwidth := slices.ContainsFunc(platform.Processors, func(p sched.Processor) bool { return p.Bandwidth > 0 })
	if hasBandwidth || run.Unit != "s" || !sched.SendsFiles(workload, r.Scheduler.Algorithm) {
		return platform, nil, nil
	}
	platform.Processors = slices.Clone(platform.Processors)
	for i := range platform.Processors {
		platform.Processors[i].Bandwidth = assumedBandwidth
	}
	assumption := warning.AssumedBandwidth.New(1,
		"the master's link is taken to carry %g MB/s; --bandwidth or --platform says otherwise", assumedBandwidth/1e6)
	return platform, []trace.Warning{assumption}, nil
}

func ignoredCores(workload *taskgraph.Workload, schedule *sched.Schedule) []trace.Warning {
	count := 0
	for i, job := range workload.Jobs {
		if job.Scaling == nil && len(schedule.Slots[i].Processors) < job.Cores {
			count++
		}
	}
	if count == 0 {
		return nil
	}
	return []trace.Warning{warning.CoresIgnored.New(count,
		"%s had more cores than the schedule gives processors, for the same time: a processor stands for a whole slot",
		units.Count(count, "task"))}
}

// onlyOnProcessors returns a workload without resources, launch delays and hosts, for a scheduler that knows none.
func onlyOnProcessors(workload *taskgraph.Workload) *taskgraph.Workload {
	plain := workload.WithJobs(slices.Clone(workload.Jobs))
	plain.Resources = nil
	for i := range plain.Jobs {
		plain.Jobs[i].Holds = nil
		plain.Jobs[i].LaunchDelay = 0
		plain.Jobs[i].Host = taskgraph.Host{}
	}
	return plain
}

func ignoredLaunchDelays(workload *taskgraph.Workload) []trace.Warning {
	count := 0
	for _, job := range workload.Jobs {
		if job.LaunchDelay > 0 {
			count++
		}
	}
	if count == 0 {
		return nil
	}
	return []trace.Warning{warning.QueueingIgnored.New(count,
		"%s waited beside idle cores, which this schedule leaves out, so it looks better than it is", units.Count(count, "task"))}
}
