package transform

import (
	"slices"

	"github.com/pathtune/pathtune/internal/base/numeric"
	"github.com/pathtune/pathtune/taskgraph"
)

// Tuned returns a workload with a share taken off some types, which are given by name.
// The types are those of a graph that was compiled from it.
func Tuned(original *taskgraph.Workload, types *taskgraph.Types, shares map[string]float64) *taskgraph.Workload {
	workload := original.WithJobs(slices.Clone(original.Jobs))
	for task := range types.Graph().Tasks() {
		job := &workload.Jobs[types.Graph().Job(task)]
		timeBefore := job.Time()

		job.Work = slices.Clone(job.Work)
		piece := 0
		for k := range types.Work(task) {
			job.Work[piece].Time *= 1 - shares[types.Name(k)]
			piece++
		}

		job.Durations = slices.Clone(job.Durations)
		for p := range job.Durations {
			job.Durations[p] *= numeric.Ratio(job.Time(), timeBefore)
		}
	}
	return workload
}
