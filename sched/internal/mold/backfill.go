package mold

import (
	"slices"

	"github.com/pathtune/pathtune/sched/internal/core"
)

// backfill is like makespan, but a task may also go into an idle stretch before tasks that are placed already.
// It leaves each task's start in starts.
func (m *mapper) backfill(a *allocation, cutoff float64, starts []float64) float64 {
	if !m.prepare(a, cutoff) {
		return core.Infinite
	}

	free := profile(m.free[:1])
	free[0] = freeFrom{time: 0, count: m.processors}
	for _, key := range m.keys {
		task := m.taskOf(key)
		count := a.count[task]
		time := a.time[task]

		start, first, end := free.firstFit(m.preds.latest(task, m.finish), time, count)
		if start+m.level[task] > cutoff {
			return core.Infinite
		}
		finish := start + time
		starts[task] = start
		m.finish[task] = finish
		if finish == start {
			continue
		}

		// The task may begin or end within a step, which is then cut in two.
		if end == len(free) || free[end].time > finish {
			free = free.cutBefore(end, finish)
		}
		if free[first].time < start {
			first++
			end++
			free = free.cutBefore(first, start)
		}
		covered := free[first:end]
		for i := range covered {
			covered[i].count -= count
		}
	}
	return slices.Max(m.finish)
}

// profile is the number of free processors over time. Each step lasts until the next, and in the last one all are free.
type profile []freeFrom

// firstFit returns the earliest start from ready on at which so many processors are free for so long.
// The task then covers the steps from first up to end.
func (p profile) firstFit(ready, time float64, count int32) (start float64, first, end int) {
	first = len(p) - 1
	for p[first].time > ready {
		first--
	}

	start = ready
	for end = first; ; {
		isTooFull := p[end].count < count
		end++
		if isTooFull {
			first = end
			start = p[first].time
		} else if end == len(p) || p[end].time >= start+time {
			return start, first, end
		}
	}
}

// cutBefore ends the step before an index at some time, and makes the rest of it a new step. There must be capacity for that.
func (p profile) cutBefore(index int, time float64) profile {
	p = p[:len(p)+1]
	for i := len(p) - 1; i > index; i-- {
		p[i] = p[i-1]
	}
	p[index] = freeFrom{time: time, count: p[index-1].count}
	return p
}
