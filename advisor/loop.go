package advisor

import (
	"cmp"
	"context"
	"slices"
	"strings"
	"time"

	"github.com/pathtune/pathtune/internal/replay"
	"github.com/pathtune/pathtune/sched"
	"github.com/pathtune/pathtune/taskgraph"
	"github.com/pathtune/pathtune/trace"
)

// Loop is what tuning and rescheduling reach, apart and together. Together they reach the plan's Predicted.
type Loop struct {
	TuningAlone, ReschedulingAlone float64
	// Rounds is how often a tuned run was scheduled.
	Rounds int
	// Run has the schedule that goes with the plan, and the times before tuning. Untuned is its makespan.
	Run     *trace.Run
	Untuned float64
	// Before has the schedule in hand, whose makespan is the plan's.
	Before *trace.Run
	// Cores has the types of moldable tasks. OnEngine is the makespan with the plan and their ForEngine, or nil.
	Cores    []TypeCores
	OnEngine *float64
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
	run      *trace.Run
	schedule *sched.Schedule // nil if the run came with its own
	plan     *Plan
}

// AdviseAndReschedule advises, applies the plan, schedules again, and repeats until that gains nothing. It does so from the
// schedule in hand and from a new one, and keeps a new schedule only if it is better. If a platform is given, the schedule
// in hand is the run's on that platform, or where that does not fit a new one. The plan is never proved best.
func AdviseAndReschedule(ctx context.Context, run *trace.Run, options Options, r Rescheduling) (*Plan, error) {
	options, ctx, stopSearch := options.withDefaults(ctx, run)
	defer stopSearch()
	turn, stop := schedulersTurn(ctx)
	var fresh advised
	var err error
	fresh.schedule, fresh.run, err = Reschedule(turn, run, r)
	if stop(); err != nil {
		return nil, err
	}
	start, err := r.inHand(ctx, run, fresh)
	inHand := start.run
	if err != nil {
		return nil, err
	}
	l := &looper{Rescheduling: r, ctx: ctx, run: run, own: untimed(run), options: options, makespan: inHand.Graph.Makespan()}
	workload, placement := run.Workload()
	if len(workload.Jobs) != len(l.own.Jobs) {
		placement = taskgraph.Placement{}
	}
	graph, err := taskgraph.Compile(l.own, placement)
	if err != nil {
		return nil, err
	}
	l.types = graph.Types(options.By)
	best, err := l.advise(start)
	if err != nil {
		return nil, err
	}
	loop := &Loop{Before: inHand, TuningAlone: best.plan.Predicted, ReschedulingAlone: min(l.makespan, fresh.run.Graph.Makespan())}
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
	l.conclude(plan, loop)
	return plan, nil
}

// inHand returns the run as it is now on the platform. Moldable tasks that do not fit there are scheduled with the cores
// that they have, so that what other cores gain still shows.
func (r Rescheduling) inHand(ctx context.Context, run *trace.Run, fresh advised) (a advised, err error) {
	hasMaster := func(run *trace.Run) bool { return slices.Contains(run.Graph.Processors(), sched.Master) }
	if len(r.Platform.Processors) == 0 && hasMaster(run) == hasMaster(fresh.run) && !hasChangingLoad(run) {
		return advised{run: run}, nil
	} else if hasMaster(run) || hasMaster(fresh.run) || len(r.Platform.Processors) == 0 { // schedules with and without these cannot be compared
		return fresh, nil
	}
	a.run, err = onPlatform(run, r.Platform)
	if own := untimed(run); err == nil && a.run == nil && isMoldable(own) {
		turn, stop := schedulersTurn(ctx)
		defer stop()
		r.Scheduler = sched.Options{Seed: r.Scheduler.Seed}
		a.schedule, a.run, err = r.apply(turn, run, own, rigid(own))
	}
	return cmp.Or(a, fresh), err
}

// conclude puts the plan in terms of the schedule in hand.
func (l *looper) conclude(plan *Plan, loop *Loop) {
	plan.Makespan, plan.Model, plan.Optimal, plan.Bound, plan.Loop = l.makespan, Redispatched, false, nil, loop
	plan.Warnings = slices.DeleteFunc(plan.Warnings, func(w trace.Warning) bool {
		return w.Code == goalOutOfReach || w.Code == changingLoad || strings.HasPrefix(w.Code, Obstacle("").Code())
	})
	plan.warnOfMissedGoal(l.options)
	plan.Link = newAnalysis(loop.Before.Graph).link()
	if plan.Headroom = FindHeadroom(loop.Before); plan.Headroom != nil {
		plan.findLimits(loop.Before)
	}
	if loop.Cores = coresByType(loop.Before, loop.Run); loop.Cores != nil && replay.TraitsOf(loop.Before).Hosts != nil {
		workload, _ := loop.Before.Workload()
		loop.OnEngine = new(chooseForEngine(l.ctx, tuned(workload, loop.Before.Graph.Types(l.options.By), plan), loop.Before, loop.Cores))
	}
}

// schedulersTurn leaves most of the time that is left to the rest of the loop.
func schedulersTurn(ctx context.Context) (context.Context, context.CancelFunc) {
	if deadline, isLimited := ctx.Deadline(); isLimited {
		return context.WithTimeout(ctx, time.Until(deadline)/4)
	}
	return context.WithCancel(ctx)
}

// advise keeps a goal and a malus in terms of the schedule in hand.
func (l *looper) advise(a advised) (_ advised, err error) {
	options, ratio := l.options, shareOf(l.makespan, a.run.Graph.Makespan())
	if options.Malus = min(1, options.Malus*ratio); options.Goal != nil {
		options.Goal = new(max(0, 1-(1-*options.Goal)*ratio))
	}
	if a.plan, err = Advise(l.ctx, a.run, options); err != nil || a.schedule == nil || !slices.ContainsFunc(l.Platform.Nodes, func(n sched.Node) bool { return n.Load != nil }) {
		return a, err
	}
	// Tuned tasks run at other times, and so meet another load.
	timed, placement, err := a.schedule.Placed(tuned(l.own, l.types, a.plan), l.Platform)
	if err != nil {
		return a, err
	}
	after, err := a.run.WithWorkload(timed, placement)
	if err != nil {
		return a, err
	}
	types := after.Graph.Types(options.By)
	a.plan.Predicted, a.plan.After = newPool(types, costs{limit: make([]float64, types.Len())}, options.Solver).outcome(nil)
	if hasChangingLoad(a.run) || hasChangingLoad(after) {
		a.plan.Floor = a.plan.Predicted
		for i := range a.plan.Recommendations {
			a.plan.Recommendations[i].GainAlone = nil
		}
	}
	a.plan.MissesGoal = l.options.Goal != nil && a.plan.Predicted > (1-*l.options.Goal+solverSlack)*l.makespan
	return a, nil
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
		schedule, placed, err := l.apply(turn, l.run, l.own, tuned(l.own, l.types, best.plan))
		if stop(); err != nil {
			return best, err
		}
		next, err := l.advise(advised{run: placed, schedule: schedule})
		if err != nil || !l.isBetter(next.plan, best.plan) {
			return best, err
		}
		best = next
	}
	return best, nil
}

// tuned returns a workload with a plan applied to it. The types are those of its graph. Limits always refer to the original.
func tuned(original *taskgraph.Workload, types *taskgraph.Types, plan *Plan) *taskgraph.Workload {
	workload := original.WithJobs(slices.Clone(original.Jobs))
	shares := map[string]float64{}
	for _, r := range plan.Recommendations {
		shares[r.Type] = r.Improvement
	}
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
