package mold

import (
	"cmp"
	"context"
	"math/rand/v2"
	"slices"

	"github.com/pathtune/pathtune/internal/base/priority"
	"github.com/pathtune/pathtune/internal/graph"
	"github.com/pathtune/pathtune/sched/internal/core"
)

// The work is counted in mappings and not in time, so that a seed gives one schedule on any machine.
// These were chosen on other graphs than those of the benchmark.
const (
	quickMappings = 360   // which take no longer than EMTS10
	temperature   = 0.004 // at first, as a share of the makespan
	aim           = 0.8   // the chance that a move is of a critical task
	stepShare     = 0.3   // the mean move, against the task's processors
)

// climber improves one allocation under backfilling. It starts from the relaxation, takes only counts that pay,
// and aims its moves at the tasks that hold up the end.
type climber struct {
	*mapper
	random       *rand.Rand
	choices      [][]choice
	now, best    *allocation
	start        []float64
	critical     []int     // in the schedule of now
	began, ended []float64 // likewise
}

func climb(ctx context.Context, p *core.Problem, seed uint64) core.Result {
	c := newGraph(p).newClimber(ctx, seed)
	c.climb(ctx, quickMappings)
	return c.backfilled(c.best)
}

// Best climbs for much longer, and is never worse than EMTS10 with the same seed.
func Best(ctx context.Context, p *core.Problem, seed uint64) core.Result {
	const mostMappings, mostWork = 20_000, 50_000_000 // tasks and edges visited
	g := newGraph(p)
	c := g.newClimber(ctx, seed)
	c.climb(ctx, quickMappings)
	evolved := g.evolve(ctx, p.Evolution, seed, true)
	c.offer(evolved)
	c.climb(ctx, min(mostMappings, mostWork/(10*g.n+len(g.preds.task))))
	return core.Shorter(c.backfilled(c.best), g.evolved(ctx, evolved))
}

func (g *dag) newClimber(ctx context.Context, seed uint64) *climber {
	c := &climber{
		mapper: g.newMapper(), random: rand.New(rand.NewPCG(seed, 6)), now: g.newAllocation(), best: g.newAllocation(),
		start: make([]float64, g.n), began: make([]float64, g.n), ended: make([]float64, g.n),
	}
	c.choices, _ = g.choices()
	c.best.makespan = core.Infinite
	r := g.newRelaxation(c.choices)
	// The relaxation takes packing to be perfect. So its early, blunter weights are tried too, and other prices of area.
	for stage, steps := range [...]int{1, 2, 2, 3, 6} {
		if stage > 0 && ctx.Err() != nil {
			break
		}
		r.tighten(steps)
		r.normalise()
		for _, factor := range [...]float64{1, 0.7, 1.4, 2, 4} {
			for task := range g.n {
				best := r.respond(task, factor*r.areaWeight/float64(g.processors))
				c.now.set(task, best.count, best.time)
			}
			c.offer(c.now)
		}
	}
	c.offer(c.byLevel())
	c.offer(g.allocate(func(int) int { return 1 }))
	const large = 100 // tasks; in a larger graph so few steps may leave the weights far off
	if g.n > large {
		c.offer(g.hcpa(ctx))
	}
	return c
}

// offer keeps a copy of an allocation if it is the best so far.
func (c *climber) offer(a *allocation) {
	if makespan := c.backfill(a, c.best.makespan, c.start); makespan < c.best.makespan {
		c.best.copyFrom(a)
		c.best.makespan = makespan
	}
}

// byLevel has the tasks of each precedence level run side by side, with the slowest growing while processors are left.
func (c *climber) byLevel() *allocation {
	levels, count := c.PrecedenceLevels()
	a, at := c.allocate(func(int) int { return 1 }), make([]int, c.n)
	members := graph.GroupBy(count, c.n, func(task int) int { return levels[task] })
	for level := range count {
		left := c.processors
		slowest := priority.NewQueue(func(x, y int32) int { return cmp.Or(cmp.Compare(a.time[y], a.time[x]), int(x-y)) })
		for _, task := range members.Of(level) {
			left -= a.count[task]
			slowest.Add(task)
		}
		for left > 0 && slowest.Len() > 0 {
			task := int(slowest.Next())
			if at[task]++; at[task] < len(c.choices[task]) && c.choices[task][at[task]].count-a.count[task] <= left {
				next := c.choices[task][at[task]]
				left -= next.count - a.count[task]
				a.set(task, next.count, next.time)
				slowest.Add(int32(task))
			}
		}
	}
	return a
}

func (c *climber) climb(ctx context.Context, mappings int) {
	c.now.copyFrom(c.best)
	c.backfill(c.now, core.Infinite, c.start)
	c.accept()
	for i := 0; i < mappings && (i%16 != 0 || ctx.Err() == nil); i++ {
		var moves [2]move
		moved := c.move(moves[:0])
		if len(moved) == 0 {
			continue
		}
		tolerated := c.now.makespan * (1 + tie + temperature*float64(mappings-i)/float64(mappings)*c.random.ExpFloat64())
		if makespan := c.backfill(c.now, tolerated, c.start); makespan <= tolerated {
			c.now.makespan = makespan
			if c.accept(); makespan < c.best.makespan {
				c.best.copyFrom(c.now)
			}
			continue
		}
		for _, m := range slices.Backward(moved) {
			c.now.set(m.task, m.count, m.time)
		}
	}
}

// accept takes over the latest mapping, and traces what holds up its end: each task began when the one before it ended.
func (c *climber) accept() {
	copy(c.began, c.start)
	copy(c.ended, c.finish)
	c.critical = c.critical[:0]
	task := slices.Index(c.ended, slices.Max(c.ended))
	for i := c.n - 1; i >= 0; i-- {
		if other := int(c.keys[i] & c.taskMask); other == task || len(c.critical) > 0 && c.holdsUp(other, task) {
			task, c.critical = other, append(c.critical, other)
		}
	}
}

func (c *climber) holdsUp(before, task int) bool {
	return c.ended[before] == c.began[task] || c.preds.delay != nil && slices.Contains(c.preds.of(task), int32(before)) && c.preds.latest(task, c.ended) == c.began[task]
}

// move is what it takes to undo one.
type move struct {
	task int
	choice
}

// move grows or shrinks a task, mostly a critical one, and half the time has one that runs beside it do the opposite.
func (c *climber) move(moved []move) []move {
	task := c.random.IntN(c.n)
	if c.random.Float64() < aim {
		task = c.critical[c.random.IntN(len(c.critical))]
	}
	count := c.now.count[task]
	step := 1 + int32(float64(count)*stepShare*c.random.ExpFloat64())
	if c.random.IntN(2) == 0 {
		step = -step
	}
	moved = c.shift(moved, task, step)
	if len(moved) == 0 || c.random.IntN(2) == 0 {
		return moved
	}
	const tries = 16
	for range tries {
		if other := c.random.IntN(c.n); other != task && c.began[other] < c.ended[task] && c.ended[other] >= c.began[task] {
			return c.shift(moved, other, count-c.now.count[task])
		}
	}
	return moved
}

// shift changes a task's count by at least a step, to one that pays, or as far as there is one.
func (c *climber) shift(moved []move, task int, step int32) []move {
	choices, count := c.choices[task], c.now.count[task]
	at, isExact := slices.BinarySearchFunc(choices, count+step, func(ch choice, count int32) int { return int(ch.count - count) })
	if !isExact && step < 0 {
		at--
	}
	next := choices[min(max(at, 0), len(choices)-1)]
	if next.count == count {
		return moved
	}
	moved = append(moved, move{task, choice{count: count, time: c.now.time[task]}})
	c.now.set(task, next.count, next.time)
	return moved
}
