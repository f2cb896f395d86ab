package reportdata

import (
	"context"

	"github.com/pathtune/pathtune/advisor"
	"github.com/pathtune/pathtune/internal/replay"
)

// Both are judgements of how long a user would wait for a side remark.
const (
	// maxTasksToReschedule is the largest run that is rescheduled without being asked.
	maxTasksToReschedule = 10_000
	// maxTasksForAllSchedulers is the largest for which they are all tried. Some take quadratic time, so beyond it there is only HEFT.
	maxTasksForAllSchedulers = 500
)

// Remedy is a way to a shorter run, and the makespan that it reaches.
type Remedy struct {
	Kind     RemedyKind
	Makespan float64
}

// RemedyKind says what is changed.
type RemedyKind int

// The remedies.
const (
	Tuning                 RemedyKind = iota // the plan, where there is no other schedule to compare
	TuningAlone                              // the best plan for the schedule in hand
	ReschedulingAlone                        // a new schedule, without tuning
	MoldingAlone                             // the same, where it gives moldable tasks other numbers of cores
	TuningAndRescheduling                    // the plan with its new schedule
	AskingForLess                            // other requests, without tuning
	TuningAndAskingForLess                   // the plan with those requests
	EnoughCores                              // no task waits for a core
	NoLimits                                 // no task waits for a core, nor for memory or any other limit
	NoOverhead                               // only code takes time
)

// LiftsObstacle reports whether a remedy takes something out of the run's way, which is not up to the plan.
func (k RemedyKind) LiftsObstacle() bool { return k == EnoughCores || k == NoLimits || k == NoOverhead }

// WithEnoughCores returns the makespan of a plan's run, untuned, with as many cores as help. The plan must have Bottlenecks.
// More can bring about a worse order where tasks also wait for memory, and then the run's own are enough.
func WithEnoughCores(plan *advisor.Plan) float64 {
	return min(plan.Makespan, plan.Bottlenecks.UnlimitedCores)
}

// remediesOfLimits is empty unless something besides cores makes tasks wait. The plan must have Bottlenecks.
func remediesOfLimits(plan *advisor.Plan) []Remedy {
	if Gain(WithEnoughCores(plan), plan.Bottlenecks.WithoutQuotas) <= NegligibleGain {
		return nil
	}
	return []Remedy{{Kind: NoLimits, Makespan: plan.Bottlenecks.WithoutQuotas}}
}

// Remedies returns tuning, and after it whatever else is known to shorten the run.
func (o *Overview) Remedies() []Remedy {
	remedies := []Remedy{{Kind: Tuning, Makespan: o.Plan.Predicted}}
	if o.Rescheduled != nil {
		remedies = RemediesOfLoop(o.Rescheduled)
	}
	remedies = append(remedies, remediesOfRequests(o.Plan)...)

	bottlenecks := o.Plan.Bottlenecks
	if bottlenecks == nil {
		return remedies
	}
	if Gain(o.Plan.Makespan, bottlenecks.UnlimitedCores) > NegligibleGain {
		remedies = append(remedies, Remedy{Kind: EnoughCores, Makespan: bottlenecks.UnlimitedCores})
	}
	remedies = append(remedies, remediesOfLimits(o.Plan)...)
	if Gain(o.Plan.Makespan, bottlenecks.WithoutOverhead) > NegligibleGain {
		remedies = append(remedies, Remedy{Kind: NoOverhead, Makespan: bottlenecks.WithoutOverhead})
	}
	return remedies
}

// RemediesOfLoop returns tuning and rescheduling, apart and together. The plan must have a Loop.
func RemediesOfLoop(plan *advisor.Plan) []Remedy {
	rescheduling := ReschedulingAlone
	if plan.Loop.Cores != nil {
		rescheduling = MoldingAlone
	}
	return []Remedy{
		{Kind: TuningAlone, Makespan: plan.Loop.TuningAlone},
		{Kind: rescheduling, Makespan: plan.Loop.ReschedulingAlone},
		{Kind: TuningAndRescheduling, Makespan: plan.Predicted},
	}
}

// tryRescheduling is for a side remark, so it is no fault if the scheduler refuses the run.
func (o *Overview) tryRescheduling(ctx context.Context, options advisor.Options, rescheduling advisor.Rescheduling) {
	g := o.Before.Graph
	if o.Before.Pinned || len(g.Processors()) < 2 {
		return
	}
	if !replay.CanBeScheduled(o.Before) {
		return
	}
	if g.Len() > maxTasksToReschedule {
		o.IsTooLargeToReschedule = true
		return
	}
	if g.Len() > maxTasksForAllSchedulers {
		rescheduling.Scheduler.Algorithm = "heft"
	}
	if plan, err := advisor.AdviseAndReschedule(ctx, o.Before, options, rescheduling); err == nil {
		o.Rescheduled = plan
	}
}
