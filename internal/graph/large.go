package graph

import "unsafe"

// leastBytesToPopulate is a judgement: a smaller slice has too few pages to be worth a system call.
const leastBytesToPopulate = 64 << 10

// Large returns a slice that is about to be filled, of values without pointers.
// Touching fresh pages one by one is the largest single cost of reading a trace, so the system is asked for all at once.
func Large[T any](length int) []T {
	values := make([]T, length)
	size := length * int(unsafe.Sizeof(values[0]))
	if size >= leastBytesToPopulate {
		populate(unsafe.Slice((*byte)(unsafe.Pointer(&values[0])), size))
	}
	return values
}
