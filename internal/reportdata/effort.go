package reportdata

import (
	"slices"

	"github.com/pathtune/pathtune/advisor"
)

// EffortPayoff is the gist of a curve of effort that gains something.
type EffortPayoff struct {
	// Main has the few corners that give the curve its shape, the Stop among them.
	Main []advisor.EffortCorner
	// Stop is the corner beyond which further effort gains under a fifth of what that so far has on average.
	// The first effort is no yardstick here: among many tasks, there is always one that is a bargain.
	Stop advisor.EffortCorner
}

// EffortPayoffOf needs two corners or more.
func EffortPayoffOf(gains *advisor.GainByEffort) EffortPayoff {
	corners := gains.Corners
	stop := 1
	for ; stop < len(corners)-1; stop++ {
		if SavingPerEffort(corners[stop], corners[stop+1]) < worthwhileRate*SavingPerEffort(corners[0], corners[stop]) {
			break
		}
	}

	// The shape is the same whatever is along the axis.
	shape := advisor.Curve{Makespan: gains.Makespan}
	for _, corner := range corners {
		shape.Points = append(shape.Points, advisor.CurvePoint{Improvement: corner.Effort, Predicted: corner.Predicted})
	}
	payoff := EffortPayoff{Stop: corners[stop]}
	for _, point := range MainPoints(&shape) {
		payoff.Main = append(payoff.Main, advisor.EffortCorner{Effort: point.Improvement, Predicted: point.Predicted})
	}

	place := slices.IndexFunc(payoff.Main, func(corner advisor.EffortCorner) bool { return corner.Effort >= payoff.Stop.Effort })
	payoff.Main = slices.Compact(slices.Insert(payoff.Main, place, payoff.Stop))
	return payoff
}

// SavingPerEffort returns the time that each unit of effort saves from one corner to a later one.
func SavingPerEffort(from, to advisor.EffortCorner) float64 {
	return (from.Predicted - to.Predicted) / (to.Effort - from.Effort)
}
