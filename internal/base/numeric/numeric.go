// Package numeric has the small sums and comparisons that the analyses share.
// Each works in a fixed order, so that its last digit is the same on every machine.
package numeric

import (
	"cmp"
	"slices"
)

// TimeTolerance is the share of the makespan below which two times count as equal.
// Adding up ten million task times in another order moves their sum by less.
const TimeTolerance = 1e-9

// TieTolerance is the share of the makespan within which paths of the unchanged run are equally long. It allows only for
// rounding, since a long trace has many paths within nanoseconds of the longest.
const TieTolerance = 1e-12

// Ratio returns part / whole, or 0 if the whole is 0.
func Ratio(part, whole float64) float64 {
	if whole == 0 {
		return 0
	}
	return part / whole
}

// IsShare reports whether a value lies from 0 to 1. NaN does not.
func IsShare(value float64) bool { return value >= 0 && value <= 1 }

// Mean adds in order, which gonum's does not.
func Mean(values []float64) float64 {
	sum := 0.0
	for _, value := range values {
		sum += value
	}
	return sum / float64(len(values))
}

// UpperMedian takes the upper of two middle values. It is 0 for no values, and leaves their order as it is.
func UpperMedian[T int64 | float64](values []T) T {
	if len(values) == 0 {
		return 0
	}
	sorted := slices.Clone(values)
	slices.Sort(sorted)
	return sorted[len(sorted)/2]
}

// Largest returns up to count of the indices below size whose values are above 0, the largest first.
// Equal values keep their order.
func Largest(size, count int, value func(index int) float64) []int {
	var indices []int
	for i := range size {
		if value(i) > 0 {
			indices = append(indices, i)
		}
	}
	slices.SortStableFunc(indices, func(i, j int) int { return cmp.Compare(value(j), value(i)) })
	return indices[:min(count, len(indices))]
}
