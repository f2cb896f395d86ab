package optimize_test

import (
	"math"
	"testing"

	"pgregory.net/rapid"

	"github.com/pathtune/pathtune/internal/bench/synth"
	"github.com/pathtune/pathtune/internal/graph"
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

// The run has several sections. The oracle is a sweep of all of it, at corners and between them.
func TestTheCurvesOfSectionsAddUp(t *testing.T) {
	g, err := synth.MPI{Ranks: 8, Roles: 2, Steps: 2000, Functions: 6, Barrier: 40, Jitter: 0.2, Seed: 1}.Graph()
	if err != nil || len(graph.Of(g).Sections()) < 3 {
		t.Fatalf("there are too few sections, or %v", err)
	}
	model := modelOf(g, taskgraph.ByFunction)
	tolerance := 1e-9 * g.Makespan()
	shares := make([]float64, model.Types().Len())
	k := model.Types().CriticalPath().Times[0].Type

	exact := optimize.GainCurve(t.Context(), model, k)
	coarse := optimize.GainCurve(endedContext(), model, k)
	if exact.MaxError > 0 || len(exact.Points) < 20 || !coarse.IsCutShort {
		t.Fatalf("got %d points within %v, and without time %+v", len(exact.Points), exact.MaxError, coarse)
	}
	for _, curve := range []optimize.Curve{exact, coarse} {
		for i, right := range curve.Points[1:] {
			left := curve.Points[i]
			for _, part := range []float64{0.5, 1} {
				shares[k] = left.Improvement + part*(right.Improvement-left.Improvement)
				above := left.Predicted + part*(right.Predicted-left.Predicted) - model.Makespan(shares)
				if above < -tolerance || above > curve.MaxError+tolerance {
					t.Fatalf("at %v the curve is %v above the makespan", shares[k], above)
				}
			}
		}
	}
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
