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

	m.idle.Reset(int(m.processors))
	for _, key := range m.keys {
		task := m.taskOf(key)
		start := m.idle.Book(m.preds.latest(task, m.finish), a.time[task], int(a.count[task]))
		if start+m.level[task] > cutoff {
			return core.Infinite
		}
		starts[task] = start
		m.finish[task] = start + a.time[task]
	}
	return slices.Max(m.finish)
}
