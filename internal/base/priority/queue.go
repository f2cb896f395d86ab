// Package priority has a typed priority queue.
// It is a binary heap of its own, since container/heap's calls through an interface doubled the time of a simulation.
package priority

import "slices"

// Queue gives its items in the order of a comparison. Items that compare equal come in no particular order.
type Queue[T any] struct {
	items   []T // The children of item i are 2i+1 and 2i+2, and neither comes before it.
	compare func(a, b T) int
}

// NewQueue returns an empty queue.
func NewQueue[T any](compare func(a, b T) int) *Queue[T] { return &Queue[T]{compare: compare} }

// Len returns the number of items.
func (q *Queue[T]) Len() int { return len(q.items) }

// Add adds an item.
func (q *Queue[T]) Add(item T) {
	q.items = append(q.items, item)
	q.raise(len(q.items)-1, item)
}

// raise puts an item into an empty place of the heap. Ancestors that come after the item move down to make room.
func (q *Queue[T]) raise(hole int, item T) {
	for hole > 0 {
		parent := (hole - 1) / 2
		if q.compare(item, q.items[parent]) >= 0 {
			break
		}
		q.items[hole] = q.items[parent]
		hole = parent
	}
	q.items[hole] = item
}

// DeleteFunc removes the items for which a function is true.
func (q *Queue[T]) DeleteFunc(isUnwanted func(T) bool) {
	q.items = slices.DeleteFunc(q.items, isUnwanted)
	slices.SortFunc(q.items, q.compare) // A sorted list is a heap.
}

// First returns the first item. The queue must not be empty.
func (q *Queue[T]) First() T { return q.items[0] }

// Next removes and returns the first item. The queue must not be empty.
func (q *Queue[T]) Next() T {
	items := q.items
	first := items[0]
	last := len(items) - 1

	// The last item has to fill the hole, and mostly belongs at the bottom. So the hole goes all the way down first,
	// which takes one comparison a level and not two.
	hole := 0
	for child := 1; child < last; child = 2*hole + 1 {
		if child+1 < last && q.compare(items[child+1], items[child]) < 0 {
			child++
		}
		items[hole] = items[child]
		hole = child
	}

	q.raise(hole, items[last])
	q.items = items[:last]
	return first
}
