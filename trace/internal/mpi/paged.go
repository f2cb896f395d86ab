package mpi

import (
	"slices"

	"github.com/pathtune/pathtune/internal/flat"
)

const (
	pageBits = 13
	pageSize = 1 << pageBits
)

// paged is a list that grows without copying, so that its peak memory is its size. Setting size to 0 keeps its pages.
type paged[T any] struct {
	pages [][]T
	size  uint32
}

// push returns a new last value, which may hold an old one.
func (p *paged[T]) push() *T {
	page, i := int(p.size>>pageBits), int(p.size&(pageSize-1))
	if page == len(p.pages) || i == len(p.pages[page]) {
		p.grow(page)
	}
	p.size++
	return &p.pages[page][i]
}

// grow lets the first page grow by itself, since most lists of a trace with many ranks stay short.
func (p *paged[T]) grow(page int) {
	switch {
	case page > 0:
		p.pages = append(p.pages, flat.Large[T](pageSize))
	case p.pages == nil:
		p.pages = [][]T{make([]T, 4)}
	default:
		p.pages[0] = append(make([]T, 0, 2*len(p.pages[0])), p.pages[0]...)[:2*len(p.pages[0])]
	}
}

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
