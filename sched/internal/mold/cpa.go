package mold

import (
	"context"
	"math"

	"github.com/pathtune/pathtune/sched/internal/core"
)

// An allocator is the first step of a heuristic. If the context ends, it returns what it has.
type allocator func(*dag, context.Context) *allocation

func (allocate allocator) run(ctx context.Context, p *core.Problem, _ uint64) core.Result {
	g := newGraph(p)
	return g.newMapper().schedule(allocate(g, ctx))
}

func (g *dag) cpa(ctx context.Context) *allocation {
	return g.grow(ctx, float64(g.processors), false)
}

// hcpa is the form of 2007, which stops sooner where there are more processors than tasks.
func (g *dag) hcpa(ctx context.Context) *allocation {
	return g.grow(ctx, min(float64(g.processors), math.Sqrt(float64(g.n)*float64(g.processors))), false)
}

func (g *dag) mcpa(ctx context.Context) *allocation {
	return g.grow(ctx, float64(g.processors), true)
}

// grow adds one processor at a time to the critical task that gains most, until the critical path is no longer than
// the area over the divisor. By level, the tasks of a precedence level get no more than all processors together.
func (g *dag) grow(ctx context.Context, divisor float64, byLevel bool) *allocation {
	a := g.allocate(func(int) int { return 1 })
	levels, count := g.PrecedenceLevels()
	used, gain, nextTime := make([]int32, count), make([]float64, g.n), make([]float64, g.n)
	weigh := func(task int) {
		if p := a.count[task]; int(p) < g.Shapes[task].MaxCount {
			nextTime[task] = g.time(task, p+1)
			gain[task] = a.time[task]/float64(p) - nextTime[task]/float64(p+1)
		} else {
			gain[task] = 0
		}
	}
	for task := range g.n {
		weigh(task)
		used[levels[task]] += a.count[task]
	}
	paths := g.newPaths(a.time)
	for step := 0; step%256 != 0 || ctx.Err() == nil; step++ {
		length, critical := paths.critical()
		best, most := -1, 0.0
		for _, task := range critical {
			if (gain[task] > most || gain[task] == most && int(task) < best) && (!byLevel || used[levels[task]] < g.processors) {
				best, most = int(task), gain[task]
			}
		}
		if best < 0 || length <= a.area/divisor*(1+tie) {
			break
		}
		a.set(best, a.count[best]+1, nextTime[best])
		used[levels[best]]++
		weigh(best)
		paths.update(best)
	}
	return a
}

// tie is the share within which two paths are equally long.
const tie = 1e-12

// paths keeps the longest path from each task, without delays, while one time after another changes.
type paths struct {
	*dag
	time, level []float64 // a last level of 0 stands for the end
	// after is the largest level among a task's successors, and second no less than any other's. heir has the largest.
	after, second []float64
	heir          []int32
	sources       []int32
	isListed      []bool
	list          []int32
}

func (g *dag) newPaths(time []float64) *paths {
	p := &paths{
		dag: g, time: time, level: make([]float64, g.n+1), after: make([]float64, g.n), second: make([]float64, g.n), heir: make([]int32, g.n),
		isListed: make([]bool, g.n),
	}
	for task := g.n - 1; task >= 0; task-- {
		if p.rescan(task); len(g.preds.of(task)) == 0 {
			p.sources = append(p.sources, int32(task))
		}
		p.level[task] = time[task] + p.after[task]
	}
	return p
}

func (p *paths) rescan(task int) {
	heir, after, second := int32(p.n), 0.0, 0.0
	for _, next := range p.succs.of(task) {
		if level := p.level[next]; level > after {
			heir, after, second = next, level, after
		} else if level > second {
			second = level
		}
	}
	p.heir[task], p.after[task], p.second[task] = heir, after, second
}

// update follows a change of one task's time. A level that falls mostly leaves its predecessors' heirs as they are.
func (p *paths) update(changed int) {
	old := p.level[changed]
	p.level[changed] = p.time[changed] + p.after[changed]
	hasRisen := p.level[changed] > old
	level, times, heirs, second, after := p.level, p.time[:changed], p.heir[:changed], p.second[:changed], p.after[:changed]
	for task := len(times) - 1; task >= 0; task-- {
		if after[task] = level[heirs[task]]; hasRisen || after[task] < second[task] {
			p.rescan(task)
		}
		level[task] = times[task] + after[task]
	}
}

// critical returns the length of the longest paths, and the tasks on any of them.
func (p *paths) critical() (float64, []int32) {
	length := largestAt(p.sources, p.level)
	margin := tie * length
	p.list = p.list[:0]
	add := func(task int32) {
		if !p.isListed[task] {
			p.isListed[task], p.list = true, append(p.list, task)
		}
	}
	addAll := func(tasks []int32, longest float64) {
		for _, task := range tasks {
			if p.level[task] >= longest-margin {
				add(task)
			}
		}
	}
	addAll(p.sources, length)
	for i := 0; i < len(p.list); i++ {
		if task := p.list[i]; p.second[task] < p.after[task]-margin {
			add(p.heir[task])
		} else {
			addAll(p.succs.of(int(task)), p.after[task])
		}
	}
	for _, task := range p.list {
		p.isListed[task] = false
	}
	return length, p.list
}

// deltaCritical shares all processors among the tasks of each precedence level whose paths are nearly its longest.
func (g *dag) deltaCritical(context.Context) *allocation {
	level := g.newPaths(g.allocate(func(int) int { return 1 }).time).level
	levels, count := g.PrecedenceLevels()
	longest, critical := make([]float64, count), make([]int, count)
	for task, l := range levels {
		longest[l] = max(longest[l], level[task])
	}
	isCritical := func(task int) bool { return level[task] >= g.Evolution.Delta*longest[levels[task]] }
	for task, l := range levels {
		if isCritical(task) {
			critical[l]++
		}
	}
	return g.allocate(func(task int) int {
		if isCritical(task) {
			return int(g.processors) / critical[levels[task]]
		}
		return 1
	})
}
