package mold

import (
	"context"
	"math/rand/v2"
	"slices"

	"github.com/pathtune/pathtune/sched/internal/core"
)

// Climb is this project's own search. EMTS changes many tasks blindly, so most of its mappings are wasted. This changes
// one or two, where it matters:
//
//  1. Start from the best of the allocations that the lower bound suggests (climb_start.go).
//  2. Trace the chain of tasks that holds up the end of its schedule.
//  3. Grow or shrink a task, mostly one of that chain, to a count that pays (climb_move.go).
//  4. Map the result with backfilling. Keep it unless it is clearly worse, and go on with step 2.
//
// The work is counted in mappings and not in time, so that a seed gives one schedule on any machine.
func Climb(ctx context.Context, p *core.Problem, seed uint64) core.Result {
	c := newClimber(ctx, newDAG(p), seed)
	c.climb(ctx, quickMappings)
	return c.backfilledSchedule(c.best)
}

// These two were chosen by trial, on other graphs than those of docs/benchmarks.md.
const (
	// quickMappings take no longer than EMTS10.
	quickMappings = 360
	// firstTemperature is the mean loss that step 4 puts up with, as a share of the makespan. It falls evenly to 0.
	firstTemperature = 0.004
)

const climbRandomStream = 6 // any number will do, but another gives other schedules

type climber struct {
	*mapper
	random        *rand.Rand
	choices       [][]choice // by task
	current, best *allocation

	// start goes with the mapper's finish, and is that of the latest mapping.
	start []float64

	// These describe the schedule of current.
	currentStart, currentFinish []float64
	criticalChain               []int
}

func newClimber(ctx context.Context, g *dag, seed uint64) *climber {
	choices, _ := g.choices()
	c := &climber{
		mapper:        g.newMapper(),
		random:        rand.New(rand.NewPCG(seed, climbRandomStream)),
		choices:       choices,
		current:       g.newAllocation(),
		best:          g.newAllocation(),
		start:         make([]float64, g.tasks),
		currentStart:  make([]float64, g.tasks),
		currentFinish: make([]float64, g.tasks),
	}
	c.best.makespan = core.Infinite
	c.offerStarts(ctx)
	return c
}

// offer keeps a copy of an allocation if it is the best so far.
func (c *climber) offer(a *allocation) {
	if makespan := c.backfill(a, c.best.makespan, c.start); makespan < c.best.makespan {
		c.best.copyFrom(a)
		c.best.makespan = makespan
	}
}

// climb tries so many moves, from the best allocation so far.
func (c *climber) climb(ctx context.Context, mappings int) {
	if ctx.Err() != nil {
		return
	}
	c.current.copyFrom(c.best)
	c.backfill(c.current, core.Infinite, c.start)
	c.acceptMapping()

	for i := range mappings {
		if ctx.Err() != nil {
			return
		}
		c.tryMove(firstTemperature * float64(mappings-i) / float64(mappings))
	}
}

func (c *climber) tryMove(temperature float64) {
	var room [2]undoRecord
	changes := c.move(room[:0])
	if len(changes) == 0 {
		return
	}

	tolerated := c.current.makespan * (1 + core.Rounding + temperature*c.random.ExpFloat64())
	makespan := c.backfill(c.current, tolerated, c.start)
	if makespan > tolerated {
		c.undo(changes)
		return
	}

	c.current.makespan = makespan
	c.acceptMapping()
	if makespan < c.best.makespan {
		c.best.copyFrom(c.current)
	}
}

// acceptMapping takes over the latest mapping, and traces its critical chain back from the task that ends last.
func (c *climber) acceptMapping() {
	copy(c.currentStart, c.start)
	copy(c.currentFinish, c.finish)

	c.criticalChain = c.criticalChain[:0]
	head := slices.Index(c.currentFinish, slices.Max(c.currentFinish))
	for _, key := range slices.Backward(c.keys) {
		// A task is held up by one that was mapped before it: one that ends just as it starts, or one whose edge it waits for.
		task := c.taskOf(key)
		holdsUpHead := len(c.criticalChain) > 0 &&
			(c.currentFinish[task] == c.currentStart[head] || c.hasDelays() && c.waitedForEdge(task, head))
		if task == head || holdsUpHead {
			c.criticalChain = append(c.criticalChain, task)
			head = task
		}
	}
}

// waitedForEdge reports whether a task depends on an earlier one, and began as soon as all its inputs were there.
func (c *climber) waitedForEdge(earlier, task int) bool {
	isPred := slices.Contains(c.preds.of(task), int32(earlier))
	return isPred && c.preds.latest(task, c.currentFinish) == c.currentStart[task]
}
