package mold

// The order of a mapping is by falling bottom level. A task's level is no lower than any of its successors', and ties go to
// the lower number, so no task comes before one that it depends on.
//
// Each mapping sorts anew, so that must be quick. A task and its level are packed into one integer key. The keys are dealt
// into buckets by level, after which few are out of order, and an insertion sort finishes the job.

import (
	"math"
	"slices"

	"github.com/pathtune/pathtune/internal/base/meter"
)

// maxBucketForInsertion is the fullest bucket that an insertion sort is trusted with, since that takes quadratic time.
// It is a judgement, and changes no result.
const maxBucketForInsertion = 24

// keyOf gives the level's last bits to the task, and inverts the rest so that the highest level comes first.
func (m *mapper) keyOf(task int, level float64) uint64 {
	return ^math.Float64bits(level)&^m.taskMask | uint64(task)
}

func (m *mapper) taskOf(key uint64) int { return int(key & m.taskMask) }

// order returns the tasks in the order of the latest mapping.
func (m *mapper) order() []int {
	order := make([]int, m.tasks)
	for i, key := range m.keys {
		order[i] = m.taskOf(key)
	}
	return order
}

// prepare works out the levels and the order. It gives up if the area or a path shows that the cutoff is out of reach.
func (m *mapper) prepare(a *allocation, cutoff float64) bool {
	if a.area > cutoff*float64(m.processors) {
		return false
	}

	meter.Add(m.tasks)
	level := m.level
	longest := 0.0
	for task := m.tasks - 1; task >= 0; task-- {
		level[task] = a.time[task] + m.succs.latest(task, level)
		if level[task] > longest {
			longest = level[task]
			if longest > cutoff {
				return false
			}
		}
	}

	if fullest := m.dealIntoBuckets(longest); fullest > maxBucketForInsertion {
		slices.Sort(m.keys)
	} else {
		insertionSort(m.keys)
	}
	return true
}

// dealIntoBuckets is a counting sort of the keys by their rounded levels. It returns the size of the fullest bucket.
func (m *mapper) dealIntoBuckets(longest float64) (fullest int32) {
	keys, next := m.keys, m.buckets
	last := int32(len(next) - 2)
	scale := min(float64(last)/longest, math.MaxFloat64)
	bucketOf := func(level float64) int32 { return last - min(int32(level*scale), last) }

	// Each bucket is counted one place up, so that the running sum says where it begins.
	clear(next)
	for _, level := range m.level {
		size := &next[bucketOf(level)+1]
		*size++
		fullest = max(fullest, *size)
	}
	for i := 1; i < len(next); i++ {
		next[i] += next[i-1]
	}

	for task, level := range m.level {
		at := &next[bucketOf(level)]
		keys[*at] = m.keyOf(task, level)
		*at++
	}
	return fullest
}

func insertionSort(keys []uint64) {
	for i := 1; i < len(keys); i++ {
		key := keys[i]
		at := i
		for ; at > 0 && keys[at-1] > key; at-- {
			keys[at] = keys[at-1]
		}
		keys[at] = key
	}
}
