package symbols

import (
	"cmp"
	"slices"
	"sort"
)

// addressRanges has pairs of a first address and an end.
type addressRanges [][2]uint64

func (ranges addressRanges) contain(address uint64) bool {
	return slices.ContainsFunc(ranges, func(r [2]uint64) bool { return r[0] <= address && address < r[1] })
}

// isDiscarded reports whether DWARF's code at an address is one that the linker has left out. Linkers move that to 0 or 1.
func isDiscarded(address uint64) bool { return address <= 1 }

// rangeIndex finds what covers an address. Ranges may overlap.
type rangeIndex[T any] []indexedRange[T]

type indexedRange[T any] struct {
	start, end uint64
	reach      uint64 // the highest end of this range and those before it
	owner      *T
}

func newRangeIndex[T any](owners []*T, rangesOf func(*T) addressRanges) rangeIndex[T] {
	var index rangeIndex[T]
	for _, owner := range slices.Backward(owners) { // Of equal ranges, the first is the one that the linker has kept.
		for _, r := range rangesOf(owner) {
			index = append(index, indexedRange[T]{start: r[0], end: r[1], owner: owner})
		}
	}
	slices.SortStableFunc(index, func(a, b indexedRange[T]) int { return cmp.Compare(a.start, b.start) })

	reach := uint64(0)
	for i := range index {
		reach = max(reach, index[i].end)
		index[i].reach = reach
	}
	return index
}

// at returns nil if nothing covers the address.
func (index rangeIndex[T]) at(address uint64) *T {
	next := sort.Search(len(index), func(i int) bool { return index[i].start > address })
	for i := next - 1; i >= 0 && index[i].reach > address; i-- {
		if address < index[i].end {
			return index[i].owner
		}
	}
	return nil
}
