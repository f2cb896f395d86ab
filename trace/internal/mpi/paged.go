package mpi

import "slices"

const (
	pageBits = 12
	pageSize = 1 << pageBits
)

// paged is a list that grows without copying, so that its peak memory is its size. Setting size to 0 keeps its pages.
type paged[T any] struct {
	pages [][]T
	size  uint32
}

func (p *paged[T]) add(value T) {
	page := int(p.size >> pageBits)
	if page == len(p.pages) {
		// The first page grows by itself, since most lists of a trace with many ranks stay short.
		p.pages = append(p.pages, make([]T, 0, min(page, 1)*pageSize))
	}
	p.pages[page] = append(p.pages[page][:p.size&(pageSize-1)], value)
	p.size++
}

func (p *paged[T]) at(i uint32) *T { return &p.pages[i>>pageBits][i&(pageSize-1)] }
func (p *paged[T]) last() *T       { return p.at(p.size - 1) }

func (p *paged[T]) addAll(other *paged[T]) {
	for i := range other.size {
		p.add(*other.at(i))
	}
}

func (p *paged[T]) sort(compare func(a, b T) int) {
	all := slices.Concat(p.pages...)[:p.size]
	slices.SortStableFunc(all, compare)
	for i, value := range all {
		*p.at(uint32(i)) = value
	}
}
