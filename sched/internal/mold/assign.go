package mold

import (
	"cmp"
	"slices"
	"sort"

	"github.com/pathtune/pathtune/sched/internal/core"
)

// schedule returns the mapping of makespan, with each task's processors.
func (m *mapper) schedule(a *allocation) core.Result {
	m.prepare(a, core.Infinite)
	return m.assignInOrder(a, m.order())
}

// backfilledSchedule returns the mapping of backfill, with each task's processors.
func (m *mapper) backfilledSchedule(a *allocation) core.Result {
	start := make([]float64, m.tasks)
	m.backfill(a, core.Infinite, start)

	// In the order of their starts, no task needs an idle stretch.
	order := m.order()
	slices.SortStableFunc(order, func(x, y int) int {
		return cmp.Or(cmp.Compare(start[x], start[y]), cmp.Compare(m.finish[x], m.finish[y]))
	})
	return m.assignInOrder(a, order)
}

// assignInOrder puts each task in turn on the processors that come free first.
// An edge is free where both tasks have the same first processor, so the result may be shorter than the mapping.
func (g *dag) assignInOrder(a *allocation, order []int) core.Result {
	result := core.Result{
		Start:      make([]float64, g.tasks),
		Finish:     make([]float64, g.tasks),
		Processors: listsOfLengths(a.count),
	}
	queue := processorQueue{processors: core.Sequence(int(g.processors)), free: make([]float64, g.processors)}

	for _, task := range order {
		taken := result.Processors[task]
		copy(taken, queue.processors)
		slices.Sort(taken)

		start := queue.free[len(taken)-1]
		for _, edge := range g.Preds[task] {
			transfer := g.Transfer(edge.Volume, result.Processors[edge.Task][0], taken[0])
			start = max(start, result.Finish[edge.Task]+transfer)
		}
		finish := start + a.time[task]
		queue.occupyFirst(taken, finish)

		result.Start[task] = start
		result.Finish[task] = finish
		result.Makespan = max(result.Makespan, finish)
	}
	return result
}

// listsOfLengths cuts them all from one allocation of memory.
func listsOfLengths(lengths []int32) [][]int {
	total := 0
	for _, length := range lengths {
		total += int(length)
	}

	store := make([]int, total)
	lists := make([][]int, len(lengths))
	for i, length := range lengths {
		lists[i] = store[:length:length]
		store = store[length:]
	}
	return lists
}

// processorQueue has all processors in the order in which they come free, and those times.
type processorQueue struct {
	processors []int
	free       []float64
}

// occupyFirst moves the given processors, which are at the front, behind all that are free by the given time.
func (q processorQueue) occupyFirst(taken []int, until float64) {
	count := len(taken)
	earlier := sort.Search(len(q.free)-count, func(i int) bool { return q.free[count+i] > until })
	copy(q.free, q.free[count:count+earlier])
	copy(q.processors, q.processors[count:count+earlier])
	for i, processor := range taken {
		q.free[earlier+i] = until
		q.processors[earlier+i] = processor
	}
}
