package paged

import (
	"slices"

	"github.com/pathtune/pathtune/internal/graph"
)

// pageLength makes a page of times 64 KiB, which is the least that graph.Large asks the system for in one call.
const pageLength = 1 << 13

const firstPageLength = 4

// List holds values without pointers. The zero value is an empty list, and a copy shares its pages.
type List[T any] struct {
	pages    [][]T
	lastPage []T // the page of the last value
	length   uint32
	fullAt   uint32 // the length at which that page is full
}

// Len returns the number of values.
func (l *List[T]) Len() uint32 { return l.length }

// At returns the place of a value, which holds until the next Push.
func (l *List[T]) At(i uint32) *T { return &l.pages[i/pageLength][i%pageLength] }

// Last returns the place of the last value.
func (l *List[T]) Last() *T { return &l.lastPage[(l.length-1)%pageLength] }

// Push adds a value and returns its place. After Truncate, that may hold an old value.
func (l *List[T]) Push() *T {
	if l.length == l.fullAt {
		l.makeRoom()
	}
	l.length++
	return l.Last()
}

func (l *List[T]) makeRoom() {
	page := int(l.length / pageLength)
	switch {
	case l.pages == nil:
		l.pages = [][]T{make([]T, firstPageLength)}
	case page == len(l.pages):
		l.pages = append(l.pages, graph.Large[T](pageLength))
	case page == 0 && int(l.length) == len(l.pages[0]):
		doubled := make([]T, 2*l.length)
		copy(doubled, l.pages[0])
		l.pages[0] = doubled
	}
	l.lastPage = l.pages[page]
	l.fullAt = uint32(page*pageLength + len(l.lastPage))
}

// Truncate shortens the list, and keeps its pages for the values to come.
func (l *List[T]) Truncate(length uint32) {
	l.length = length
	l.fullAt = length
	if length > 0 {
		l.lastPage = l.pages[(length-1)/pageLength]
	}
}

// AddAll adds the values of another list.
func (l *List[T]) AddAll(other *List[T]) {
	for i := range other.length {
		*l.Push() = *other.At(i)
	}
}

// Values returns a copy of all values.
func (l *List[T]) Values() []T { return slices.Concat(l.pages...)[:l.length] }

// Sort keeps equal values in their order.
func (l *List[T]) Sort(compare func(a, b T) int) {
	values := l.Values()
	slices.SortStableFunc(values, compare)
	for i, value := range values {
		*l.At(uint32(i)) = value
	}
}

// Keep leaves only the values at the given positions, in the order given.
func (l *List[T]) Keep(positions []uint32) {
	values := l.Values()
	l.Truncate(0)
	for _, position := range positions {
		*l.Push() = values[position]
	}
}
