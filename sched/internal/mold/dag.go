// Package mold schedules moldable tasks on equal processors in two steps: how many each gets, and then which and when.
// It has the heuristics of the CPA family, Hunold and Lepping's EMTS, and a search of our own.
package mold

import (
	"math"
	"slices"

	"github.com/pathtune/pathtune/sched/internal/core"
)

// graph is a problem in the arrays that the hot loops want. Tasks are in topological order.
type dag struct {
	*core.Problem
	n            int
	processors   int32
	preds, succs adjacency
	slowness     float64
}

// adjacency has the neighbours of task t from begin[t] up to begin[t+1].
type adjacency struct {
	begin, task []int32
	delay       []float64 // nil if all are zero
}

func (a *adjacency) of(task int) []int32 { return a.task[a.begin[task]:a.begin[task+1]] }

// latest returns the largest of a task's neighbours' times, each with its edge's delay.
func (a *adjacency) latest(task int, times []float64) (latest float64) {
	from, to := a.begin[task], a.begin[task+1]
	if a.delay == nil {
		return largestAt(a.task[from:to], times)
	}
	for i := from; i < to; i++ {
		if time := times[a.task[i]] + a.delay[i]; time > latest {
			latest = time
		}
	}
	return latest
}

// largestAt compares bits, which for times that are not negative are in the same order, and have a maximum without a branch.
func largestAt(tasks []int32, times []float64) float64 {
	var largest uint64
	for _, task := range tasks {
		largest = max(largest, math.Float64bits(times[task]))
	}
	return math.Float64frombits(largest)
}

// newGraph has every edge pay its delay during a search, since tasks on several processors seldom have the same ones.
func newGraph(p *core.Problem) *dag {
	edges := 0
	for _, preds := range p.Preds {
		edges += len(preds)
	}
	flatten := func(lists [][]core.Edge) adjacency {
		a := adjacency{begin: make([]int32, 1, len(lists)+1), task: make([]int32, 0, edges), delay: make([]float64, 0, edges)}
		for _, list := range lists {
			for _, edge := range list {
				a.task, a.delay = append(a.task, int32(edge.Task)), append(a.delay, p.Transfer(edge.Volume, 0, p.Processors()-1))
			}
			a.begin = append(a.begin, int32(len(a.task)))
		}
		if !slices.ContainsFunc(a.delay, func(delay float64) bool { return delay > 0 }) {
			a.delay = nil
		}
		return a
	}
	return &dag{Problem: p, n: p.Tasks(), processors: int32(p.Processors()), preds: flatten(p.Preds), succs: flatten(p.Succs), slowness: 1 / p.Speed[0]}
}

func (g *dag) time(task int, processors int32) float64 {
	return g.Shapes[task].Time(int(processors)) * g.slowness
}

func (g *dag) clamp(task int, processors int) int32 {
	return int32(min(max(processors, g.Shapes[task].MinCount), g.Shapes[task].MaxCount))
}

// allocation gives each task a number of processors, and keeps its time on them.
type allocation struct {
	count    []int32
	time     []float64
	area     float64  // the sum of count * time
	makespan float64  // once it is mapped
	_        [64]byte // area changes all the time, so it must not share a cache line with another worker's
}

func (g *dag) newAllocation() *allocation {
	return &allocation{count: make([]int32, g.n), time: make([]float64, g.n)}
}

// allocate gives each task what it asks for, as far as it can use that.
func (g *dag) allocate(wanted func(task int) int) *allocation {
	a := g.newAllocation()
	for task := range g.n {
		g.give(a, task, g.clamp(task, wanted(task)))
	}
	return a
}

func (g *dag) give(a *allocation, task int, count int32) { a.set(task, count, g.time(task, count)) }

func (a *allocation) set(task int, count int32, time float64) {
	a.area += float64(float64(count)*time) - float64(float64(a.count[task])*a.time[task])
	a.count[task], a.time[task] = count, time
}

func (a *allocation) copyFrom(other *allocation) {
	copy(a.count, other.count)
	copy(a.time, other.time)
	a.area, a.makespan = other.area, other.makespan
}
