package sched

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"github.com/pathtune/pathtune/sched/internal/core"
	"github.com/pathtune/pathtune/taskgraph"
)

// newProblem returns the flat form of a workload on a platform, and the job that each of its tasks is.
func newProblem(w *taskgraph.Workload, platform Platform) (*core.Problem, []int, error) {
	if err := platform.check(); err != nil {
		return nil, nil, err
	}
	jobs, err := w.Order()
	if err != nil {
		return nil, nil, err
	}
	n := len(jobs)
	p := &core.Problem{Work: make([]float64, n), Table: make([][]float64, n), Preds: make([][]core.Edge, n), Succs: make([][]core.Edge, n), Latency: platform.Latency}
	for _, processor := range platform.Processors {
		p.Speed, p.Bandwidth = append(p.Speed, cmp.Or(processor.Speed, 1)), append(p.Bandwidth, cmp.Or(processor.Bandwidth, 1))
	}
	taskOf, total := make([]int, n), 0.0
	for task, index := range jobs {
		job := w.Jobs[index]
		if job.Durations != nil && len(job.Durations) < len(p.Speed) {
			return nil, nil, fmt.Errorf("task %q has times for %d processors, and the platform has %d", job.ID, len(job.Durations), len(p.Speed))
		} else if job.Durations != nil {
			p.Table[task] = job.Durations[:len(p.Speed)]
		}
		taskOf[index], p.Work[task], total = task, job.Time(), total+job.Time()
	}
	usesBytes, volume := platform.hasBandwidth(), 0.0
	for _, d := range w.Dependencies {
		edge := core.Edge{Task: taskOf[d.From], Volume: sizeOf(d, usesBytes)}
		p.Preds[taskOf[d.To]], volume = append(p.Preds[taskOf[d.To]], edge), volume+edge.Volume
	}
	if math.IsInf(total/slices.Min(p.Speed)+volume/slices.Min(p.Bandwidth)+float64(n)*p.Latency, 1) {
		return nil, nil, fmt.Errorf("the times on this platform are too large to add up")
	}
	for task, preds := range p.Preds { // of two edges between the same tasks, the heavier decides
		slices.SortFunc(preds, func(a, b core.Edge) int { return cmp.Or(a.Task-b.Task, cmp.Compare(b.Volume, a.Volume)) })
		p.Preds[task] = slices.CompactFunc(preds, func(a, b core.Edge) bool { return a.Task == b.Task })
		for _, edge := range p.Preds[task] {
			p.Succs[edge.Task] = append(p.Succs[edge.Task], core.Edge{Task: task, Volume: edge.Volume})
		}
	}
	return p, jobs, nil
}

func sizeOf(d taskgraph.Dependency, usesBytes bool) float64 {
	if usesBytes && d.Bytes > 0 {
		return d.Bytes
	}
	return d.Delay
}

// Placed returns the workload with the times that it has in this schedule, and the placement.
// The two compile to a graph that starts each task as early as that order allows.
func (s *Schedule) Placed(w *taskgraph.Workload, platform Platform) (*taskgraph.Workload, taskgraph.Placement, error) {
	order, err := w.Order()
	if err != nil {
		return nil, taskgraph.Placement{}, err
	}
	slices.SortStableFunc(order, func(a, b int) int {
		return cmp.Or(cmp.Compare(s.Slots[a].Start, s.Slots[b].Start), cmp.Compare(s.Slots[a].Finish, s.Slots[b].Finish))
	})
	timed := &taskgraph.Workload{Calls: w.Calls, Jobs: slices.Clone(w.Jobs), Dependencies: slices.Clone(w.Dependencies)}
	placement := taskgraph.Placement{Processors: make([]taskgraph.Processor, len(platform.Processors))}
	for i, processor := range platform.Processors {
		placement.Processors[i].Name = processor.Name
	}
	usesBytes, lastOn := platform.hasBandwidth(), slices.Repeat([]int{taskgraph.None}, len(platform.Processors))
	for i, d := range w.Dependencies {
		from, to := platform.Processors[s.Slots[d.From].Processors[0]], platform.Processors[s.Slots[d.To].Processors[0]]
		timed.Dependencies[i].Delay = platform.Latency + sizeOf(d, usesBytes)/min(cmp.Or(from.Bandwidth, 1), cmp.Or(to.Bandwidth, 1))
	}
	for _, job := range order {
		slot := s.Slots[job]
		timed.Jobs[job] = withTime(w.Jobs[job], slot, platform)
		first := &placement.Processors[slot.Processors[0]]
		first.Jobs, first.Starts = append(first.Jobs, job), append(first.Starts, slot.Start)
		for _, p := range slot.Processors { // a placement lists a job once, so its other processors are kept by edges
			if before := lastOn[p]; before != taskgraph.None && (p != slot.Processors[0] || p != s.Slots[before].Processors[0]) {
				timed.Dependencies = append(timed.Dependencies, taskgraph.Dependency{From: before, To: job})
			}
			lastOn[p] = job
		}
	}
	return timed, placement, nil
}

func withTime(job taskgraph.Job, slot Slot, platform Platform) taskgraph.Job {
	factor := 1 / cmp.Or(platform.Processors[slot.Processors[0]].Speed, 1)
	if time := job.Time(); time > 0 && len(slot.Processors) > 1 {
		factor = (slot.Finish - slot.Start) / time
	} else if time > 0 && job.Durations != nil {
		factor = job.Durations[slot.Processors[0]] / time
	}
	job.Work, job.Durations = slices.Clone(job.Work), nil
	for i := range job.Work {
		job.Work[i].Time *= factor
	}
	return job
}
