package core

import (
	"math"
	"slices"
)

// Estimates stand in for the times of tasks and edges before their processors are chosen.
// They are one time for each task, and one rate for all edges.
type Estimates struct {
	Cost               []float64
	Latency, PerVolume float64
}

// Transfer returns the time of an edge.
func (e Estimates) Transfer(edge Edge) float64 { return e.Latency + edge.Volume*e.PerVolume }

// WithoutEdges returns the estimates with free communication.
func (e Estimates) WithoutEdges() Estimates { return Estimates{Cost: e.Cost} }

// Means averages each task over the processors, and the edges over all pairs of processors. Heuristics rank tasks by these.
func (p *Problem) Means() Estimates {
	count := p.Processors()
	means := Estimates{Cost: make([]float64, p.Tasks())}
	for task := range means.Cost {
		for processor := range count {
			means.Cost[task] += p.Cost(task, processor)
		}
		means.Cost[task] /= float64(count)
	}
	if count == 1 {
		return means
	}

	// A link has the bandwidth of its slower end. So each bandwidth counts once for every processor that is faster.
	for i, bandwidth := range slices.Sorted(slices.Values(p.Bandwidth)) {
		means.PerVolume += float64(count-1-i) / bandwidth
	}
	links := count * (count - 1) / 2
	means.PerVolume /= float64(links)
	means.Latency = p.Latency
	return means
}

// Minima takes the fastest processor for each task, and the fastest link. Lower bounds rest on these.
func (p *Problem) Minima() Estimates {
	minima := Estimates{
		Cost:      slices.Repeat([]float64{math.Inf(1)}, p.Tasks()),
		Latency:   p.Latency,
		PerVolume: 1 / slices.Max(p.Bandwidth),
	}
	for task := range minima.Cost {
		for processor := range p.Processors() {
			minima.Cost[task] = min(minima.Cost[task], p.Cost(task, processor))
		}
	}
	return minima
}

// BottomLevels returns for each task the longest path from its start to the end.
func (p *Problem) BottomLevels(e Estimates) []float64 {
	levels := make([]float64, p.Tasks())
	for task := p.Tasks() - 1; task >= 0; task-- {
		for _, edge := range p.Succs[task] {
			levels[task] = max(levels[task], e.Transfer(edge)+p.launchDelay(edge.Task)+levels[edge.Task])
		}
		levels[task] += e.Cost[task]
	}
	return levels
}

// TopLevels returns for each task the longest path from the beginning to its start.
func (p *Problem) TopLevels(e Estimates) []float64 {
	levels := make([]float64, p.Tasks())
	for task, preds := range p.Preds {
		for _, edge := range preds {
			levels[task] = max(levels[task], levels[edge.Task]+e.Cost[edge.Task]+e.Transfer(edge))
		}
		levels[task] += p.launchDelay(task)
	}
	return levels
}
