package graph

import "unsafe"

// Large returns a slice that is about to be filled, of values without pointers. Touching fresh pages one by one is the largest
// single cost of reading a trace, so the system is asked for all at once.
func Large[T any](length int) []T {
	const worthIt = 64 << 10
	values := make([]T, length)
	if size := length * int(unsafe.Sizeof(*new(T))); size >= worthIt {
		populate(unsafe.Slice((*byte)(unsafe.Pointer(&values[0])), size))
	}
	return values
}
