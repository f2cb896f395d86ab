package diagnose

import (
	"cmp"
	"slices"

	"github.com/pathtune/pathtune/internal/base/numeric"
	"github.com/pathtune/pathtune/internal/base/units"
	"github.com/pathtune/pathtune/internal/replay"
	"github.com/pathtune/pathtune/internal/warning"
	"github.com/pathtune/pathtune/trace"
)

// An obstacle is named if it costs largeObstacle of the run, or smallObstacle and more than the plan saves.
// Both are judgements.
const (
	largeObstacle = 0.2
	smallObstacle = 0.1
)

// obstacle is something other than code that makes a run long.
type obstacle struct {
	cost, whole float64
	warning     trace.Warning
}

// Obstacles returns a warning for each thing that holds a run back more than its code does, the worst first.
// The two lengths are those before and after a plan.
func Obstacles(run *trace.Run, b *replay.Bottlenecks, makespan, predicted float64) []trace.Warning {
	obstacles := allObstacles(run, b, makespan)
	slices.SortStableFunc(obstacles, func(a, b obstacle) int { return cmp.Compare(b.cost, a.cost) })

	var warnings []trace.Warning
	for _, o := range obstacles {
		share := numeric.Ratio(o.cost, o.whole)
		if share >= largeObstacle || share >= smallObstacle && o.cost > makespan-predicted {
			warnings = append(warnings, o.warning)
		}
	}
	return warnings
}

func allObstacles(run *trace.Run, b *replay.Bottlenecks, makespan float64) []obstacle {
	time := func(value float64) string { return units.Time(value, run.Unit) }
	unexplained := obstacle{cost: b.Unexplained, whole: run.Measured, warning: warning.LimitedByUnexplained.New(1,
		"the tasks explain only %s of the recorded %s; the rest is overhead, such as queueing and staging, that no tuning of them shortens",
		time(makespan), time(run.Measured))}
	overhead := obstacle{cost: makespan - b.WithoutOverhead, whole: makespan, warning: warning.LimitedByOverhead.New(1,
		"the run is limited by overhead: without queueing, staging and failed attempts it would take %s", time(b.WithoutOverhead))}
	if warning.Has(run.Warnings, warning.Unreliable) { // with edges missing, more cores would seem to gain anything
		return []obstacle{unexplained, overhead}
	}

	capacity := obstacle{cost: makespan - b.UnlimitedCores, whole: makespan, warning: warning.LimitedByCapacity.New(1,
		"the run is limited by capacity: with enough cores it would take %s", time(b.UnlimitedCores))}
	traits := replay.TraitsOf(run)
	limit := "how many tasks of one " + traits.Noun + " run at once"
	if len(traits.Resources) > 0 {
		limit = "a resource that its tasks share"
	}
	quota := obstacle{cost: b.UnlimitedCores - b.WithoutQuotas, whole: makespan, warning: warning.LimitedByQuota.New(1,
		"the run is limited by %s: without that it could take %s", limit, time(b.WithoutQuotas))}
	return []obstacle{unexplained, overhead, capacity, quota}
}
