package priority

import (
	"cmp"
	"slices"
	"testing"

	"pgregory.net/rapid"

	"github.com/pathtune/pathtune/internal/testenv"
)

type intQueue interface {
	Add(item int)
	First() int
	Next() int
	Len() int
}

func TestAgainstASortedList(t *testing.T) {
	testenv.Check(t, 400, func(t *rapid.T) {
		var queue intQueue = NewQueue(cmp.Compare[int])
		if rapid.Bool().Draw(t, "mostly ordered") {
			used := NewMostlyOrdered(cmp.Compare[int])
			used.Add(2)
			used.Add(1)
			used.Clear()
			queue = used
		}
		var sorted []int
		for range rapid.IntRange(1, 20).Draw(t, "rounds") {
			for _, item := range rapid.SliceOf(rapid.IntRange(0, 50)).Draw(t, "added") {
				queue.Add(item)
				sorted = append(sorted, item)
			}
			slices.Sort(sorted)

			for range rapid.IntRange(0, len(sorted)).Draw(t, "removed") {
				first := queue.First()
				next := queue.Next()
				if first != sorted[0] || next != sorted[0] || queue.Len() != len(sorted)-1 {
					t.Fatalf("got %d and %d of %v, leaving %d", first, next, sorted, queue.Len())
				}
				sorted = sorted[1:]
			}
		}
	})
}
