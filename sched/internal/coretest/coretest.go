// Package coretest makes problems for the tests that look inside an algorithm, and solves small ones by brute force.
//
// It imports no algorithm, so their own packages can use it. Tests that go through package sched use package schedtest.
package coretest

import (
	"math/bits"
	"slices"

	"pgregory.net/rapid"

	"github.com/pathtune/pathtune/sched/internal/core"
)

// New returns independent tasks on equal processors, whose speed and bandwidth are 1.
func New(processors int, work ...float64) *core.Problem {
	return &core.Problem{
		Work:      work,
		Table:     make([][]float64, len(work)),
		Preds:     make([][]core.Edge, len(work)),
		Succs:     make([][]core.Edge, len(work)),
		Speed:     slices.Repeat([]float64{1}, processors),
		Bandwidth: slices.Repeat([]float64{1}, processors),
	}
}

// Connect adds an edge.
func Connect(p *core.Problem, from, to int, volume float64) {
	p.Preds[to] = append(p.Preds[to], core.Edge{Task: from, Volume: volume})
	p.Succs[from] = append(p.Succs[from], core.Edge{Task: to, Volume: volume})
}

// DrawEvenly draws a number from low to high. rapid's own ranges favour small numbers and the ends, which would make most
// problems trivial to schedule, so it is put together from fair coins. Those shrink too.
func DrawEvenly(t *rapid.T, low, high int, label string) int {
	count := high - low + 1
	return low + rapid.Custom(func(t *rapid.T) int {
		number := 0
		for range bits.Len(uint(count)) + 3 { // the three spare coins make the remainder nearly even
			number *= 2
			if rapid.Bool().Draw(t, "coin") {
				number++
			}
		}
		return number % count
	}).Draw(t, label)
}

// DrawShare draws from 0 to below 1.
func DrawShare(t *rapid.T, label string) float64 { return float64(DrawEvenly(t, 0, 999, label)) / 1000 }

// DrawPreds draws up to three of the tasks before the given one, in order.
func DrawPreds(t *rapid.T, task int) (preds []int) {
	for range DrawEvenly(t, 0, min(task, 3), "predecessors") {
		preds = append(preds, DrawEvenly(t, 0, task-1, "predecessor"))
	}
	slices.Sort(preds)
	return slices.Compact(preds)
}

// Draw draws a problem on equal processors. Half have whole times, and a third are a fork and a join around all the rest.
func Draw(t *rapid.T, tasks, processors int) *core.Problem {
	hasWholeTimes := rapid.Bool().Draw(t, "whole times")
	drawTime := func(longest int) float64 {
		time := float64(DrawEvenly(t, 0, longest, "time"))
		if !hasWholeTimes {
			time += DrawShare(t, "fraction")
		}
		return time
	}
	heaviestEdge := DrawEvenly(t, 0, 24, "heaviest edge")
	isForkJoin := DrawEvenly(t, 0, 2, "shape") == 2

	p := New(processors, make([]float64, tasks)...)
	for to := range tasks {
		p.Work[to] = drawTime(8)
		preds := DrawPreds(t, to)
		for from := range to {
			if slices.Contains(preds, from) || isForkJoin && (from == 0 || to == tasks-1) {
				Connect(p, from, to, drawTime(heaviestEdge))
			}
		}
	}
	return p
}

// Optimum tries every order of the tasks, and every processor for each.
func Optimum(p *core.Problem) float64 {
	b := bruteForce{
		Problem:   p,
		processor: slices.Repeat([]int{unplaced}, p.Tasks()),
		finish:    make([]float64, p.Tasks()),
		free:      make([]float64, p.Processors()),
		best:      core.Infinite,
	}
	b.placeRest(p.Tasks(), 0)
	return b.best
}

const unplaced = -1

type bruteForce struct {
	*core.Problem
	processor    []int
	finish, free []float64
	best         float64
}

func (b *bruteForce) placeRest(left int, makespan float64) {
	if left == 0 {
		b.best = min(b.best, makespan)
	}
	isUnplaced := func(edge core.Edge) bool { return b.processor[edge.Task] == unplaced }
	for task, preds := range b.Preds {
		if makespan >= b.best || b.processor[task] != unplaced || slices.ContainsFunc(preds, isUnplaced) {
			continue
		}
		for processor, wasFree := range b.free {
			start := wasFree
			for _, edge := range preds {
				start = max(start, b.finish[edge.Task]+b.Transfer(edge.Volume, b.processor[edge.Task], processor))
			}
			b.processor[task] = processor
			b.finish[task] = start + b.Cost(task, processor)
			b.free[processor] = b.finish[task]
			b.placeRest(left-1, max(makespan, b.finish[task]))
			b.free[processor] = wasFree
		}
		b.processor[task] = unplaced
	}
}
