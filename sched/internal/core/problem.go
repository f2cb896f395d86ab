package core

import "slices"

// Edge leads to another task. No two edges join the same tasks.
type Edge struct {
	Task   int
	Volume float64
}

// Problem is a workload on a platform. Its tasks are numbered in topological order.
type Problem struct {
	// Work is each task's time on one processor of speed 1, and its Shape that on any number.
	Work   []float64
	Shapes []Shape
	// Table has for each task its time on each processor, or nil if that is Work / Speed.
	Table        [][]float64
	Preds, Succs [][]Edge
	// ExternalInput is the size of the files that a task reads and no task writes, or 0 if the platform has no bandwidth.
	ExternalInput []float64

	// Demands is nil if one processor and its inputs are all that any task needs.
	Demands *Demands

	// Speed and Bandwidth are by processor.
	Speed, Bandwidth []float64
	Latency          float64
	// Nodes covers all processors.
	Nodes []Node

	Evolution Evolution
}

// Tasks returns their number.
func (p *Problem) Tasks() int { return len(p.Work) }

// Processors returns their number.
func (p *Problem) Processors() int { return len(p.Speed) }

// Cost returns the time of a task on a processor.
func (p *Problem) Cost(task, processor int) float64 {
	if p.Table[task] != nil {
		return p.Table[task][processor]
	}
	return p.Work[task] / p.Speed[processor]
}

// Transfer returns the time of an edge between two processors.
func (p *Problem) Transfer(volume float64, from, to int) float64 {
	if from == to {
		return 0
	}
	return p.Latency + volume/min(p.Bandwidth[from], p.Bandwidth[to])
}

// IsUniform reports whether all processors are alike.
func (p *Problem) IsUniform() bool {
	return !varies(p.Speed) && !varies(p.Bandwidth) && !slices.ContainsFunc(p.Table, varies)
}

func varies(values []float64) bool { return values != nil && slices.Min(values) != slices.Max(values) }

// HasTables reports whether any task has a time for each processor.
func (p *Problem) HasTables() bool {
	return slices.ContainsFunc(p.Table, func(row []float64) bool { return row != nil })
}

// PrecedenceLevels returns for each task the most edges on a path to it, and how many such levels there are.
// The tasks of one level do not depend on each other.
func (p *Problem) PrecedenceLevels() (levels []int, count int) {
	levels = make([]int, p.Tasks())
	for task, preds := range p.Preds {
		for _, edge := range preds {
			levels[task] = max(levels[task], levels[edge.Task]+1)
		}
		count = max(count, levels[task]+1)
	}
	return levels, count
}

// Reversed returns the problem with time running backwards, in which task t is Tasks()-1-t. It has the same optimum.
// It is only for tasks on one processor each, since Shapes, Demands and ExternalInput stay as they are.
func (p *Problem) Reversed() *Problem {
	last := p.Tasks() - 1
	mirror := func(edges []Edge) []Edge {
		edges = slices.Clone(edges)
		for i := range edges {
			edges[i].Task = last - edges[i].Task
		}
		return edges
	}

	reversed := *p
	reversed.Work = make([]float64, p.Tasks())
	reversed.Table = make([][]float64, p.Tasks())
	reversed.Preds = make([][]Edge, p.Tasks())
	reversed.Succs = make([][]Edge, p.Tasks())
	for task := range p.Tasks() {
		reversed.Work[last-task] = p.Work[task]
		reversed.Table[last-task] = p.Table[task]
		reversed.Preds[last-task] = mirror(p.Succs[task])
		reversed.Succs[last-task] = mirror(p.Preds[task])
	}
	return &reversed
}

// Sequence returns the numbers from 0 to below count. As tasks, they are in topological order.
func Sequence(count int) []int {
	numbers := make([]int, count)
	for i := range numbers {
		numbers[i] = i
	}
	return numbers
}
