package workflow

import (
	"cmp"
	"slices"
)

// instant is when something happened to a task.
type instant struct {
	time float64
	task int
	// turn orders the instants of one time. An end that follows some work comes first.
	// The others go by task, so that two tasks without length cannot wait for each other.
	turn int
}

func readyAt(time float64, task int) instant { return instant{time: time, task: task, turn: task} }

func endOf(task int, start, end float64) instant {
	if end > start {
		return instant{time: end, task: task, turn: -1}
	}
	return readyAt(end, task)
}

func byTime(a, b instant) int {
	return cmp.Or(cmp.Compare(a.time, b.time), a.turn-b.turn, a.task-b.task)
}

// linkToThoseEnded makes each task that became ready wait for all of the given ones that had ended by then.
// It sorts the ends. No task may be ready later than it ends.
func (r *record) linkToThoseEnded(ends, ready []instant) {
	slices.SortFunc(ends, byTime)
	producers := make([]int, len(ends))
	for i, end := range ends {
		producers[i] = end.task
	}
	consumers := make([]consumer, len(ready))
	for i, at := range ready {
		count, _ := slices.BinarySearchFunc(ends, at, byTime)
		consumers[i] = consumer{task: at.task, count: count}
	}
	r.linkToProducers(producers, consumers)
}
