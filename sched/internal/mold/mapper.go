package mold

import (
	"math/bits"

	"github.com/pathtune/pathtune/sched/internal/core"
)

// mapper is the list scheduler that gives an allocation its makespan. It is for one goroutine, and a mapping allocates nothing.
type mapper struct {
	*dag
	level  []float64 // by task: the longest path from its start to the end
	finish []float64 // by task, in the latest mapping
	free   []freeFrom
	idle   core.Profile // of the processors, for backfill

	// These are explained in order.go.
	keys     []uint64
	taskMask uint64
	buckets  []int32
}

// freeFrom is so many processors that are free from some time on.
type freeFrom struct {
	time  float64
	count int32
}

func (g *dag) newMapper() *mapper {
	return &mapper{
		dag:      g,
		level:    make([]float64, g.tasks),
		finish:   make([]float64, g.tasks),
		free:     make([]freeFrom, g.tasks+1), // a task adds its finish
		keys:     make([]uint64, g.tasks),
		taskMask: 1<<bits.Len(uint(g.tasks)) - 1,
		buckets:  make([]int32, 2*g.tasks+2),
	}
}

// makespan puts each task in turn on the processors that come free first. This is the mapping of CPA and of EMTS.
//
// A search wants only results up to some cutoff. So it returns core.Infinite as soon as one of two things rules that out:
// the longest path still ahead, or the area together with the idle time so far.
//
// It is the hot loop of EMTS, and is one function so that its variables stay in registers.
func (m *mapper) makespan(a *allocation, cutoff float64) float64 {
	// Rounding may raise those two bounds, and must not reject what would have made it.
	cutoff *= 1 + core.Tolerance
	if !m.prepare(a, cutoff) {
		return core.Infinite
	}
	idleTimeLeft := cutoff*float64(m.processors) - a.area

	// free[first:end] has all processors, in order of the time at which they come free.
	free, finish := m.free, m.finish
	free[0] = freeFrom{time: 0, count: m.processors}
	first, end := 0, 1

	for _, key := range m.keys {
		task := m.taskOf(key)
		count := a.count[task]

		// Take its processors from the front.
		missing := count
		sumOfFreeTimes := 0.0
		for ; free[first].count < missing; first++ {
			missing -= free[first].count
			sumOfFreeTimes += float64(free[first].count) * free[first].time
		}
		start := free[first].time
		sumOfFreeTimes += float64(missing) * start
		free[first].count -= missing
		if free[first].count == 0 {
			first++
		}

		// They stand idle until the last of them is free and the inputs are there.
		if ready := m.preds.latest(task, finish); ready > start {
			start = ready
		}
		idleTimeLeft -= float64(count)*start - sumOfFreeTimes
		if idleTimeLeft < 0 || start+m.level[task] > cutoff {
			return core.Infinite
		}

		// Give them back, at the place of the task's finish.
		done := start + a.time[task]
		at := end
		for ; at > first && free[at-1].time > done; at-- {
			free[at] = free[at-1]
		}
		free[at] = freeFrom{time: done, count: count}
		end++
		finish[task] = done
	}
	return free[end-1].time
}
