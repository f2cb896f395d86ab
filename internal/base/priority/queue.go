// Package priority has a typed priority queue.
package priority

// Queue gives its items in the order of a comparison. Items that compare equal come in no particular order.
// It is a binary heap of its own, since container/heap's calls through an interface doubled the time of dispatching.
type Queue[T any] struct {
	items   []T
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

// raise fills a hole with the item, or with those above that come after it.
func (q *Queue[T]) raise(hole int, item T) {
	for parent := (hole - 1) / 2; hole > 0 && q.compare(item, q.items[parent]) < 0; parent = (hole - 1) / 2 {
		q.items[hole], hole = q.items[parent], parent
	}
	q.items[hole] = item
}

// First returns the first item. The queue must not be empty.
func (q *Queue[T]) First() T { return q.items[0] }

// Next removes and returns the first item. The queue must not be empty.
func (q *Queue[T]) Next() T {
	items, last, hole := q.items, len(q.items)-1, 0
	first := items[0]
	// The last item mostly belongs at the bottom, so the hole goes all the way down before that is compared.
	for child := 1; child < last; child = 2*hole + 1 {
		if child+1 < last && q.compare(items[child+1], items[child]) < 0 {
			child++
		}
		items[hole], hole = items[child], child
	}
	q.raise(hole, items[last])
	q.items = items[:last]
	return first
}
