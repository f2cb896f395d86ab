package sched

import (
	"cmp"
	"math"
	"slices"

	"github.com/pathtune/pathtune/internal/graph"
	"github.com/pathtune/pathtune/taskgraph"
)

// Placed returns the workload with the times that it has in this schedule, and the placement.
// The two compile to a graph that starts each task as early as that order allows.
func (s *Schedule) Placed(w *taskgraph.Workload, platform Platform) (*taskgraph.Workload, taskgraph.Placement, error) {
	order, err := s.order(w)
	if err != nil {
		return nil, taskgraph.Placement{}, err
	}
	placement := s.placement(platform.unloaded(steadyShare), order)
	timed := s.timed(w, platform, placement)
	if platform.hasLoad() {
		addLoad(timed, s.replay(w, platform, order), platform)
	}
	if s.Transfers != nil {
		s.addTransfers(timed, &placement)
	}
	return timed, placement, nil
}

// order has the jobs by their start, and no job before one that it depends on.
func (s *Schedule) order(w *taskgraph.Workload) ([]int, error) {
	order, err := w.Order()
	slices.SortStableFunc(order, func(a, b int) int {
		return cmp.Or(cmp.Compare(s.Slots[a].Start, s.Slots[b].Start), cmp.Compare(s.Slots[a].Finish, s.Slots[b].Finish))
	})
	return order, err
}

func (s *Schedule) placement(platform Platform, order []int) taskgraph.Placement {
	placement, lastOn := platform.Empty(), slices.Repeat([]int{taskgraph.None}, len(platform.Processors))
	for _, job := range order {
		slot, waitsFor := s.Slots[job], taskgraph.None
		first := &placement.Processors[slot.Processors[0]]
		first.Jobs, first.Starts = append(first.Jobs, job), append(first.Starts, slot.Start)
		for _, p := range slot.Processors { // a placement lists a job once, so its other processors are kept by edges
			if before := lastOn[p]; before != taskgraph.None && before != waitsFor && (p != slot.Processors[0] || p != s.Slots[before].Processors[0]) {
				waitsFor, placement.Waits = before, append(placement.Waits, taskgraph.Wait{From: before, To: job})
			}
			lastOn[p] = job
		}
	}
	for i := 1; i < len(s.Layers); i++ {
		last := slices.MaxFunc(s.Layers[i-1].Jobs, func(a, b int) int { return cmp.Compare(s.Slots[a].Finish, s.Slots[b].Finish) })
		for _, job := range s.Layers[i].Jobs {
			placement.Waits = append(placement.Waits, taskgraph.Wait{From: last, To: job})
		}
	}
	return placement
}

// timed is Timed with what only the schedule and the platform know: each job's cores, and the nodes.
func (s *Schedule) timed(w *taskgraph.Workload, platform Platform, placement taskgraph.Placement) *taskgraph.Workload {
	molded := w.WithJobs(make([]taskgraph.Job, len(w.Jobs)))
	for job, slot := range s.Slots {
		molded.Jobs[job] = w.OnCores(job, len(slot.Processors))
	}
	timed, nodeOf := Timed(molded, placement), platform.nodeOf()
	for i, d := range timed.Dependencies {
		if s.Layers != nil && nodeOf != nil && nodeOf[s.Slots[d.From].Processors[0]] == nodeOf[s.Slots[d.To].Processors[0]] {
			timed.Dependencies[i].Delay = 0
		}
	}
	return timed
}

// Empty returns a placement on the platform that has no jobs yet.
func (p Platform) Empty() taskgraph.Placement {
	placement := taskgraph.Placement{Latency: p.Latency}
	for _, processor := range p.Processors {
		placement.Processors = append(placement.Processors, taskgraph.Processor{Name: processor.Name, Speed: processor.Speed, Bandwidth: processor.Bandwidth})
	}
	return placement
}

// PlatformOf returns the platform that a placement is on.
func PlatformOf(placement taskgraph.Placement) Platform {
	platform := Platform{Latency: placement.Latency}
	for i, p := range placement.Processors {
		if p.Location.Kind == graph.Master && i == len(placement.Processors)-1 {
			break
		}
		platform.Processors = append(platform.Processors, Processor{Name: p.Name, Speed: p.Speed, Bandwidth: p.Bandwidth})
	}
	return platform
}

// Timed returns the workload with the times that its tasks and edges have in a placement.
func Timed(w *taskgraph.Workload, placement taskgraph.Placement) *taskgraph.Workload {
	usesBytes := PlatformOf(placement).hasBandwidth()
	w = w.WithJobs(slices.Clone(w.Jobs))
	for i, job := range w.Jobs {
		if len(job.Work) > 0 && job.Time() == 0 && slices.ContainsFunc(job.Durations, func(time float64) bool { return time > 0 }) {
			w.Jobs[i].Work = []taskgraph.Work{{Site: job.Work[0].Site, Time: 1}} // no factor makes a time out of none
		}
	}
	return retimed(w, placement, func(job taskgraph.Job, p int) float64 {
		if p < len(job.Durations) && job.Time() > 0 {
			return job.Durations[p] / job.Time()
		}
		return 1 / cmp.Or(placement.Processors[p].Speed, 1)
	}, func(d taskgraph.Dependency, bandwidth float64) float64 {
		return placement.Latency + sizeOf(d, usesBytes)/bandwidth
	})
}

// Untimed undoes Timed, and takes out any transfers and load, so that a workload can be scheduled again without its platform counting twice.
func Untimed(w *taskgraph.Workload, placement taskgraph.Placement) *taskgraph.Workload {
	w, placement = withoutTransfers(withoutLoad(w), placement)
	return retimed(w, placement, func(job taskgraph.Job, p int) float64 {
		if job.Durations != nil { // which hold on any platform
			return 1
		}
		return cmp.Or(placement.Processors[p].Speed, 1)
	}, func(d taskgraph.Dependency, bandwidth float64) float64 {
		return max(0, d.Delay-placement.Latency) * min(bandwidth, math.MaxFloat64)
	})
}

func retimed(w *taskgraph.Workload, placement taskgraph.Placement, factor func(taskgraph.Job, int) float64,
	delay func(d taskgraph.Dependency, bandwidth float64) float64,
) *taskgraph.Workload {
	result := w.WithJobs(slices.Clone(w.Jobs))
	result.Dependencies = slices.Clone(w.Dependencies)
	bandwidth := slices.Repeat([]float64{1}, len(w.Jobs))
	for p, processor := range placement.Processors {
		for _, job := range processor.Jobs {
			result.Jobs[job], bandwidth[job] = scaled(w.Jobs[job], factor(w.Jobs[job], p)), cmp.Or(processor.Bandwidth, 1)
		}
	}
	for i, d := range w.Dependencies {
		result.Dependencies[i].Delay = delay(d, min(bandwidth[d.From], bandwidth[d.To]))
	}
	return result
}

func scaled(job taskgraph.Job, factor float64) taskgraph.Job {
	job.Work = slices.Clone(job.Work)
	for i := range job.Work {
		job.Work[i].Time *= factor
	}
	return job
}
