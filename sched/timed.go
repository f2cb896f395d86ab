package sched

// A scheduler takes a workload's times to be for a speed and a bandwidth of 1. A graph takes them as they stand.
// So on the way from one to the other they are converted, by Timed and Untimed.

import (
	"cmp"
	"math"
	"slices"

	"github.com/pathtune/pathtune/taskgraph"
)

// Timed returns the workload with the times that its tasks and edges have in a placement.
func Timed(w *taskgraph.Workload, placement taskgraph.Placement) *taskgraph.Workload {
	usesBytes := PlatformOf(placement).hasBandwidth()
	return convert(withScalableWork(w), placement, conversion{
		factor: func(job taskgraph.Job, processor int) float64 {
			if processor < len(job.Durations) && job.Time() > 0 {
				return job.Durations[processor] / job.Time()
			}
			return 1 / cmp.Or(placement.Processors[processor].Speed, 1)
		},
		delay: func(d taskgraph.Dependency, bandwidth float64) float64 {
			return placement.Latency + sizeOf(d, usesBytes)/bandwidth
		},
	})
}

// withScalableWork gives some work to each job that has none, but takes time on some processor.
// No factor would turn 0 into that.
func withScalableWork(w *taskgraph.Workload) *taskgraph.Workload {
	w = w.WithJobs(slices.Clone(w.Jobs))
	for i, job := range w.Jobs {
		takesTimeSomewhere := slices.ContainsFunc(job.Durations, func(time float64) bool { return time > 0 })
		if takesTimeSomewhere && len(job.Work) > 0 && job.Time() == 0 {
			w.Jobs[i].Work = []taskgraph.Work{{Site: job.Work[0].Site, Time: 1}}
		}
	}
	return w
}

// Untimed undoes Timed, and takes out any transfers and load.
// The workload can then be scheduled again without its platform counting twice.
func Untimed(w *taskgraph.Workload, placement taskgraph.Placement) *taskgraph.Workload {
	w, placement = withoutTransfers(withoutLoad(w), placement)
	return convert(w, placement, conversion{
		factor: func(job taskgraph.Job, processor int) float64 {
			if job.Durations != nil { // which hold on any platform
				return 1
			}
			return cmp.Or(placement.Processors[processor].Speed, 1)
		},
		delay: func(d taskgraph.Dependency, bandwidth float64) float64 {
			// With an infinite bandwidth, no time must give 0 and not NaN.
			return max(0, d.Delay-placement.Latency) * min(bandwidth, math.MaxFloat64)
		},
	})
}

type conversion struct {
	// factor is what a job's times on a processor are multiplied by.
	factor func(job taskgraph.Job, processor int) float64
	// delay is given the lower bandwidth of the edge's two ends.
	delay func(d taskgraph.Dependency, bandwidth float64) float64
}

func convert(w *taskgraph.Workload, placement taskgraph.Placement, by conversion) *taskgraph.Workload {
	converted := w.WithJobs(slices.Clone(w.Jobs))
	bandwidthOf := slices.Repeat([]float64{1}, len(w.Jobs))
	for index, processor := range placement.Processors {
		for _, job := range processor.Jobs {
			converted.Jobs[job] = scaled(w.Jobs[job], by.factor(w.Jobs[job], index))
			bandwidthOf[job] = cmp.Or(processor.Bandwidth, 1)
		}
	}

	converted.Dependencies = slices.Clone(w.Dependencies)
	for i, d := range w.Dependencies {
		converted.Dependencies[i].Delay = by.delay(d, min(bandwidthOf[d.From], bandwidthOf[d.To]))
	}
	return converted
}

func scaled(job taskgraph.Job, factor float64) taskgraph.Job {
	job.Work = slices.Clone(job.Work)
	for i := range job.Work {
		job.Work[i].Time *= factor
	}
	return job
}
