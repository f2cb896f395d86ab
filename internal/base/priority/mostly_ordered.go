package priority

// MostlyOrdered is a Queue for items that mostly come in their order, as in a line that is served first come, first served.
// Those take constant time, and only the others go through a heap.
type MostlyOrdered[T any] struct {
	inOrder []T
	served  int // how many of inOrder are gone
	others  Queue[T]
}

// NewMostlyOrdered returns an empty queue.
func NewMostlyOrdered[T any](compare func(a, b T) int) *MostlyOrdered[T] {
	return &MostlyOrdered[T]{others: Queue[T]{compare: compare}}
}

// Len returns the number of items.
func (q *MostlyOrdered[T]) Len() int { return len(q.inOrder) - q.served + q.others.Len() }

// Add adds an item.
func (q *MostlyOrdered[T]) Add(item T) {
	if 2*q.served >= len(q.inOrder) { // Half is gone, so the room is used again.
		q.inOrder = q.inOrder[:copy(q.inOrder, q.inOrder[q.served:])]
		q.served = 0
	}
	if last := len(q.inOrder) - 1; last >= 0 && q.others.compare(item, q.inOrder[last]) < 0 {
		q.others.Add(item)
	} else {
		q.inOrder = append(q.inOrder, item)
	}
}

func (q *MostlyOrdered[T]) isFirstInHeap() bool {
	return q.others.Len() > 0 && (q.served == len(q.inOrder) || q.others.compare(q.others.First(), q.inOrder[q.served]) < 0)
}

// First returns the first item. The queue must not be empty.
func (q *MostlyOrdered[T]) First() T {
	if q.isFirstInHeap() {
		return q.others.First()
	}
	return q.inOrder[q.served]
}

// Next removes and returns the first item. The queue must not be empty.
func (q *MostlyOrdered[T]) Next() T {
	if q.isFirstInHeap() {
		return q.others.Next()
	}
	q.served++
	return q.inOrder[q.served-1]
}

// Clear removes all items.
func (q *MostlyOrdered[T]) Clear() {
	q.served = len(q.inOrder)
	q.others.items = q.others.items[:0]
}
