package mpi

import (
	"slices"

	"github.com/pathtune/pathtune/internal/graph"
)

const (
	pageBits = 13
	pageSize = 1 << pageBits
)

// paged is a list that grows without copying, so that its peak memory is its size.
type paged[T any] struct {
	pages [][]T
	open  []T // the page of the last value
	size  uint32
	room  uint32 // the size at which that page is full
}

// push returns a new last value, which may hold an old one.
func (p *paged[T]) push() *T {
	if p.size == p.room {
		p.grow()
	}
	p.size++
	return &p.open[(p.size-1)%pageSize]
}

// grow lets the first page grow by itself, since most lists of a trace with many ranks stay short.
func (p *paged[T]) grow() {
	page := int(p.size >> pageBits)
	switch {
	case p.pages == nil:
		p.pages = [][]T{make([]T, 4)}
	case page == len(p.pages):
		p.pages = append(p.pages, graph.Large[T](pageSize))
	case int(p.size) == len(p.pages[0]) && page == 0:
		p.pages[0] = append(make([]T, 0, 2*p.size), p.pages[0]...)[:2*p.size]
	}
	p.open, p.room = p.pages[page], uint32(page*pageSize+len(p.pages[page]))
}

// truncate keeps the pages.
func (p *paged[T]) truncate(size uint32) { p.size, p.room = size, size }

func (p *paged[T]) at(i uint32) *T { return &p.pages[i>>pageBits][i&(pageSize-1)] }
func (p *paged[T]) last() *T       { return p.at(p.size - 1) }

func (p *paged[T]) addAll(other *paged[T]) {
	for i := range other.size {
		*p.push() = *other.at(i)
	}
}

func (p *paged[T]) sort(compare func(a, b T) int) {
	all := slices.Concat(p.pages...)[:p.size]
	slices.SortStableFunc(all, compare)
	for i, value := range all {
		*p.at(uint32(i)) = value
	}
}
