// Package sharing schedules independent tasks that share files, after Giersch, Robert and Vivien.
//
// A master has all files, and sends one at a time. A worker computes while it receives, and keeps what it was sent.
package sharing

import (
	"context"
	"math"
	"slices"

	"github.com/pathtune/pathtune/internal/graph"
)

// Problem is tasks, files and workers. A task takes Work / Speed, and a file Latency + Size / Bandwidth.
type Problem struct {
	Work             []float64
	Inputs           [][]int // by task, each file once
	Sizes            []float64
	Speed, Bandwidth []float64
	Latency          float64
	// Cluster numbers each worker's from 0. If it is nil, each is one of its own.
	Cluster []int

	users graph.Groups // by file
	needs []need       // by task
}

// need is the files of a task that a worker lacks.
type need struct {
	size  float64
	files int32
}

// Prepare must come before all else.
func (p *Problem) Prepare() *Problem {
	var files, tasks []int
	p.needs = make([]need, len(p.Work))
	for task, inputs := range p.Inputs {
		for _, file := range inputs {
			files, tasks = append(files, file), append(tasks, task)
			p.needs[task] = need{p.needs[task].size + p.Sizes[file], p.needs[task].files + 1}
		}
	}
	p.users = graph.GroupBy(len(p.Sizes), len(files), func(i int) int { return files[i] }).Mapped(func(i int) int { return tasks[i] })
	return p
}

// Schedule has each task's place, and the transfers in their order.
type Schedule struct {
	Worker    []int
	Start     []float64
	Transfers []Transfer
	Makespan  float64
}

// Transfer is a file on its way to a worker.
type Transfer struct {
	File, Worker int32
	Finish       float64
}

// Heuristic is an algorithm as users choose it. If the context ends, it finishes in a quick way.
type Heuristic struct {
	Name string
	Run  func(context.Context, *Problem) Schedule
}

// All has the five reference heuristics, and then the 48 with sorted lists.
var All = slices.Concat(References, SortedLists)

// Best takes the shortest of all. It leaves out those that take quadratic time if the problem is large.
func Best(ctx context.Context, p *Problem) Schedule {
	const mostPairs = 100_000_000 // of tasks, times the workers
	heuristics := SortedLists
	if len(p.Work)*len(p.Work) <= mostPairs/len(p.Speed) {
		heuristics = slices.Concat(SortedLists, References)
	}
	best := heuristics[0].Run(ctx, p)
	for i := 1; i < len(heuristics) && ctx.Err() == nil; i++ {
		if s := heuristics[i].Run(ctx, p); s.Makespan < best.Makespan {
			best = s
		}
	}
	return best
}

// LowerBound is the most that the longest task, all the work, or sending each file once demands.
func (p *Problem) LowerBound() float64 {
	work, capacity, sending, bound, firstFiles := 0.0, 0.0, 0.0, 0.0, math.Inf(1)
	for _, speed := range p.Speed {
		capacity += speed
	}
	fastest, widest, lastTask := slices.Max(p.Speed), slices.Max(p.Bandwidth), math.Inf(1)
	for task, n := range p.needs {
		alone := math.Inf(1)
		for worker, speed := range p.Speed {
			alone = min(alone, n.size/p.Bandwidth[worker]+p.Work[task]/speed)
		}
		latency := float64(n.files) * p.Latency
		work, bound, firstFiles = work+p.Work[task], max(bound, latency+alone), min(firstFiles, latency+n.size/widest)
		lastTask = min(lastTask, p.Work[task]/fastest)
	}
	for file, size := range p.Sizes {
		if len(p.users.Of(file)) > 0 {
			sending += p.Latency + size/widest
		}
	}
	return max(bound, firstFiles+work/capacity, sending+lastTask)
}

// board is a schedule under construction.
type board struct {
	*Problem
	Schedule
	port    float64 // when the master is free
	workers []worker
	// onArrival, if not nil, is told of each file that was sent, and onComplete of each task whose last one that was.
	onArrival  func(file, worker int)
	onComplete func(task int32, worker int)
}

type worker struct {
	free, perWork, perSize float64
	needs                  []need // by task
	has                    []bool // by file
}

func (p *Problem) newBoard() *board {
	n, m := len(p.Work), len(p.Sizes)
	b := &board{Problem: p, Schedule: Schedule{Worker: slices.Repeat([]int{-1}, n), Start: make([]float64, n), Transfers: make([]Transfer, 0, n+m)}}
	needs, has := slices.Repeat(p.needs, len(p.Speed)), make([]bool, m*len(p.Speed))
	for i, speed := range p.Speed {
		b.workers = append(b.workers, worker{perWork: 1 / speed, perSize: 1 / p.Bandwidth[i], needs: needs[i*n:][:n], has: has[i*m:][:m]})
	}
	return b
}

// completion is when a task would end if it were the next for a worker.
func (b *board) completion(w *worker, task int32) float64 {
	start := w.free
	if n := w.needs[task]; n.files > 0 {
		// Times are never negative, so their bits are in the same order, and integers have a maximum without a branch.
		arrival := b.port + float64(n.size*w.perSize) + float64(float64(n.files)*b.Latency)
		start = math.Float64frombits(max(math.Float64bits(start), math.Float64bits(math.Abs(arrival))))
	}
	return start + float64(b.Work[task]*w.perWork)
}

// assign sends the files that a worker lacks, and then has it run the task.
func (b *board) assign(task int32, index int) {
	w := &b.workers[index]
	b.Worker[task] = index
	start, needs := w.free, w.needs
	for _, file := range b.Inputs[task] {
		if w.has[file] {
			continue
		}
		size := b.Sizes[file]
		b.port += b.Latency + size/b.Bandwidth[index]
		w.has[file], start, b.Transfers = true, max(start, b.port), append(b.Transfers, Transfer{int32(file), int32(index), b.port})
		for _, user := range b.users.Of(file) {
			n := &needs[user]
			n.size -= size
			if n.files--; n.files == 0 && b.onComplete != nil && b.Worker[user] < 0 {
				b.onComplete(user, index)
			}
		}
		if b.onArrival != nil {
			b.onArrival(file, index)
		}
	}
	b.Start[task], w.free = start, start+b.Work[task]/b.Speed[index]
	b.Makespan = max(b.Makespan, w.free)
}
