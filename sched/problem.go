package sched

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/pathtune/pathtune/sched/internal/core"
	"github.com/pathtune/pathtune/taskgraph"
)

var errTimesTooLarge = errors.New("the times on this platform are too large to add up")

// newProblem returns the flat form of a workload on a platform, and the job that each of its tasks is.
// Unless the algorithm molds, a moldable task takes one processor.
func newProblem(w *taskgraph.Workload, platform Platform, molds bool) (p *core.Problem, jobOf []int, err error) {
	jobOf, err = w.Order()
	if err != nil {
		return nil, nil, err
	}

	p = &core.Problem{
		Work:          make([]float64, len(jobOf)),
		ExternalInput: externalInputs(w, jobOf, platform),
		Speed:         platform.speeds(),
		Bandwidth:     platform.bandwidths(),
		Latency:       platform.Latency,
	}
	p.Shapes, err = shapesOf(w, jobOf, p.Processors(), molds)
	if err != nil {
		return nil, nil, err
	}
	for task := range p.Work {
		p.Work[task] = p.Shapes[task].Time(1)
	}

	p.Demands = demandsOf(w, jobOf, p)

	if platform.Nodes == nil && p.Demands == nil {
		dropUselessProcessors(p, w)
	}
	p.Nodes = nodesOf(platform, p.Processors())
	if err := addTables(p, w, jobOf, molds); err != nil {
		return nil, nil, err
	}

	volume := addEdges(p, w, jobOf, platform.hasBandwidth())
	if math.IsInf(serialTime(p, volume), 1) {
		return nil, nil, errTimesTooLarge
	}
	return p, jobOf, nil
}

// maxShapeCounts limits the tasks times the processors that each can use, since some algorithms look at every such pair.
// It is a judgement of what ends in seconds.
const maxShapeCounts = 1 << 30

func shapesOf(w *taskgraph.Workload, jobOf []int, processors int, molds bool) ([]core.Shape, error) {
	shapes := make([]core.Shape, len(jobOf))
	counts := 0
	for task, index := range jobOf {
		job := &w.Jobs[index]
		shape := shapeOnOneProcessor(w, job)
		available := cmp.Or(job.Host.Count, processors)
		switch {
		case job.Scaling == nil: // it keeps the cores that it has
			shape.MinCount = min(max(job.Cores, 1), available)
			shape.MaxCount = shape.MinCount
		case molds && job.Durations == nil && shape.Scalable > 0:
			shape.MaxCount = min(cmp.Or(job.Scaling.MaxCores, available), available)
		}
		shapes[task] = shape

		counts += shape.MaxCount
		if counts > maxShapeCounts {
			return nil, fmt.Errorf("the tasks times the processors that each can use are over the limit of %d", maxShapeCounts)
		}
	}
	return shapes, nil
}

// shapeOnOneProcessor splits a job's time. Only code scales, and its time is that on the cores which the job has now.
func shapeOnOneProcessor(w *taskgraph.Workload, job *taskgraph.Job) core.Shape {
	shape := core.Shape{Scaling: job.Scaling, MinCount: 1, MaxCount: 1}
	for _, work := range job.Work {
		if job.Scaling != nil && w.Calls.FunctionAt(work.Site).Kind == taskgraph.Code {
			shape.Scalable += work.Time / job.Scaling.Time(max(job.Cores, 1))
		} else {
			shape.Fixed += work.Time
		}
	}
	return shape
}

// dropUselessProcessors saves time where equal processors outnumber tasks that take one each.
// Two are always kept, since with one no edge would count.
func dropUselessProcessors(p *core.Problem, w *taskgraph.Workload) {
	useful := max(p.Tasks(), 2)
	hasTables := slices.ContainsFunc(w.Jobs, func(job taskgraph.Job) bool { return job.Durations != nil })
	if p.Processors() > useful && p.IsUniform() && !hasTables && !p.IsMoldable() {
		p.Speed = p.Speed[:useful]
		p.Bandwidth = p.Bandwidth[:useful]
	}
}

// nodesOf makes each processor a node of its own if the platform has none.
func nodesOf(platform Platform, processors int) (nodes []core.Node) {
	first := 0
	for _, node := range platform.Nodes {
		flat := core.Node{First: first, Count: node.Processors}
		for _, load := range node.Load {
			flat.Load = append(flat.Load, core.Load(load))
		}
		nodes = append(nodes, flat)
		first += node.Processors
	}
	for ; first < processors; first++ {
		nodes = append(nodes, core.Node{First: first, Count: 1})
	}
	return nodes
}

func addTables(p *core.Problem, w *taskgraph.Workload, jobOf []int, molds bool) error {
	p.Table = make([][]float64, len(jobOf))
	for task, index := range jobOf {
		job := &w.Jobs[index]
		switch {
		case job.Durations == nil:
		case len(job.Durations) < p.Processors():
			return fmt.Errorf("task %q has times for %d processors, and the platform has %d", job.ID, len(job.Durations), p.Processors())
		case molds && p.HasNodes():
			return fmt.Errorf("task %q has a time for each processor, which does not go with nodes", job.ID)
		default:
			p.Table[task] = job.Durations[:p.Processors()]
		}
	}
	return nil
}

// addEdges returns the volume of all dependencies. Of two between the same tasks, the heavier decides.
func addEdges(p *core.Problem, w *taskgraph.Workload, jobOf []int, usesBytes bool) (volume float64) {
	taskOf := make([]int, len(jobOf))
	for task, job := range jobOf {
		taskOf[job] = task
	}

	p.Preds = make([][]core.Edge, len(jobOf))
	for _, d := range w.Dependencies {
		edge := core.Edge{Task: taskOf[d.From], Volume: sizeOf(d, usesBytes)}
		p.Preds[taskOf[d.To]] = append(p.Preds[taskOf[d.To]], edge)
		volume += edge.Volume
	}

	p.Succs = make([][]core.Edge, len(jobOf))
	for task, preds := range p.Preds {
		slices.SortFunc(preds, func(a, b core.Edge) int { return cmp.Or(a.Task-b.Task, cmp.Compare(b.Volume, a.Volume)) })
		p.Preds[task] = slices.CompactFunc(preds, func(a, b core.Edge) bool { return a.Task == b.Task })
		for _, edge := range p.Preds[task] {
			p.Succs[edge.Task] = append(p.Succs[edge.Task], core.Edge{Task: task, Volume: edge.Volume})
		}
	}
	return volume
}

// sizeOf returns what a bandwidth divides, by the rule at Platform.
func sizeOf(d taskgraph.Dependency, usesBytes bool) float64 {
	if usesBytes && d.Bytes > 0 {
		return d.Bytes
	}
	return d.Delay
}

// serialTime is that of all tasks and edges in a row, at their slowest.
func serialTime(p *core.Problem, volume float64) float64 {
	work := 0.0
	for _, time := range p.Work {
		work += time
	}
	if p.Demands != nil {
		work += floats.Sum(p.Demands.LaunchDelay)
	}
	return work/slices.Min(p.Speed) + volume/slices.Min(p.Bandwidth) + float64(p.Tasks())*p.Latency
}

// externalInputs returns for each task the size of the files that it reads and no task writes.
// Without a bandwidth, bytes take no time.
func externalInputs(w *taskgraph.Workload, jobOf []int, platform Platform) []float64 {
	sizes := make([]float64, len(jobOf))
	if !platform.hasBandwidth() {
		return sizes
	}

	isWritten := make([]bool, len(w.Files))
	for _, job := range w.Jobs {
		for _, file := range job.Outputs {
			isWritten[file] = true
		}
	}
	for task, job := range jobOf {
		for _, file := range w.Jobs[job].Inputs {
			if !isWritten[file] {
				sizes[task] += w.Files[file].Size
			}
		}
	}
	return sizes
}
