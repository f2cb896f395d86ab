package numeric_test

import (
	"math"
	"slices"
	"testing"

	"github.com/pathtune/pathtune/internal/base/numeric"
)

func TestARatioOfNothingIsZero(t *testing.T) {
	if got := []float64{numeric.Ratio(1, 4), numeric.Ratio(1, 0)}; !slices.Equal(got, []float64{0.25, 0}) {
		t.Errorf("got %v, want 0.25 and 0", got)
	}
}

func TestSharesLieFromZeroToOne(t *testing.T) {
	for value, want := range map[float64]bool{0: true, 1: true, -0.1: false, 1.1: false, math.NaN(): false} {
		if got := numeric.IsShare(value); got != want {
			t.Errorf("%v: got %v, want %v", value, got, want)
		}
	}
}

func TestMeanAddsInOrder(t *testing.T) {
	// The first 1 is lost beside 1e17, and the second is not.
	if got := numeric.Mean([]float64{1e17, 1, -1e17, 1}); got != 0.25 {
		t.Errorf("got %v, want 0.25", got)
	}
}

func TestLargestKeepsTheOrderOfTiesAndOnlyPositiveValues(t *testing.T) {
	values := []float64{2, 0, 5, -1, 2}
	for count, want := range map[int][]int{2: {2, 0}, 9: {2, 0, 4}} {
		if got := numeric.Largest(len(values), count, func(i int) float64 { return values[i] }); !slices.Equal(got, want) {
			t.Errorf("%d: got %v, want %v", count, got, want)
		}
	}
}
