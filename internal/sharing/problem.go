package sharing

import (
	"math"
	"slices"

	"github.com/pathtune/pathtune/internal/graph"
)

// Problem is tasks, files and workers. A task takes Work / Speed, and a file Latency + Size / Bandwidth.
type Problem struct {
	Work             []float64 // by task
	Inputs           [][]int   // by task, each file once
	Sizes            []float64 // by file
	Speed, Bandwidth []float64 // by worker
	Latency          float64
	// Cluster numbers each worker's from 0. If it is nil, each is one of its own.
	Cluster []int

	readers     graph.Groups // by file: the tasks that read it
	inputTotals []fileTotal  // by task
}

// fileTotal sums up some files.
type fileTotal struct {
	size  float64
	count int32
}

// Prepare must come before all else.
func (p *Problem) Prepare() *Problem {
	var files, tasks []int // for each reading of a file
	p.inputTotals = make([]fileTotal, len(p.Work))
	for task, inputs := range p.Inputs {
		for _, file := range inputs {
			files = append(files, file)
			tasks = append(tasks, task)
			p.inputTotals[task].size += p.Sizes[file]
			p.inputTotals[task].count++
		}
	}

	readings := graph.GroupBy(len(p.Sizes), len(files), func(reading int) int { return files[reading] })
	p.readers = readings.Mapped(func(reading int) int { return tasks[reading] })
	return p
}

// Schedule has each task's place, and the transfers in their order.
type Schedule struct {
	Worker    []int
	Start     []float64
	Transfers []Transfer
	Makespan  float64
}

// Transfer is a file on its way to a worker. It starts when the one before it ends.
type Transfer struct {
	File, Worker int32
	Finish       float64
}

// LowerBound returns a length that no schedule can beat.
func (p *Problem) LowerBound() float64 {
	return max(p.boundByOneTask(), p.boundByWork(), p.boundBySending())
}

// boundByOneTask is the longest that any task takes alone with its files, on the worker that suits it best.
func (p *Problem) boundByOneTask() (bound float64) {
	for task, inputs := range p.inputTotals {
		alone := math.Inf(1)
		for worker, speed := range p.Speed {
			alone = min(alone, inputs.size/p.Bandwidth[worker]+p.Work[task]/speed)
		}
		bound = max(bound, float64(inputs.count)*p.Latency+alone)
	}
	return bound
}

// boundByWork spreads all work over all workers, from when the first task can have its files.
func (p *Problem) boundByWork() float64 {
	capacity := 0.0
	for _, speed := range p.Speed {
		capacity += speed
	}

	widest := slices.Max(p.Bandwidth)
	firstStart := math.Inf(1)
	work := 0.0
	for task, inputs := range p.inputTotals {
		firstStart = min(firstStart, float64(inputs.count)*p.Latency+inputs.size/widest)
		work += p.Work[task]
	}
	return firstStart + work/capacity
}

// boundBySending sends each file that is read once, over the widest link. Some task must still run after that.
func (p *Problem) boundBySending() float64 {
	widest := slices.Max(p.Bandwidth)
	sending := 0.0
	for file, size := range p.Sizes {
		if len(p.readers.Of(file)) > 0 {
			sending += p.Latency + size/widest
		}
	}
	return sending + slices.Min(p.Work)/slices.Max(p.Speed)
}
