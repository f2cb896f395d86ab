package reportdata

import (
	"cmp"
	"slices"

	"github.com/pathtune/pathtune/taskgraph"
)

// codeTypes returns the types that can be tuned, in order of their numbers.
func codeTypes(types *taskgraph.Types) []int {
	var code []int
	for k := range types.Len() {
		if types.Function(k).Kind == taskgraph.Code {
			code = append(code, k)
		}
	}
	return code
}

// CodeByTime returns those types, the one with most time first.
func CodeByTime(types *taskgraph.Types) []int { return largestFirst(codeTypes(types), types.Total) }

// largestFirst sorts a copy of some types. Those of the same time keep their order.
func largestFirst(types []int, timeOf func(k int) float64) []int {
	return slices.SortedStableFunc(slices.Values(types), func(a, b int) int { return cmp.Compare(timeOf(b), timeOf(a)) })
}
