package advisor

import (
	"context"
	"slices"

	"github.com/pathtune/pathtune/internal/base/numeric"
	"github.com/pathtune/pathtune/internal/base/timelimit"
	"github.com/pathtune/pathtune/internal/diagnose"
	"github.com/pathtune/pathtune/internal/graph"
	"github.com/pathtune/pathtune/internal/optimize"
	"github.com/pathtune/pathtune/internal/transform"
	"github.com/pathtune/pathtune/sched"
	"github.com/pathtune/pathtune/taskgraph"
	"github.com/pathtune/pathtune/trace"
)

// schedulersShare is how much of the time that is left one call of the scheduler may use. It is a judgement.
const schedulersShare = 0.25

// alternation takes turns at advising and scheduling, for AdviseAndReschedule.
type alternation struct {
	ctx          context.Context
	run          *trace.Run
	options      Options
	rescheduling transform.Rescheduling

	// Plans apply to the run's untimed workload, so that limits always refer to the original times.
	untimed *taskgraph.Workload
	types   *taskgraph.Types

	makespan float64 // of the schedule in hand
	rounds   int
	stop     *trace.Warning // nil unless some search was cut short
}

// scheduledRun is the untuned run in one schedule.
type scheduledRun struct {
	run          *trace.Run
	schedule     *sched.Schedule        // nil if the run came with its own
	rescheduling transform.Rescheduling // what made the schedule
	plan         *Plan                  // nil until it is advised on
}

// schedule gives the run the places that a workload gets. That is the untimed one or a copy of it.
func (a *alternation) schedule(r transform.Rescheduling, workload *taskgraph.Workload) (scheduledRun, error) {
	ctx, stop := timelimit.Share(a.ctx, schedulersShare)
	defer stop()
	schedule, placed, err := r.Apply(ctx, a.run, a.untimed, workload)
	if err == nil && !schedule.Optimal {
		a.noteStop(ctx)
	}
	return scheduledRun{run: placed, schedule: schedule, rescheduling: r}, err
}

// noteStop keeps a warning if the context, which is that of the loop or of a part of it, has ended.
func (a *alternation) noteStop(ctx context.Context) {
	if ctx.Err() != nil {
		a.stop = new(stopWarning(ctx, "this is the best plan and schedule found until then"))
	}
}

// inHand returns the run as it is now on the platform. Where there is no such thing, the fresh schedule stands for it.
func (a *alternation) inHand(fresh scheduledRun) (scheduledRun, error) {
	platform := a.rescheduling.Platform
	hadMaster := graph.Of(a.run.Graph).HasMaster()
	hasMaster := graph.Of(fresh.run.Graph).HasMaster()

	// Schedules with and without transfers, or with and without a changing load, cannot be compared.
	given := a.rescheduling.InHand
	if given != nil && graph.Of(given.Graph).HasMaster() == hasMaster && !diagnose.HasChangingLoad(given) {
		return scheduledRun{run: given}, nil
	}
	if len(platform.Processors) == 0 {
		if hadMaster != hasMaster || diagnose.HasChangingLoad(a.run) {
			return fresh, nil
		}
		return scheduledRun{run: a.run}, nil
	}
	if hadMaster || hasMaster {
		return fresh, nil
	}

	placed, err := transform.OnPlatform(a.run, platform)
	if err != nil || placed != nil {
		return scheduledRun{run: placed}, err
	}
	if !transform.IsMoldable(a.untimed) {
		return fresh, nil
	}
	// Moldable tasks are scheduled with the cores that they have, so that what other cores gain still shows.
	plain := transform.Rescheduling{Platform: platform, Scheduler: sched.Options{Seed: a.rescheduling.Scheduler.Seed}}
	return a.schedule(plain, transform.Rigid(a.untimed))
}

func (a *alternation) typesOfUntimed() (*taskgraph.Types, error) {
	workload, placement := a.run.Workload()
	if len(workload.Jobs) != len(a.untimed.Jobs) { // the placement has a master's transfers too
		placement = taskgraph.Placement{}
	}
	g, err := taskgraph.Compile(a.untimed, placement)
	if err != nil {
		return nil, err
	}
	return g.Types(a.options.By), nil
}

func (a *alternation) tunedBy(plan *Plan) *taskgraph.Workload {
	return transform.Tuned(a.untimed, a.types, plan.sharesByName())
}

// alternate returns the best that is reached from a schedule, and the makespan that tuning alone reaches in it.
func (a *alternation) alternate(start scheduledRun) (best scheduledRun, tuningAlone float64, err error) {
	best = start
	if err := a.advise(&best); err != nil {
		return best, 0, err
	}
	tuningAlone = best.plan.Predicted

	for a.ctx.Err() == nil {
		a.rounds++
		next, err := a.schedule(a.rescheduling, a.tunedBy(best.plan))
		if err != nil {
			return best, 0, err
		}
		if err := a.advise(&next); err != nil {
			return best, 0, err
		}
		if !a.isBetter(next.plan, best.plan) {
			break
		}
		best = next
	}
	return best, tuningAlone, nil
}

// advise finds the plan for one schedule. A goal and a malus stay shares of the schedule in hand.
func (a *alternation) advise(s *scheduledRun) error {
	options := a.options
	ratio := numeric.Ratio(a.makespan, s.run.Graph.Makespan())
	options.Malus = min(1, options.Malus*ratio)
	if options.Goal != nil {
		options.Goal = new(max(0, 1-(1-*options.Goal)*ratio))
	}

	var err error
	s.plan, err = Advise(a.ctx, s.run, options)
	if err != nil {
		return err
	}
	hasLoad := slices.ContainsFunc(a.rescheduling.Platform.Nodes, func(node sched.Node) bool { return node.Load != nil })
	hasLaunchDelays := slices.ContainsFunc(a.untimed.Jobs, func(job taskgraph.Job) bool { return job.LaunchDelay > 0 })
	if (hasLoad || hasLaunchDelays) && s.schedule != nil {
		return a.replayTuned(s)
	}
	return nil
}

// replayTuned corrects a plan's prediction. Tuned tasks run at other times, so they meet another load, and less of a
// launch delay may pass while they wait for room.
func (a *alternation) replayTuned(s *scheduledRun) error {
	plan := s.plan
	after, err := s.rescheduling.Follow(a.run, s.schedule, a.tunedBy(plan))
	if err != nil {
		return err
	}

	types := after.Graph.Types(a.options.By)
	plan.Predicted = after.Graph.Makespan()
	plan.Floor = min(plan.Floor, plan.Predicted)
	plan.After = newBreakdown(diagnose.BreakDown(types, types.CriticalPath(), nil))
	goal := a.options.Goal
	plan.MissesGoal = goal != nil && plan.Predicted > (1-*goal+optimize.SolverSlack)*a.makespan

	// The plan's other figures took the load as fixed, and would each need such a replay.
	if diagnose.HasChangingLoad(s.run) || diagnose.HasChangingLoad(after) {
		plan.Floor = plan.Predicted
		for i := range plan.Recommendations {
			plan.Recommendations[i].GainAlone = nil
		}
	}
	return nil
}

// isBetter asks for more than a solver's rounding, so that the loop ends.
func (a *alternation) isBetter(next, best *Plan) bool {
	if a.options.Goal != nil && !best.MissesGoal {
		return !next.MissesGoal && next.Effort < best.Effort*(1-optimize.SolverSlack)
	}
	furtherTypes := float64(len(next.Recommendations) - len(best.Recommendations))
	return next.Predicted+a.options.Malus*a.makespan*furtherTypes < best.Predicted-optimize.SolverSlack*a.makespan
}
