package linegraph

import "container/heap"

// visit is a place that a search has reached at some distance.
type visit struct {
	distance float64
	node     int32
	origin   int32
	order    int
}

// queue gives the nearest visit, and of equally near ones the newest, so that a search goes deep before it goes wide.
type queue struct {
	visits []visit
	added  int
}

func (q *queue) add(v visit) {
	v.order = q.added
	q.added++
	heap.Push(q, v)
}

func (q *queue) next() visit { return heap.Pop(q).(visit) }

func (q *queue) Len() int      { return len(q.visits) }
func (q *queue) Swap(i, j int) { q.visits[i], q.visits[j] = q.visits[j], q.visits[i] }
func (q *queue) Push(v any)    { q.visits = append(q.visits, v.(visit)) }

func (q *queue) Pop() any {
	last := q.visits[len(q.visits)-1]
	q.visits = q.visits[:len(q.visits)-1]
	return last
}

func (q *queue) Less(i, j int) bool {
	a, b := &q.visits[i], &q.visits[j]
	return a.distance < b.distance || a.distance == b.distance && a.order > b.order
}
