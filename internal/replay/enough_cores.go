package replay

import (
	"github.com/pathtune/pathtune/internal/base/numeric"
	"github.com/pathtune/pathtune/internal/replay/queueing"
	"github.com/pathtune/pathtune/taskgraph"
	"github.com/pathtune/pathtune/trace"
)

// WorthMoreCores is the share by which a run must be longer than with any number of cores, for more to be worth having.
// It is a judgement.
const WorthMoreCores = 0.05

// mostJobsToSize is the largest run for which EnoughCores looks for the number. It is a judgement of how long a user would wait
// for a side remark, which takes some twenty replays.
const mostJobsToSize = 100_000

// EnoughCores returns a number of cores on which a run's engine comes within WorthMoreCores of the makespan that it has
// with unlimited ones, and the makespan there. One core less does not, or is too few for the widest task.
// The number is 0 if it is not known. The run's tasks must share cores.
func EnoughCores(run *trace.Run, unlimited float64) (cores int, makespan float64) {
	workload, _ := run.Workload()
	if len(workload.Jobs) > mostJobsToSize {
		return 0, 0
	}

	rules := queueing.Unlimited(len(workload.Jobs), queuesOf(run))
	system := queueing.OfWorkload(workload, rules)
	durations := queueing.Durations(workload)
	makespanOn := func(cores int) float64 { return system.Under(rules.OnOneHost(cores)).Makespan(durations) }

	isEnough := func(cores int) bool { return makespanOn(cores) <= (1+WorthMoreCores)*unlimited }
	cores, isFound := numeric.FirstEnough(WidestJob(workload), queueing.MaxCores, isEnough)
	if !isFound {
		return 0, 0
	}
	return cores, makespanOn(cores)
}

// WidestJob returns the most cores that one job holds, which is at least 1.
func WidestJob(workload *taskgraph.Workload) int {
	widest := 1
	for i := range workload.Jobs {
		widest = max(widest, workload.Jobs[i].Cores)
	}
	return widest
}
