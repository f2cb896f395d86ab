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
// Unless the algorithm molds, every task takes one processor.
func newProblem(w *taskgraph.Workload, platform Platform, molds bool) (*core.Problem, []int, error) {
	jobs, err := w.Order()
	if err != nil {
		return nil, nil, err
	}
	n := len(jobs)
	p := &core.Problem{Work: make([]float64, n), Table: make([][]float64, n), Preds: make([][]core.Edge, n), Succs: make([][]core.Edge, n), Latency: platform.Latency}
	for _, processor := range platform.Processors {
		p.Speed, p.Bandwidth = append(p.Speed, cmp.Or(processor.Speed, 1)), append(p.Bandwidth, cmp.Or(processor.Bandwidth, 1))
	}
	if p.Shapes, err = shapesOf(w, jobs, len(p.Speed), molds); err != nil {
		return nil, nil, err
	}
	hasTables := slices.ContainsFunc(w.Jobs, func(j taskgraph.Job) bool { return j.Durations != nil })
	if most := max(n, 2); len(p.Speed) > most && p.IsUniform() && !hasTables && !p.IsMoldable() && platform.Nodes == nil {
		p.Speed, p.Bandwidth = p.Speed[:most], p.Bandwidth[:most] // more equal processors than tasks are of no use
	}
	p.Nodes, p.ExternalInput = nodesOf(platform, len(p.Speed)), outsideInputs(w, jobs, platform.hasBandwidth())
	taskOf, total := make([]int, n), 0.0
	for task, index := range jobs {
		job := w.Jobs[index]
		if job.Durations != nil && len(job.Durations) < len(p.Speed) {
			return nil, nil, fmt.Errorf("task %q has times for %d processors, and the platform has %d", job.ID, len(job.Durations), len(p.Speed))
		} else if job.Durations != nil {
			p.Table[task] = job.Durations[:len(p.Speed)]
			if molds && p.HasNodes() {
				return nil, nil, fmt.Errorf("task %q has a time for each processor, which does not go with nodes", job.ID)
			}
		}
		taskOf[index], p.Work[task] = task, p.Shapes[task].Time(1)
		total += p.Work[task]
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

func shapesOf(w *taskgraph.Workload, jobs []int, processors int, molds bool) ([]core.Shape, error) {
	const mostChoices = 1 << 30
	shapes, choices := make([]core.Shape, len(jobs)), 0
	for task, index := range jobs {
		job, shape := w.Jobs[index], &shapes[task]
		*shape = core.Shape{Scaling: job.Scaling, MinCount: 1, MaxCount: 1}
		for _, work := range job.Work {
			if job.Scaling != nil && w.Calls.FunctionAt(work.Site).Kind == taskgraph.Code {
				shape.Scalable += work.Time / job.Scaling.Time(max(job.Cores, 1))
			} else {
				shape.Fixed += work.Time
			}
		}
		switch {
		case !molds || job.Durations != nil:
		case job.Scaling == nil:
			shape.MinCount = min(max(job.Cores, 1), processors)
			shape.MaxCount = shape.MinCount
		case shape.Scalable > 0:
			shape.MaxCount = min(cmp.Or(job.Scaling.MaxCores, processors), processors)
		}
		if choices += shape.MaxCount; choices > mostChoices {
			return nil, fmt.Errorf("the tasks times the processors that each can use are over the limit of %d", mostChoices)
		}
	}
	return shapes, nil
}

// nodesOf makes each processor a node of its own if the platform has none.
func nodesOf(platform Platform, processors int) (nodes []core.Node) {
	first := 0
	for _, node := range platform.Nodes {
		n := core.Node{First: first, Count: node.Processors}
		for _, load := range node.Load {
			n.Load = append(n.Load, core.Load(load))
		}
		nodes, first = append(nodes, n), first+node.Processors
	}
	for ; first < processors; first++ {
		nodes = append(nodes, core.Node{First: first, Count: 1})
	}
	return nodes
}

func outsideInputs(w *taskgraph.Workload, jobs []int, usesBytes bool) []float64 {
	sizes, isWritten := make([]float64, len(jobs)), make([]bool, len(w.Files))
	for _, job := range w.Jobs {
		for _, file := range job.Outputs {
			isWritten[file] = true
		}
	}
	for task, job := range jobs {
		for _, file := range w.Jobs[job].Inputs {
			if usesBytes && !isWritten[file] {
				sizes[task] += w.Files[file].Size
			}
		}
	}
	return sizes
}

func sizeOf(d taskgraph.Dependency, usesBytes bool) float64 {
	if usesBytes && d.Bytes > 0 {
		return d.Bytes
	}
	return d.Delay
}
