package reportdata

import (
	"github.com/pathtune/pathtune/advisor"
	"github.com/pathtune/pathtune/internal/base/numeric"
)

const (
	// NegligibleGain is the share of a run below which a gain counts as none. It is a judgement: no re-run could show less.
	NegligibleGain = 0.005
	// visibleShare is the least share that a percentage with one decimal can show.
	visibleShare = 0.0005
)

// Gain returns the share of a makespan that is saved. It is negative for a loss.
func Gain(makespan, predicted float64) float64 {
	return advisor.Prediction{Makespan: makespan, Predicted: predicted}.Gain()
}

// IsShorter reports whether a prediction lies below a makespan by more than rounding.
func IsShorter(makespan, predicted float64) bool {
	return Gain(makespan, predicted) > numeric.TimeTolerance
}
