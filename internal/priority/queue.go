// Package priority has a typed priority queue.
package priority

import "container/heap"

// Queue gives its items in the order of a comparison. Items that compare equal come in no particular order.
type Queue[T any] struct{ items items[T] }

// NewQueue returns an empty queue.
func NewQueue[T any](compare func(a, b T) int) *Queue[T] {
	return &Queue[T]{items[T]{compare: compare}}
}

// Len returns the number of items.
func (q *Queue[T]) Len() int { return q.items.Len() }

// Add adds an item.
func (q *Queue[T]) Add(item T) {
	q.items.list = append(q.items.list, item) // heap.Push would allocate, to box the item
	heap.Fix(&q.items, q.Len()-1)
}

// First returns the first item. The queue must not be empty.
func (q *Queue[T]) First() T { return q.items.list[0] }

// Next removes and returns the first item. The queue must not be empty.
func (q *Queue[T]) Next() T {
	first := q.First()
	heap.Pop(&q.items)
	return first
}

// items is what container/heap works on.
type items[T any] struct {
	list    []T
	compare func(a, b T) int
}

func (h *items[T]) Len() int           { return len(h.list) }
func (h *items[T]) Less(i, j int) bool { return h.compare(h.list[i], h.list[j]) < 0 }
func (h *items[T]) Swap(i, j int)      { h.list[i], h.list[j] = h.list[j], h.list[i] }
func (h *items[T]) Push(item any)      { h.list = append(h.list, item.(T)) }

func (h *items[T]) Pop() any {
	h.list = h.list[:len(h.list)-1]
	return nil
}
