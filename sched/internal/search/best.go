// Package search improves the best list schedule by simulated annealing.
package search

import (
	"cmp"
	"context"
	"math"
	"math/rand/v2"
	"slices"

	"github.com/pathtune/pathtune/sched/internal/core"
	"github.com/pathtune/pathtune/sched/internal/list"
)

const (
	// The work is counted in moves and not in time, so that a seed gives one schedule on any machine.
	movesPerSquaredTask = 60
	mostSteps           = 30_000_000 // tasks and edges visited in one cooling
	coolings            = 4
	// Temperatures are shares of the mean task.
	firstTemperature, lastTemperature = 0.3, 0.01
	// Most moves leave the makespan as it is. This much of the mean finish time gives them a slope.
	finishWeight = 0.2
)

// Best runs every list heuristic and improves the winner.
func Best(ctx context.Context, p *core.Problem, seed uint64) core.Result {
	return Improve(ctx, p, seed, coolings)
}

// Improve is Best with the given number of coolings.
func Improve(ctx context.Context, p *core.Problem, seed uint64, coolings int) core.Result {
	best := onOneProcessor(p)
	isHEFT := func(heuristic core.Named) bool { return heuristic.Name == "heft" } // quick and strong, so it runs whatever the time
	for i, heuristic := range slices.Concat([]core.Named{list.All[slices.IndexFunc(list.All, isHEFT)]}, slices.DeleteFunc(slices.Clone(list.All), isHEFT)) {
		if i > 0 && ctx.Err() != nil {
			break
		}
		if result := heuristic.Run(ctx, p, seed); result.Makespan < best.Makespan {
			best = result
		}
	}
	best.LowerBound = p.LowerBound()
	a := &annealer{Problem: p, random: rand.New(rand.NewPCG(seed, 4)), best: best, finish: make([]float64, p.Tasks()), free: make([]float64, p.Processors())}
	for i := 0; i < coolings && !a.best.IsProved() && p.Processors() > 1 && ctx.Err() == nil; i++ {
		a.cool(ctx)
	}
	return a.best
}

// onOneProcessor is hard to beat where edges are heavy, and no list heuristic finds it.
func onOneProcessor(p *core.Problem) core.Result {
	order := make([]int, p.Tasks())
	for task := range order {
		order[task] = task
	}
	return core.Replay(p, order, slices.Repeat([]int{slices.Index(p.Speed, slices.Max(p.Speed))}, len(order)))
}

// annealer holds a schedule as one order of all tasks and a processor for each. Some such pair gives an optimal schedule.
type annealer struct {
	*core.Problem
	random    *rand.Rand
	best      core.Result
	order     []int
	position  []int
	processor []int

	finish, free []float64
}

// value returns the makespan, and what is minimised.
func (a *annealer) value() (makespan, value float64) {
	clear(a.free)
	sum := 0.0
	for _, task := range a.order {
		p := a.processor[task]
		start := a.free[p]
		for _, edge := range a.Preds[task] {
			if ready := a.finish[edge.Task] + a.Transfer(edge.Volume, a.processor[edge.Task], p); ready > start {
				start = ready
			}
		}
		finish := start + a.Cost(task, p)
		if a.finish[task], a.free[p], sum = finish, finish, sum+finish; finish > makespan {
			makespan = finish
		}
	}
	return makespan, makespan + finishWeight*sum/float64(len(a.order))
}

func (a *annealer) restartFromBest() {
	a.processor, a.order, a.position = slices.Clone(a.best.Processor), make([]int, a.Tasks()), make([]int, a.Tasks())
	for task := range a.order {
		a.order[task] = task
	}
	finish := func(task int) float64 { return a.best.Start[task] + a.Cost(task, a.processor[task]) }
	slices.SortStableFunc(a.order, func(x, y int) int {
		return cmp.Or(cmp.Compare(a.best.Start[x], a.best.Start[y]), cmp.Compare(finish(x), finish(y)))
	})
	for i, task := range a.order {
		a.position[task] = i
	}
}

func (a *annealer) cool(ctx context.Context) {
	a.restartFromBest()
	n, size, mean := a.Tasks(), a.Tasks(), 0.0
	for task, cost := range a.Means().Cost {
		size, mean = size+len(a.Preds[task]), mean+cost/float64(n)
	}
	moves := min(movesPerSquaredTask*n*n, mostSteps/size)
	if moves < movesPerSquaredTask*n*n { // with too few moves to recover from heat, start cooler
		mean *= float64(moves) / float64(movesPerSquaredTask*n*n)
	}
	temperature, cooling := firstTemperature*mean, math.Pow(lastTemperature/firstTemperature, 1/float64(moves))
	_, current := a.value()
	for i := 0; i < moves && !a.best.IsProved() && (i%64 != 0 || ctx.Err() == nil); i++ {
		m := a.move()
		makespan, value := a.value()
		if makespan < a.best.Makespan {
			bound := a.best.LowerBound
			a.best = core.Replay(a.Problem, a.order, a.processor)
			a.best.LowerBound = bound
		}
		if temperature *= cooling; value <= current+temperature*a.random.ExpFloat64() {
			current = value
		} else {
			a.undo(m)
		}
	}
}

// move is what it takes to undo one.
type move struct {
	task, position, processor int
	other, otherProcessor     int
}

func (a *annealer) move() move {
	task, other := a.random.IntN(a.Tasks()), a.random.IntN(a.Tasks())
	kind := a.random.IntN(8)
	if edges := [...][]core.Edge{a.Preds[task], a.Succs[task]}[a.random.IntN(2)]; len(edges) > 0 && kind < 3 {
		other = edges[a.random.IntN(len(edges))].Task
	}
	m := move{task, a.position[task], a.processor[task], other, a.processor[other]}
	switch kind {
	case 0, 1: // join a neighbour
		a.processor[task] = m.otherProcessor
	case 2: // leave with a neighbour
		a.processor[task] = a.random.IntN(a.Processors())
		a.processor[other] = a.processor[task]
	case 3, 4:
		a.processor[task] = a.random.IntN(a.Processors())
	case 5, 6:
		a.processor[task], a.processor[other] = m.otherProcessor, m.processor
	}
	if kind == 7 || a.random.IntN(2) == 0 {
		first, last := 0, a.Tasks()-1
		for _, edge := range a.Preds[task] {
			first = max(first, a.position[edge.Task]+1)
		}
		for _, edge := range a.Succs[task] {
			last = min(last, a.position[edge.Task]-1)
		}
		a.shift(task, first+a.random.IntN(last-first+1))
	}
	return m
}

func (a *annealer) undo(m move) {
	a.processor[m.other], a.processor[m.task] = m.otherProcessor, m.processor
	a.shift(m.task, m.position)
}

func (a *annealer) shift(task, to int) {
	for at, step := a.position[task], cmp.Compare(to, a.position[task]); at != to; at += step {
		a.order[at] = a.order[at+step]
		a.position[a.order[at]] = at
	}
	a.order[to], a.position[task] = task, to
}
