package diagnose

import (
	"github.com/pathtune/pathtune/internal/optimize"
	"github.com/pathtune/pathtune/internal/replay"
	"github.com/pathtune/pathtune/trace"
)

// MostGainsAlone is for how many changes of a list the gain of each alone is worked out. Each costs a replay,
// and a plan by task can have a million changes.
const MostGainsAlone = 50

// Prediction is a run's length before and after a change.
type Prediction struct {
	Makespan   float64
	Predicted  float64
	KeepsOrder bool
	// After is the critical path of the changed run.
	After Breakdown
	// Doubts warns if the gain hangs on the luck of one order.
	Doubts []trace.Warning
}

// Predict replays a run, whose unchanged length is given, under some changes. The predictor must be one of the model.
func Predict(model replay.Model, predictor optimize.Predictor, makespan float64, changes optimize.Changes) Prediction {
	prediction := Prediction{Makespan: makespan, KeepsOrder: model.Traits().KeepsOrder}
	for _, doubt := range model.Doubts(changes.Shares(model.Types())) {
		prediction.Doubts = append(prediction.Doubts, doubt)
	}

	outcome := predictor.Outcome(changes)
	prediction.Predicted = outcome.Makespan
	prediction.After = BreakDown(outcome.Types, outcome.Path, changes)
	return prediction
}
