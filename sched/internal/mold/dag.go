package mold

import (
	"math"
	"slices"

	"github.com/pathtune/pathtune/sched/internal/core"
)

// dag is a problem in the flat arrays that the hot loops want. Tasks are in topological order.
type dag struct {
	*core.Problem
	tasks        int
	processors   int32
	preds, succs adjacency
	timePerWork  float64
}

func newDAG(p *core.Problem) *dag {
	return &dag{
		Problem:     p,
		tasks:       p.Tasks(),
		processors:  int32(p.Processors()),
		preds:       newAdjacency(p, p.Preds),
		succs:       newAdjacency(p, p.Succs),
		timePerWork: 1 / p.Speed[0],
	}
}

func (g *dag) edges() int { return len(g.preds.task) }

func (g *dag) hasDelays() bool { return g.preds.delay != nil }

// time returns that of a task on so many processors.
func (g *dag) time(task int, count int32) float64 {
	return g.Shapes[task].Time(int(count)) * g.timePerWork
}

// adjacency has the neighbours of task t from begin[t] up to begin[t+1].
type adjacency struct {
	begin, task []int32
	delay       []float64 // nil if all are zero
}

// newAdjacency has every edge pay its delay, since two tasks on several processors seldom have the same ones.
func newAdjacency(p *core.Problem, neighbours [][]core.Edge) adjacency {
	count := 0
	for _, edges := range neighbours {
		count += len(edges)
	}

	a := adjacency{
		begin: make([]int32, 1, len(neighbours)+1),
		task:  make([]int32, 0, count),
		delay: make([]float64, 0, count),
	}
	for _, edges := range neighbours {
		for _, edge := range edges {
			a.task = append(a.task, int32(edge.Task))
			a.delay = append(a.delay, p.Transfer(edge.Volume, 0, p.Processors()-1))
		}
		a.begin = append(a.begin, int32(len(a.task)))
	}

	if !slices.ContainsFunc(a.delay, func(delay float64) bool { return delay > 0 }) {
		a.delay = nil
	}
	return a
}

func (a *adjacency) of(task int) []int32 { return a.task[a.begin[task]:a.begin[task+1]] }

// latest returns the largest of the times of a task's neighbours, each with its edge's delay.
func (a *adjacency) latest(task int, times []float64) (latest float64) {
	from := a.begin[task]
	to := a.begin[task+1]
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

// largestAt returns the largest of some tasks' times, or 0 for no task.
// Times are never negative, so their bits are in the same order, and integers have a maximum without a branch.
func largestAt(tasks []int32, times []float64) float64 {
	var largest uint64
	for _, task := range tasks {
		largest = max(largest, math.Float64bits(times[task]))
	}
	return math.Float64frombits(largest)
}
