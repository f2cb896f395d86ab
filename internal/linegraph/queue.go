package linegraph

import (
	"cmp"

	"github.com/pathtune/pathtune/internal/base/priority"
)

// visit is a node that a shortest-path search has reached.
type visit struct {
	distance float64
	node     int32
	origin   int32 // where the search began, if several run at once
	serial   int   // set by add
}

// queue gives the nearest visit, and of equally near ones the newest, so that a search goes deep before it goes wide.
type queue struct {
	*priority.Queue[visit]
	added int
}

func newQueue() *queue {
	nearestThenNewest := func(a, b visit) int {
		return cmp.Or(cmp.Compare(a.distance, b.distance), b.serial-a.serial)
	}
	return &queue{Queue: priority.NewQueue(nearestThenNewest)}
}

func (q *queue) add(v visit) {
	v.serial = q.added
	q.added++
	q.Add(v)
}
