// Package sample sums up repeated measurements.
// It gives their mean with a confidence interval by the normal approximation, which suits samples of some dozens or more.
package sample

import (
	"math"

	"gonum.org/v1/gonum/stat"
)

// normalQuantile is how many standard deviations on each side of its mean hold 95% of a normal distribution.
const normalQuantile = 1.96

// MeanAndMargin returns the mean of the values, and half the width of its 95% interval. A single value has no margin.
func MeanAndMargin(values []float64) (mean, margin float64) {
	if len(values) > 1 {
		margin = normalQuantile * stat.StdDev(values, nil) / math.Sqrt(float64(len(values)))
	}
	return stat.Mean(values, nil), margin
}
