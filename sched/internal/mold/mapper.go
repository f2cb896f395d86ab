package mold

import (
	"math"
	"math/bits"
	"slices"
	"sort"

	"github.com/pathtune/pathtune/sched/internal/core"
)

// rejectionMargin keeps a bound that rounding has raised from rejecting what would have made it.
const rejectionMargin = 1 + 1e-9

// mapper is the list scheduler that gives an allocation its makespan. It allocates no memory, and is for one goroutine.
type mapper struct {
	*dag
	level, finish []float64 // by task; the level is the longest path from its start to the end
	keys          []uint64  // each a task, and above that its level, so that a lower key goes first
	taskMask      uint64
	buckets       []int32
	free          []stretch
}

// stretch is so many processors from some time on.
type stretch struct {
	time  float64
	count int32
}

func (g *dag) newMapper() *mapper {
	return &mapper{
		dag: g, level: make([]float64, g.n), finish: make([]float64, g.n), keys: make([]uint64, g.n),
		taskMask: 1<<bits.Len(uint(g.n)) - 1, buckets: make([]int32, 2*g.n+2), free: make([]stretch, 2*g.n+2),
	}
}

// prepare orders the tasks by falling level, which is an order to run them in. It fails if the cutoff is out of reach.
func (m *mapper) prepare(a *allocation, cutoff float64) bool {
	if a.area > cutoff*float64(m.processors) {
		return false
	}
	level, longest := m.level, 0.0
	for task := m.n - 1; task >= 0; task-- {
		if level[task] = a.time[task] + m.succs.latest(task, level); level[task] > longest {
			if longest = level[task]; longest > cutoff {
				return false
			}
		}
	}
	m.sort(longest)
	return true
}

// sort deals the tasks into buckets by level, after which few are out of order.
func (m *mapper) sort(longest float64) {
	const crowded = 24
	keys, next := m.keys, m.buckets
	last, fullest := int32(len(next)-2), int32(0)
	scale := min(float64(last)/longest, math.MaxFloat64)
	clear(next)
	for _, level := range m.level {
		bucket := &next[last+1-min(int32(level*scale), last)]
		*bucket++
		fullest = max(fullest, *bucket)
	}
	for i := 1; i < len(next); i++ {
		next[i] += next[i-1]
	}
	for task, level := range m.level {
		at := &next[last-min(int32(level*scale), last)]
		keys[*at] = ^math.Float64bits(level)&^m.taskMask | uint64(task)
		*at++
	}
	if fullest > crowded {
		slices.Sort(keys)
		return
	}
	for i := 1; i < len(keys); i++ {
		key, at := keys[i], i
		for ; at > 0 && keys[at-1] > key; at-- {
			keys[at] = keys[at-1]
		}
		keys[at] = key
	}
}

// makespan puts each task in turn on the processors that come free first. As soon as it is clear that the result
// would be above the cutoff, it returns core.Infinite: by the longest path still ahead, or by the work and the idleness so far.
func (m *mapper) makespan(a *allocation, cutoff float64) float64 {
	if cutoff *= rejectionMargin; !m.prepare(a, cutoff) {
		return core.Infinite
	}
	free, finish := m.free, m.finish
	free[0] = stretch{0, m.processors} // those from first up to end are in order of time
	first, end, spare := 0, 1, cutoff*float64(m.processors)-a.area
	for _, key := range m.keys {
		task := int(key & m.taskMask)
		count, freedAt := a.count[task], 0.0 // summed over its processors
		missing := count
		for ; free[first].count < missing; first++ {
			missing, freedAt = missing-free[first].count, freedAt+float64(free[first].count)*free[first].time
		}
		start := free[first].time
		freedAt += float64(missing) * start
		if free[first].count -= missing; free[first].count == 0 {
			first++
		}
		if ready := m.preds.latest(task, finish); ready > start {
			start = ready
		}
		if spare -= float64(count)*start - freedAt; spare < 0 || start+m.level[task] > cutoff {
			return core.Infinite
		}
		done, at := start+a.time[task], end
		for ; at > first && free[at-1].time > done; at-- {
			free[at] = free[at-1]
		}
		finish[task], free[at], end = done, stretch{done, count}, end+1
	}
	return free[end-1].time
}

func (m *mapper) order() []int {
	order := make([]int, m.n)
	for i, key := range m.keys {
		order[i] = int(key & m.taskMask)
	}
	return order
}

// schedule is makespan with the processors named.
func (m *mapper) schedule(a *allocation) core.Result {
	m.prepare(a, core.Infinite)
	return m.inOrder(a, m.order())
}

// inOrder puts each task in turn on the processors that come free first. An edge is free where both tasks have the same first one.
func (g *dag) inOrder(a *allocation, order []int) core.Result {
	free, processors, total := make([]float64, g.processors), make([]int, g.processors), 0 // both in order of that time
	for i := range processors {
		processors[i] = i
	}
	for _, count := range a.count {
		total += int(count)
	}
	r, store := core.Result{Start: make([]float64, g.n), Finish: make([]float64, g.n), Processors: make([][]int, g.n)}, make([]int, total)
	for _, task := range order {
		count := int(a.count[task])
		start, taken := free[count-1], store[:count:count]
		store = store[copy(taken, processors):]
		slices.Sort(taken)
		for _, edge := range g.Preds[task] {
			start = max(start, r.Finish[edge.Task]+g.Transfer(edge.Volume, r.Processors[edge.Task][0], taken[0]))
		}
		finish := start + a.time[task]
		r.Start[task], r.Finish[task], r.Processors[task], r.Makespan = start, finish, taken, max(r.Makespan, finish)
		earlier := sort.Search(len(free)-count, func(i int) bool { return free[count+i] > finish })
		copy(free, free[count:count+earlier])
		copy(processors, processors[count:count+earlier])
		for i, processor := range taken {
			free[earlier+i], processors[earlier+i] = finish, processor
		}
	}
	return r
}
