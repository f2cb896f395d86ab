package sample_test

import (
	"math"
	"testing"

	"github.com/pathtune/pathtune/internal/base/sample"
)

func TestMeanAndMarginByHand(t *testing.T) {
	// The squared deviations add up to 12, so the standard deviation is 2, and that of the mean is 1.
	mean, margin := sample.MeanAndMargin([]float64{1, 1, 1, 5})
	if mean != 2 || math.Abs(margin-1.96) > 1e-12 {
		t.Errorf("got %v ± %v, want 2 ± 1.96", mean, margin)
	}

	mean, margin = sample.MeanAndMargin([]float64{7})
	if mean != 7 || margin != 0 {
		t.Errorf("got %v ± %v for one value, want 7 ± 0", mean, margin)
	}
}
