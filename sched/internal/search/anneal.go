package search

// Simulated annealing, after Kirkpatrick, Gelatt and Vecchi, "Optimization by Simulated Annealing".
//
// A search that takes only improvements is soon stuck. This one also takes a change for the worse, with a chance that falls
// with the loss and with the temperature. One cooling goes like this:
//
//  1. Start from the best schedule so far.
//  2. Make a random move, and work out the schedule anew.
//  3. Keep the move if it loses less than a random share of the temperature, and otherwise undo it.
//  4. Lower the temperature a little, and go on with step 2.

import (
	"cmp"
	"context"
	"math"
	"math/rand/v2"
	"slices"

	"github.com/pathtune/pathtune/internal/base/meter"
	"github.com/pathtune/pathtune/sched/internal/core"
)

// These are all choices. docs/benchmarks.md shows how near to the optimum they come.
const (
	// movesPerSquaredTask sets the length of a cooling. The number of different moves grows with the square of the tasks.
	movesPerSquaredTask = 60
	// maxVisits limits the tasks and edges visited in one cooling, so that a large graph takes no longer than a small one.
	maxVisits = 30_000_000

	// The temperatures are shares of the mean task's time, so that they suit any unit.
	firstTemperature = 0.3
	lastTemperature  = 0.01

	// finishWeight is how much the mean finish time counts beside the makespan.
	// Most moves leave the makespan as it is, and this gives them a slope.
	finishWeight = 0.2
)

const (
	movesBetweenContextChecks = 16
	randomStream              = 4 // any number will do, but another gives other schedules
)

// annealer holds a schedule as one order of all tasks and a processor for each. Some such pair gives an optimal schedule.
type annealer struct {
	*core.Problem
	random *rand.Rand
	best   core.Result

	order     []int
	position  []int // by task: its index in order
	processor []int // by task

	finish []float64 // scratch by task
	free   []float64 // scratch by processor
}

func newAnnealer(p *core.Problem, start core.Result, seed uint64) *annealer {
	return &annealer{
		Problem: p,
		random:  rand.New(rand.NewPCG(seed, randomStream)),
		best:    start,
		finish:  make([]float64, p.Tasks()),
		free:    make([]float64, p.Processors()),
	}
}

func (a *annealer) cool(ctx context.Context) {
	a.restartFromBest()
	moves, temperature := a.planCooling()
	cooling := math.Pow(lastTemperature/firstTemperature, 1/float64(moves))

	_, current := a.evaluate()
	for i := range moves {
		if a.best.IsProved() || i%movesBetweenContextChecks == 0 && ctx.Err() != nil {
			return
		}
		before := a.move()
		makespan, objective := a.evaluate()
		if makespan < a.best.Makespan {
			a.keepAsBest()
		}

		temperature *= cooling
		if objective <= current+temperature*a.random.ExpFloat64() {
			current = objective
		} else {
			a.undo(before)
		}
	}
}

// planCooling returns the number of moves, and the temperature to begin with.
func (a *annealer) planCooling() (moves int, temperature float64) {
	tasks := a.Tasks()
	visitsPerMove := tasks
	scale := 0.0 // the mean task's time
	for task, cost := range a.Means().Cost {
		visitsPerMove += len(a.Preds[task])
		scale += cost / float64(tasks)
	}

	wanted := movesPerSquaredTask * tasks * tasks
	moves = min(wanted, maxVisits/visitsPerMove)
	if moves < wanted {
		// There are too few moves to recover from the full heat, so it starts cooler.
		scale *= float64(moves) / float64(wanted)
	}
	return moves, firstTemperature * scale
}

func (a *annealer) restartFromBest() {
	a.processor = slices.Clone(a.best.Processor)

	start := a.best.Start
	finish := func(task int) float64 { return start[task] + a.Cost(task, a.processor[task]) }
	a.order = core.Sequence(a.Tasks())
	slices.SortStableFunc(a.order, func(x, y int) int {
		return cmp.Or(cmp.Compare(start[x], start[y]), cmp.Compare(finish(x), finish(y)))
	})

	a.position = make([]int, a.Tasks())
	for i, task := range a.order {
		a.position[task] = i
	}
}

func (a *annealer) keepAsBest() {
	bound := a.best.LowerBound
	a.best = core.InOrder(a.Problem, a.order, a.processor)
	a.best.LowerBound = bound
}

// evaluate returns the makespan of the schedule in hand, and what is minimised. It is the hot loop, and allocates nothing.
func (a *annealer) evaluate() (makespan, objective float64) {
	meter.Add(len(a.order))
	clear(a.free)
	finishSum := 0.0
	for _, task := range a.order {
		processor := a.processor[task]
		start := a.free[processor]
		for _, edge := range a.Preds[task] {
			arrival := a.finish[edge.Task] + a.Transfer(edge.Volume, a.processor[edge.Task], processor)
			if arrival > start {
				start = arrival
			}
		}

		finish := start + a.Cost(task, processor)
		a.finish[task] = finish
		a.free[processor] = finish
		finishSum += finish
		if finish > makespan {
			makespan = finish
		}
	}
	return makespan, makespan + finishWeight*finishSum/float64(len(a.order))
}
