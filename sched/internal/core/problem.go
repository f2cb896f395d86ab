// Package core is what every scheduling algorithm works on: a problem in flat form, and a schedule under construction.
package core

import (
	"context"
	"math"
	"slices"
)

// Algorithm schedules a problem. If the context ends it returns its best schedule so far.
type Algorithm func(ctx context.Context, p *Problem, seed uint64) Result

// Named is an algorithm as users choose it.
type Named struct {
	Name string
	Run  Algorithm
}

// Result is a schedule, with a length that no schedule can beat.
type Result struct {
	Processor  []int // by task
	Start      []float64
	Makespan   float64
	LowerBound float64
	// Processors and Finish take the place of Processor where tasks may have several, or load slows them.
	Processors [][]int
	Finish     []float64
	Layers     []Layer
}

// Edge leads to another task. No two edges join the same tasks.
type Edge struct {
	Task   int
	Volume float64
}

// Problem is a workload on a platform. Its tasks are numbered in topological order.
type Problem struct {
	Work         []float64
	Table        [][]float64 // by task: its time on each processor, or nil for Work / Speed
	Preds, Succs [][]Edge

	Speed, Bandwidth []float64
	Latency          float64

	// Work is a task's time on one processor, and its Shape that on any number.
	Shapes []Shape
	// Outside is by task the size of the files that it reads and no task writes, or 0 if the platform has no bandwidth.
	Outside []float64
	// Nodes covers all processors.
	Nodes     []Node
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
	isFlat := func(values []float64) bool { return values == nil || slices.Min(values) == slices.Max(values) }
	return isFlat(p.Speed) && isFlat(p.Bandwidth) && !slices.ContainsFunc(p.Table, func(row []float64) bool { return !isFlat(row) })
}

// HasTables reports whether any task has a time for each processor.
func (p *Problem) HasTables() bool {
	return slices.ContainsFunc(p.Table, func(row []float64) bool { return row != nil })
}

// Estimates are one time for each task and one rate for all edges, whatever the processors.
type Estimates struct {
	Cost               []float64
	Latency, PerVolume float64
}

// Transfer returns the time of an edge.
func (e Estimates) Transfer(edge Edge) float64 { return e.Latency + edge.Volume*e.PerVolume }

// WithoutEdges returns the estimates with free communication.
func (e Estimates) WithoutEdges() Estimates { return Estimates{Cost: e.Cost} }

// Means averages over the processors, and over the pairs of them.
func (p *Problem) Means() Estimates {
	count := p.Processors()
	e := Estimates{Cost: make([]float64, p.Tasks())}
	for task := range e.Cost {
		for processor := range count {
			e.Cost[task] += p.Cost(task, processor)
		}
		e.Cost[task] /= float64(count)
	}
	if count > 1 {
		for i, bandwidth := range slices.Sorted(slices.Values(p.Bandwidth)) { // it is the slower end of each link to a faster one
			e.PerVolume += float64(count-1-i) / bandwidth
		}
		e.Latency, e.PerVolume = p.Latency, e.PerVolume/float64(count*(count-1)/2)
	}
	return e
}

// Minima takes the fastest processor for each task, and the fastest link.
func (p *Problem) Minima() Estimates {
	e := Estimates{Cost: slices.Repeat([]float64{math.Inf(1)}, p.Tasks()), Latency: p.Latency, PerVolume: 1 / slices.Max(p.Bandwidth)}
	for task := range e.Cost {
		for processor := range p.Processors() {
			e.Cost[task] = min(e.Cost[task], p.Cost(task, processor))
		}
	}
	return e
}

// BottomLevels returns for each task the longest path from its start to the end.
func (p *Problem) BottomLevels(e Estimates) []float64 {
	levels := make([]float64, p.Tasks())
	for task := p.Tasks() - 1; task >= 0; task-- {
		for _, edge := range p.Succs[task] {
			levels[task] = max(levels[task], e.Transfer(edge)+levels[edge.Task])
		}
		levels[task] += e.Cost[task]
	}
	return levels
}

// Reversed returns the problem with time running backwards, in which task t is Tasks()-1-t. It has the same optimum.
func (p *Problem) Reversed() *Problem {
	r, last := *p, p.Tasks()-1
	r.Work, r.Table, r.Preds, r.Succs = nil, nil, nil, nil
	mirror := func(edges []Edge) []Edge {
		edges = slices.Clone(edges)
		for i := range edges {
			edges[i].Task = last - edges[i].Task
		}
		return edges
	}
	for task := last; task >= 0; task-- {
		r.Work, r.Table = append(r.Work, p.Work[task]), append(r.Table, p.Table[task])
		r.Preds, r.Succs = append(r.Preds, mirror(p.Succs[task])), append(r.Succs, mirror(p.Preds[task]))
	}
	return &r
}

// Shorter returns the better of two schedules, or of equals the first.
func Shorter(a, b Result) Result {
	if b.Makespan < a.Makespan {
		return b
	}
	return a
}
