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
	if most := max(n, 2); len(p.Speed) > most && p.IsUniform() && !slices.ContainsFunc(w.Jobs, func(j taskgraph.Job) bool { return j.Durations != nil }) {
		p.Speed, p.Bandwidth = p.Speed[:most], p.Bandwidth[:most] // more equal processors than tasks are of no use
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
