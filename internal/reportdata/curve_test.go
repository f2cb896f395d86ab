package reportdata

import (
	"testing"

	"github.com/pathtune/pathtune/advisor"
)

func TestWhereACurveStopsPaying(t *testing.T) {
	// The makespans are those at 0, 25, 50, 75 and 100%.
	for want, makespans := range map[float64][]float64{
		0:    {100, 100, 101, 100, 100},
		0.25: {100, 80, 78, 76, 74},
		0.5:  {100, 90, 80, 80, 80},
		0.75: {100, 90, 90, 70, 70}, // under an engine, a pause is no end
		1:    {100, 90, 85, 80, 75},
	} {
		var points []advisor.CurvePoint
		for i, makespan := range makespans {
			points = append(points, advisor.CurvePoint{Improvement: float64(i) / 4, Predicted: makespan})
		}
		if got := PayoffOf(100, points).Share; got != want {
			t.Errorf("%v stops paying at %v, want %v", makespans, got, want)
		}
	}
}
