package reportdata

import (
	"slices"
	"testing"

	"github.com/pathtune/pathtune/advisor"
)

// evenPoints spreads makespans evenly from a share of 0 to 1.
func evenPoints(makespans ...float64) []advisor.CurvePoint {
	var points []advisor.CurvePoint
	for i, makespan := range makespans {
		points = append(points, advisor.CurvePoint{Improvement: float64(i) / float64(len(makespans)-1), Predicted: makespan})
	}
	return points
}

func TestWhereACurveStopsPaying(t *testing.T) {
	for _, c := range []struct {
		makespans []float64
		share     float64
		kind      PayoffKind
	}{
		{[]float64{100, 100, 101, 100, 100}, 0, NeverPays},
		{[]float64{100, 80, 78, 76, 74}, 0.25, PaysMuchLess}, // 20 of 26
		{[]float64{100, 90, 80, 80, 80}, 0.5, StopsPaying},
		{[]float64{100, 90, 90, 70, 70}, 0.75, StopsPaying}, // where the order changes, a pause is no end
		{[]float64{100, 90, 85, 80, 75}, 1, PaysToTheEnd},
	} {
		if got := PayoffOf(100, evenPoints(c.makespans...)); got.Share != c.share || got.Kind != c.kind {
			t.Errorf("%v: got %+v, want kind %d at %v", c.makespans, got, c.kind, c.share)
		}
	}
}

func TestMainPointsKeepTheSharpCorner(t *testing.T) {
	// This falls by 10 a step to the fifth point, and is flat after it, but for corners of a thousandth.
	points := evenPoints(100, 89.999, 79.999, 69.999, 60, 59.998, 59.997, 59.9965, 59.9964)
	want := []advisor.CurvePoint{points[0], points[4], points[8]}
	if got := MainPoints(&advisor.Curve{Makespan: 100, Points: points}); !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}

	few := evenPoints(100, 89.999, 80)
	if got := MainPoints(&advisor.Curve{Makespan: 100, Points: few}); !slices.Equal(got, few) {
		t.Errorf("where all fit, got %v", got)
	}
}
