package bench

import (
	"math"

	"gonum.org/v1/gonum/stat"
)

// MeanAndMargin returns a sample's mean, and half the width of its 95% interval by the normal approximation.
func MeanAndMargin(sample []float64) (mean, margin float64) {
	const normalQuantile = 1.96
	if len(sample) > 1 {
		margin = normalQuantile * stat.StdDev(sample, nil) / math.Sqrt(float64(len(sample)))
	}
	return stat.Mean(sample, nil), margin
}
