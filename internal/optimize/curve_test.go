package optimize_test

import (
	"math"
	"testing"

	"pgregory.net/rapid"

	"github.com/pathtune/pathtune/internal/optimize"
	"github.com/pathtune/pathtune/internal/testenv"
	"github.com/pathtune/pathtune/internal/testgraph"
	"github.com/pathtune/pathtune/taskgraph"
)

func TestCurvesAreExactAndHaveOnlyCorners(t *testing.T) {
	testenv.Check(t, 200, func(t *rapid.T) {
		c := cases.Draw(t, "graph")
		k := rapid.IntRange(0, len(limits)-1).Draw(t, "type")
		model := modelOf(c.Compile(t), taskgraph.ByFunction)

		exact := optimize.GainCurve(t.Context(), model, k)
		if exact.MaxError > 0 || exact.IsCutShort {
			t.Fatalf("got %+v", exact)
		}
		checkCurve(t, c, k, exact)
		checkCurve(t, c, k, optimize.GainCurve(endedContext(), model, k))
	})
}

func checkCurve(t *rapid.T, c *testgraph.Case, k int, curve optimize.Curve) {
	shares := make([]float64, len(limits))
	lastSlope := math.Inf(-1)
	for i, right := range curve.Points[1:] {
		left := curve.Points[i]
		slope := (right.Predicted - left.Predicted) / (right.Improvement - left.Improvement)
		if slope < lastSlope+1e-9 {
			t.Fatalf("%+v is no corner of %+v", left, curve.Points)
		}
		lastSlope = slope

		for _, part := range []float64{0, 0.3, 0.5, 1} {
			shares[k] = left.Improvement + part*(right.Improvement-left.Improvement)
			above := left.Predicted + slope*(shares[k]-left.Improvement) - c.Makespan(shares)
			if above < -1e-7 || above > curve.MaxError+1e-7 {
				t.Fatalf("at %v the makespan is %v, and the curve %+v", shares[k], c.Makespan(shares), curve.Points)
			}
		}
	}
}
