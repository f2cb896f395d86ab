package advisor

import (
	"context"
	"slices"

	"github.com/pathtune/pathtune/internal/diagnose"
	"github.com/pathtune/pathtune/internal/moldable"
	"github.com/pathtune/pathtune/internal/replay"
	"github.com/pathtune/pathtune/internal/transform"
	"github.com/pathtune/pathtune/internal/warning"
	"github.com/pathtune/pathtune/trace"
)

// Loop is what tuning and rescheduling reach, apart and together. Together they reach the plan's Predicted.
type Loop struct {
	TuningAlone, ReschedulingAlone float64
	// NewSchedule is the makespan of the untuned run in a new schedule. Unlike ReschedulingAlone, it may be longer than before.
	NewSchedule float64
	// Rounds is how often a tuned run was scheduled.
	Rounds int
	// Run has the schedule that goes with the plan, and the times before tuning. Untuned is its makespan.
	Run     *trace.Run
	Untuned float64
	// Before has the schedule in hand, whose makespan is the plan's.
	Before *trace.Run
	// Cores has the types of moldable tasks, those that change first.
	// OnEngine is the makespan with the plan and their ForEngine, or nil.
	Cores    []TypeCores
	OnEngine *float64
}

// AdviseAndReschedule advises, applies the plan, schedules again, and repeats until that gains nothing. It does so from the
// schedule in hand and from a new one, and keeps a new schedule only if it is better. If a platform is given, the schedule
// in hand is the run's on that platform, or where that does not fit a new one. The plan is never proved best.
func AdviseAndReschedule(ctx context.Context, run *trace.Run, options Options, r Rescheduling) (*Plan, error) {
	options, ctx, stop := options.withDefaults(ctx, run)
	defer stop()
	if run.Pinned {
		return nil, ErrPinned
	}
	a := &alternation{ctx: ctx, run: run, options: options, rescheduling: transform.Rescheduling(r)}
	a.untimed = a.rescheduling.Untimed(run)

	fresh, err := a.schedule(a.rescheduling, a.untimed)
	if err != nil {
		return nil, err
	}
	inHand, err := a.inHand(fresh)
	if err != nil {
		return nil, err
	}
	a.makespan = inHand.run.Graph.Makespan()
	a.types, err = a.typesOfUntimed()
	if err != nil {
		return nil, err
	}

	best, tuningAlone, err := a.alternate(inHand)
	if err != nil {
		return nil, err
	}
	loop := &Loop{Before: inHand.run, TuningAlone: tuningAlone, NewSchedule: fresh.run.Graph.Makespan()}
	loop.ReschedulingAlone = min(a.makespan, loop.NewSchedule)
	if loop.ReschedulingAlone < a.makespan {
		other, _, err := a.alternate(fresh)
		if err != nil {
			return nil, err
		}
		if a.isBetter(other.plan, best.plan) {
			best = other
		}
	}
	return a.conclude(best, loop), nil
}

// conclude puts the best plan in terms of the schedule in hand.
func (a *alternation) conclude(best scheduledRun, loop *Loop) *Plan {
	plan := best.plan
	loop.Rounds = a.rounds
	loop.Run = best.run
	loop.Untuned = plan.Makespan

	plan.Loop = loop
	plan.Makespan = a.makespan
	plan.Model = Redispatched
	plan.Optimal = false
	plan.Bound = nil

	// What was found of the best schedule is found again of the one in hand. A changing load has been replayed.
	plan.Warnings = slices.DeleteFunc(plan.Warnings, func(w trace.Warning) bool {
		_, isObstacle := obstacleIn(w)
		return isObstacle || warning.GoalOutOfReach.Is(w) || warning.ChangingLoad.Is(w)
	})
	plan.warnOfMissedGoal(a.options)
	plan.Link = (*Link)(diagnose.FindLink(loop.Before))
	plan.setBottlenecks(a.ctx, loop.Before, replay.BottlenecksOf(loop.Before))

	cores := moldable.CompareCores(loop.Before, loop.Run)
	if cores != nil && replay.TraitsOf(loop.Before).Hosts != nil {
		workload, _ := loop.Before.Workload()
		tuned := transform.Tuned(workload, loop.Before.Graph.Types(a.options.By), plan.sharesByName())
		loop.OnEngine = new(moldable.ChooseForEngine(a.ctx, loop.Before, tuned, cores))
	}
	moldable.SortChangesFirst(cores)
	loop.Cores = convert(cores, func(t moldable.TypeCores) TypeCores { return TypeCores(t) })

	a.noteStop(a.ctx)
	isStop := func(w trace.Warning) bool { return warning.SearchStopped.Is(w) }
	if a.stop != nil && !slices.ContainsFunc(plan.Warnings, isStop) {
		plan.Warnings = append(plan.Warnings, *a.stop)
	}
	return plan
}
