package verify

import (
	"math"

	"gonum.org/v1/gonum/stat"
	"gonum.org/v1/gonum/stat/distuv"

	"github.com/pathtune/pathtune/internal/base/numeric"
)

// confidence is the customary level of an interval, which reports and documents state as 95%.
const confidence = 0.95

// marginOfDifference returns half the width of the confidence interval of mean(a) - mean(b), by Welch's t.
// A single value shows no spread, so it is taken to vary as the other side does. Two single values have no interval.
func marginOfDifference(a, b []float64) (margin float64, isKnown bool) {
	if len(a) < len(b) {
		a, b = b, a
	}
	if len(a) < 2 {
		return 0, false
	}

	countA := float64(len(a))
	countB := float64(len(b))
	varianceOfMeanA := stat.Variance(a, nil) / countA
	varianceOfMeanB := stat.Variance(a, nil)
	freedom := countA - 1
	if len(b) > 1 {
		varianceOfMeanB = stat.Variance(b, nil) / countB
		weightA := numeric.Ratio(varianceOfMeanA, varianceOfMeanA+varianceOfMeanB)
		weightB := 1 - weightA
		freedom = 1 / (weightA*weightA/(countA-1) + weightB*weightB/(countB-1)) // Welch and Satterthwaite
	}

	t := distuv.StudentsT{Sigma: 1, Nu: freedom}.Quantile((1 + confidence) / 2)
	return t * math.Sqrt(varianceOfMeanA+varianceOfMeanB), true
}

// relativeMargin returns marginOfDifference as a share of the mean before, or nil if there is none.
func relativeMargin(before, after []float64) *float64 {
	margin, isKnown := marginOfDifference(before, after)
	if !isKnown {
		return nil
	}
	return new(numeric.Ratio(margin, stat.Mean(before, nil)))
}
