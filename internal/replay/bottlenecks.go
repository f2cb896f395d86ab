package replay

import (
	"math"
	"slices"

	"github.com/pathtune/pathtune/internal/graph"
	"github.com/pathtune/pathtune/internal/replay/queueing"
	"github.com/pathtune/pathtune/taskgraph"
	"github.com/pathtune/pathtune/trace"
)

// Bottlenecks has the length of a run on shared cores with each obstacle but its code taken away.
type Bottlenecks struct {
	// DependencyPath is the longest chain of dependencies, without queueing.
	DependencyPath float64
	// UnlimitedCores is the makespan if no task waited for a core, and WithoutQuotas if none waited for any pool either.
	UnlimitedCores float64
	WithoutQuotas  float64
	// WithoutOverhead is the makespan if only code took time.
	WithoutOverhead float64
	// Unexplained is what the recorded run took beyond the model. It is 0 if none was recorded, and may be negative.
	Unexplained float64
}

// BottlenecksOf returns nil unless the run's tasks share cores.
func BottlenecksOf(run *trace.Run) *Bottlenecks {
	if !TraitsOf(run).SharesCores {
		return nil
	}
	workload, _ := run.Workload()
	rules := queuesOf(run)
	if !rules.HasHosts() {
		rules = queueing.Unlimited(len(workload.Jobs), rules)
	}
	withoutQueues := queueing.OfWorkload(workload, queueing.Unlimited(len(workload.Jobs), nil))

	withLaunchDelays := queueing.Durations(workload)
	for job, claim := range rules.Claims {
		withLaunchDelays[job] += claim.LaunchDelay - claim.Unheld
	}
	isNoQueueing := func(f taskgraph.Function) bool { return f.Role != graph.Queueing }
	b := &Bottlenecks{
		DependencyPath:  withoutQueues.Makespan(timesIn(workload, isNoQueueing)),
		WithoutQuotas:   withoutQueues.Makespan(withLaunchDelays) + max(rules.Unexplained, 0),
		WithoutOverhead: run.Graph.Makespan(),
		Unexplained:     UnexplainedTime(run),
	}

	b.UnlimitedCores = b.WithoutQuotas
	if len(rules.Quotas())+len(rules.Resources()) > 0 {
		b.UnlimitedCores = withoutQueues.Under(rules.OnOneHost(math.MaxInt32)).Makespan(queueing.Durations(workload))
	}

	// Time outside the phase stays, since the user has asked to leave it as it is.
	isOverhead := func(f taskgraph.Function) bool { return f.Kind != taskgraph.Code && f.Role != graph.OutsidePhase }
	if slices.ContainsFunc(workload.Calls.Functions, isOverhead) {
		withoutOverhead := timesIn(workload, func(f taskgraph.Function) bool { return !isOverhead(f) })
		prompt := rules.WithoutLaunchDelays()
		if lacksCores(run) { // then a long wait is more likely for cores than for the engine
			prompt.Unexplained = rules.Unexplained
		}
		b.WithoutOverhead = withoutQueues.Under(prompt).Makespan(withoutOverhead)
	}
	return b
}

// UnexplainedTime returns what a recorded run took beyond a graph that was put together from a list of its tasks.
// It is 0 for any other run, and may be negative.
func UnexplainedTime(run *trace.Run) float64 {
	// Records give their times to a microsecond at best.
	const rounding = 1e-6
	excess := run.Measured - run.Graph.Makespan()
	if run.Workflow == nil || run.Measured <= 0 || math.Abs(excess) <= rounding*run.Measured {
		return 0
	}
	return excess
}

// timesIn returns each job's time in some of the functions.
func timesIn(workload *taskgraph.Workload, counts func(taskgraph.Function) bool) []float64 {
	isCounted := sitesOf(workload.Calls, counts)
	times := make([]float64, len(workload.Jobs))
	for i, job := range workload.Jobs {
		for _, work := range job.Work {
			if isCounted[work.Site] {
				times[i] += work.Time
			}
		}
	}
	return times
}

// sitesOf marks the sites of some functions.
func sitesOf(calls taskgraph.CallTree, isWanted func(taskgraph.Function) bool) []bool {
	marks := make([]bool, len(calls.Sites))
	for site := range marks {
		marks[site] = isWanted(calls.FunctionAt(site))
	}
	return marks
}
