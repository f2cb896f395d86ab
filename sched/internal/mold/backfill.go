package mold

import (
	"cmp"
	"slices"

	"github.com/pathtune/pathtune/sched/internal/core"
)

// backfill is makespan with each task in the earliest gap that holds it. It leaves the starts in start.
func (m *mapper) backfill(a *allocation, cutoff float64, start []float64) float64 {
	if !m.prepare(a, cutoff) {
		return core.Infinite
	}
	free := m.free[:1] // each lasts until the next
	free[0] = stretch{0, m.processors}
	for _, key := range m.keys {
		task := int(key & m.taskMask)
		count, time, ready := a.count[task], a.time[task], m.preds.latest(task, m.finish)
		first := len(free) - 1
		for free[first].time > ready {
			first--
		}
		begin, end := ready, first
		for ; end < len(free) && (end == first || free[end].time < begin+time); end++ {
			if free[end].count < count {
				first, begin = end+1, free[end+1].time
			}
		}
		if begin+m.level[task] > cutoff {
			return core.Infinite
		}
		done := begin + time
		if start[task], m.finish[task] = begin, done; done == begin {
			continue
		}
		if end == len(free) || free[end].time > done {
			free = insertAt(free, end, stretch{done, free[end-1].count})
		}
		if free[first].time < begin {
			first, end = first+1, end+1
			free = insertAt(free, first, stretch{begin, free[first-1].count})
		}
		for i := first; i < end; i++ {
			free[i].count -= count
		}
	}
	return slices.Max(m.finish)
}

func insertAt(list []stretch, at int, s stretch) []stretch {
	list = list[:len(list)+1]
	for i := len(list) - 1; i > at; i-- {
		list[i] = list[i-1]
	}
	list[at] = s
	return list
}

// backfilled names the processors. In the order of their starts no task needs a gap.
func (m *mapper) backfilled(a *allocation) core.Result {
	start := make([]float64, m.n)
	m.backfill(a, core.Infinite, start)
	order := m.order()
	slices.SortStableFunc(order, func(x, y int) int {
		return cmp.Or(cmp.Compare(start[x], start[y]), cmp.Compare(m.finish[x], m.finish[y]))
	})
	return m.inOrder(a, order)
}
