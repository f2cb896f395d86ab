package trace

import (
	"github.com/pathtune/pathtune/internal/holding"
	"github.com/pathtune/pathtune/internal/rundata"
	"github.com/pathtune/pathtune/internal/warning"
	"github.com/pathtune/pathtune/taskgraph"
)

// resourceMissingFrom returns a resource of the run that a workload takes no account of.
func (r *Run) resourceMissingFrom(workload *taskgraph.Workload) (name string, isMissing bool) {
	if name, isPassedOn := r.queues().PoolPassedOn(); isPassedOn {
		return name, true
	}
	if len(workload.Resources) > 0 {
		return "", false
	}
	if pools := r.queues().Resources(); len(pools) > 0 {
		return pools[0].Name, true
	}
	if own := rundata.Of(r).Workload; own != nil && len(own.Resources) > 0 {
		return own.Resources[0].Name, true
	}
	return "", false
}

// warnIfOverbooked doubts a fixed order in which tasks hold more than there is.
// A run in which no task has a processor yet is no schedule.
func (r *Run) warnIfOverbooked() {
	workload := rundata.Of(r).Workload
	if workload == nil || len(workload.Resources) == 0 || !r.hasPlacedTasks() {
		return
	}

	// The sweep and a scheduler add the same times in different orders.
	const rounding = 1e-8
	sweeper := r.Graph.Types(taskgraph.ByFunction).NewSweeper()
	tolerance := rounding * sweeper.Sweep(nil)
	starts := make([]float64, len(workload.Jobs))
	for task := range r.Graph.Tasks() {
		starts[r.Graph.Job(task)] = sweeper.Start(task)
	}

	span := func(job int) (start, finish float64) {
		return starts[job] + tolerance, starts[job] + workload.Jobs[job].Time()
	}
	if err := holding.Check(workload, span); err != nil {
		r.warn(warning.Unreliable.New(1, "the schedule is impossible: %v", err))
	}
}
