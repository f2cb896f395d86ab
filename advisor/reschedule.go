package advisor

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/pathtune/pathtune/internal/dispatch"
	"github.com/pathtune/pathtune/internal/units"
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

// Loop is what tuning and rescheduling reach, apart and together. Together they reach the plan's Predicted.
type Loop struct {
	TuningAlone, ReschedulingAlone float64
	// Rounds is how often a tuned run was scheduled.
	Rounds int
	// Run has the schedule that goes with the plan, and the times before tuning. Untuned is its makespan.
	Run     *trace.Run
	Untuned float64
}

// PlatformOf returns a run's own processors, and one more for each task that has none.
func PlatformOf(run *trace.Run) (sched.Platform, error) {
	const mostUnplaced = 1024
	if run.Pinned {
		return sched.Platform{}, ErrPinned
	}
	workload, placement := run.Workload()
	platform := sched.PlatformOf(placement)
	unplaced := 0
	for t := range run.Graph.Tasks() {
		if run.Graph.Processor(t) == taskgraph.None && (run.Workflow == nil || len(workload.Jobs[run.Graph.Job(t)].Work) > 0) {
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
	return dispatch.WithPatience(sched.Untimed(run.Workload()), run.Rules())
}

// onPlatform returns the run with its own placement on other processors, or nil if it does not fit there.
func onPlatform(run *trace.Run, platform sched.Platform) (*trace.Run, error) {
	if run.Workflow != nil && platform.Latency == 0 && slices.Equal(platform.Processors, sched.Uniform(len(platform.Processors)).Processors) {
		return run.OnCores(len(platform.Processors))
	}
	workload, own := run.Workload()
	placement, placed := platform.Empty(), 0
	for i, p := range own.Processors[:min(len(own.Processors), len(placement.Processors))] {
		placement.Processors[i].Jobs, placed = p.Jobs, placed+len(p.Jobs)
	}
	if placement.Waits = own.Waits; placed < len(workload.Jobs) {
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
		placed.Warnings = slices.Concat(placed.Warnings, ignoredCores(own, schedule))
	}
	return schedule, placed, err
}

func ignoredCores(w *taskgraph.Workload, schedule *sched.Schedule) []trace.Warning {
	count := 0
	for i, job := range w.Jobs {
		if job.Cores > 1 && len(schedule.Slots[i].Processors) == 1 {
			count++
		}
	}
	if count == 0 {
		return nil
	}
	return []trace.Warning{{Code: "cores_ignored", Count: count, Message: units.Count(count, "task") +
		" had several cores, and the schedule gives each one processor for the same time: a processor stands for a whole slot"}}
}

// looper takes turns at advising and scheduling.
type looper struct {
	Rescheduling
	ctx      context.Context
	run      *trace.Run
	own      *taskgraph.Workload // the run's, untimed
	types    *taskgraph.Types    // of own
	options  Options
	makespan float64 // of the schedule in hand
	rounds   int
}

type advised struct {
	run  *trace.Run
	plan *Plan
}

// AdviseAndReschedule advises, applies the plan, schedules again, and repeats until that gains nothing. It does so from the
// schedule in hand and from a new one, and keeps a new schedule only if it is better. If a platform is given, the schedule
// in hand is the run's on that platform, or where that does not fit a new one. The plan is never proved best.
func AdviseAndReschedule(ctx context.Context, run *trace.Run, options Options, r Rescheduling) (*Plan, error) {
	turn, stop := schedulersTurn(ctx)
	_, fresh, err := Reschedule(turn, run, r)
	if stop(); err != nil {
		return nil, err
	}
	inHand := run
	if len(r.Platform.Processors) > 0 {
		if inHand, err = onPlatform(run, r.Platform); err != nil {
			return nil, err
		}
		inHand = cmp.Or(inHand, fresh)
	}
	l := &looper{Rescheduling: r, ctx: ctx, run: run, own: untimed(run), options: options, makespan: inHand.Graph.Makespan()}
	_, placement := run.Workload()
	graph, err := taskgraph.Compile(l.own, placement)
	if err != nil {
		return nil, err
	}
	l.types = graph.Types(options.By)
	best, err := l.advise(inHand)
	if err != nil {
		return nil, err
	}
	loop := &Loop{TuningAlone: best.plan.Predicted, ReschedulingAlone: min(l.makespan, fresh.Graph.Makespan())}
	if best, err = l.iterate(best); err != nil {
		return nil, err
	}
	if loop.ReschedulingAlone < l.makespan {
		other, err := l.advise(fresh)
		if err == nil {
			other, err = l.iterate(other)
		}
		if err != nil {
			return nil, err
		}
		if l.isBetter(other.plan, best.plan) {
			best = other
		}
	}
	plan := best.plan
	loop.Rounds, loop.Run, loop.Untuned = l.rounds, best.run, plan.Makespan
	if plan.Optimal && ctx.Err() != nil {
		plan.Warnings = append(plan.Warnings, stopWarning(ctx, "this is the best plan and schedule found until then"))
	}
	plan.Makespan, plan.Model, plan.Optimal, plan.Bound, plan.Loop = l.makespan, Redispatched, false, nil, loop
	plan.Warnings = slices.DeleteFunc(plan.Warnings, func(w trace.Warning) bool { return w.Code == goalOutOfReach })
	plan.warnOfMissedGoal(options)
	return plan, nil
}

// schedulersTurn leaves most of the time that is left to the rest of the loop.
func schedulersTurn(ctx context.Context) (context.Context, context.CancelFunc) {
	if deadline, isLimited := ctx.Deadline(); isLimited {
		return context.WithTimeout(ctx, time.Until(deadline)/4)
	}
	return context.WithCancel(ctx)
}

// advise keeps a goal and a malus in terms of the schedule in hand.
func (l *looper) advise(run *trace.Run) (advised, error) {
	options, ratio := l.options, shareOf(l.makespan, run.Graph.Makespan())
	if options.Malus = min(1, options.Malus*ratio); options.Goal != nil {
		options.Goal = new(max(0, 1-(1-*options.Goal)*ratio))
	}
	plan, err := Advise(l.ctx, run, options)
	return advised{run, plan}, err
}

func (l *looper) isBetter(a, b *Plan) bool {
	const margin = 1e-7
	if l.options.Goal != nil && !b.MissesGoal {
		return !a.MissesGoal && a.Effort < b.Effort*(1-margin)
	}
	extraTypes := float64(len(a.Recommendations) - len(b.Recommendations))
	return a.Predicted+l.options.Malus*l.makespan*extraTypes < b.Predicted-margin*l.makespan
}

func (l *looper) iterate(best advised) (advised, error) {
	for l.ctx.Err() == nil {
		l.rounds++
		turn, stop := schedulersTurn(l.ctx)
		_, placed, err := l.apply(turn, l.run, l.own, l.tuned(best))
		if stop(); err != nil {
			return best, err
		}
		next, err := l.advise(placed)
		if err != nil || !l.isBetter(next.plan, best.plan) {
			return best, err
		}
		best = next
	}
	return best, nil
}

// tuned returns the run's workload with a plan applied to it. Limits always refer to that original.
func (l *looper) tuned(a advised) *taskgraph.Workload {
	workload := l.own.WithJobs(slices.Clone(l.own.Jobs))
	shares := map[string]float64{}
	for _, r := range a.plan.Recommendations {
		shares[r.Type] = r.Improvement
	}
	types := l.types
	for t := range types.Graph().Tasks() {
		job, piece := &workload.Jobs[types.Graph().Job(t)], 0
		before := job.Time()
		job.Work, job.Durations = slices.Clone(job.Work), slices.Clone(job.Durations)
		for k := range types.Work(t) {
			job.Work[piece].Time *= 1 - shares[types.Name(k)]
			piece++
		}
		for p := range job.Durations {
			job.Durations[p] *= shareOf(job.Time(), before)
		}
	}
	return workload
}
