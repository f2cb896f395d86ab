package reportdata

import (
	"cmp"
	"slices"

	"github.com/pathtune/pathtune/advisor"
	"github.com/pathtune/pathtune/internal/base/numeric"
	"github.com/pathtune/pathtune/taskgraph"
	"github.com/pathtune/pathtune/trace"
)

// solverTolerance is the share of the run by which two optima of a linear program may differ and still be the same.
// It is a judgement, of the order of the solvers' own tolerances.
const solverTolerance = 1e-7

// PathLength returns that of the critical path which a plan's shares refer to. With a new schedule, that is the new one's.
func PathLength(plan *advisor.Plan) float64 {
	if plan.Loop != nil {
		return plan.Loop.Untuned
	}
	return plan.Makespan
}

// GapToBound returns the share of the run that a better plan might gain on top, or nil for a plan without a bound.
func GapToBound(plan *advisor.Plan) *float64 {
	if plan.Bound == nil {
		return nil
	}
	return new(numeric.Ratio(plan.Predicted-*plan.Bound, plan.Makespan))
}

// WeighsEffort reports whether effort had a part in choosing the plan.
func WeighsEffort(options advisor.Options) bool { return options.Budget != nil || options.Goal != nil }

// BelowTheirLimits returns the plan's types of which more could come off. If isEnough, taking it off would gain nothing.
// That does not follow where a budget, a goal or the path method held them back, nor over a range.
func BelowTheirLimits(plan *advisor.Plan, options advisor.Options) (types []string, isEnough bool) {
	for _, recommended := range plan.Recommendations {
		if recommended.Improvement < recommended.Limit {
			types = append(types, recommended.Type)
		}
	}
	return types, !WeighsEffort(options) && plan.Steps == nil && plan.Range == nil
}

// MoreTypesWouldHelp reports whether tuning every type to its limit gains noticeably more than the plan.
func MoreTypesWouldHelp(plan *advisor.Plan) bool {
	return Shortest(plan.Predicted, plan.Range)-Shortest(plan.Floor, plan.FloorRange) >= NegligibleGain*plan.Makespan
}

// ExactMethodGainsMore compares a plan of the path method with the optimum over all paths, which must be known.
func ExactMethodGainsMore(plan *advisor.Plan) bool {
	return plan.Predicted-*plan.Steps.Exact > solverTolerance*plan.Makespan
}

// ExactMethodBeatsAllAtLimits can hold only where tasks wait in queues, since there less tuning may bring about a better order.
func ExactMethodBeatsAllAtLimits(plan *advisor.Plan) bool {
	return plan.Steps != nil && plan.Steps.Exact != nil && ExactMethodGainsMore(plan) && IsShorter(plan.Floor, *plan.Steps.Exact)
}

// KeepsSchedule reports whether rescheduling found nothing better than the schedule in hand. The plan must have a Loop.
func KeepsSchedule(plan *advisor.Plan) bool {
	return plan.Predicted >= plan.Loop.TuningAlone && plan.Loop.Untuned == plan.Makespan
}

// IsLimitedByLink reports whether halving the time of a master's transfers gains more than halving that of all code.
func IsLimitedByLink(link *advisor.Link) bool { return link.HalvedLink > link.HalvedCode }

// CouldAdviseOnCores reports whether the run has moldable tasks, and the plan leaves their cores as they are.
func CouldAdviseOnCores(run *trace.Run, plan *advisor.Plan) bool {
	if plan.Loop != nil || run.Pinned {
		return false
	}
	workload, _ := run.Workload()
	return slices.ContainsFunc(workload.Jobs, isMoldable)
}

func isMoldable(job taskgraph.Job) bool { return job.Scaling != nil }

// GainRange returns the least and the most that a plan for several runs gains in any of them.
func GainRange(runs []advisor.RunOutcome) (least, most float64) {
	byGain := func(a, b advisor.RunOutcome) int { return cmp.Compare(a.Gain(), b.Gain()) }
	return slices.MinFunc(runs, byGain).Gain(), slices.MaxFunc(runs, byGain).Gain()
}

// MeanMeasured returns the mean recorded length of some runs, or 0 if any of them has none.
func MeanMeasured(runs []*trace.Run) float64 {
	mean := 0.0
	for _, run := range runs {
		if run.Measured == 0 {
			return 0
		}
		mean += run.Measured / float64(len(runs))
	}
	return mean
}
