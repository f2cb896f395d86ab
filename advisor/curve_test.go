package advisor_test

import (
	"context"
	"fmt"
	"math"
	"testing"

	"github.com/pathtune/pathtune/advisor"
	"github.com/pathtune/pathtune/taskgraph"
)

func TestCurvesAreExactAndHaveOnlyCorners(t *testing.T) {
	ended, cancel := context.WithCancel(t.Context())
	cancel()
	for seed := range uint64(200) {
		c, run, _ := randomRun(t, seed)
		k := int(seed % functions)
		for _, ctx := range []context.Context{t.Context(), ended} {
			curve, err := advisor.GainCurve(ctx, run, taskgraph.ByFunction, fmt.Sprint("f", k))
			if err != nil || ctx != ended && curve.MaxError > 0 {
				t.Fatal(curve, err)
			}
			x, lastSlope := make([]float64, functions), math.Inf(-1)
			for i, right := range curve.Points[1:] {
				left := curve.Points[i]
				slope := (right.Predicted - left.Predicted) / (right.Improvement - left.Improvement)
				for _, part := range []float64{0, 0.3, 0.5, 1} {
					x[k] = left.Improvement + part*(right.Improvement-left.Improvement)
					if above := left.Predicted + slope*(x[k]-left.Improvement) - c.Makespan(x); above < -1e-7 || above > curve.MaxError+1e-7 || slope < lastSlope+1e-9 {
						t.Fatalf("seed %d: at %v the makespan is %v, and the curve %+v", seed, x[k], c.Makespan(x), curve.Points)
					}
				}
				lastSlope = slope
			}
		}
	}
}

func TestLadderAgreesWithBruteForce(t *testing.T) {
	for seed := range uint64(100) {
		c, run, limits := randomRun(t, seed)
		ladder, err := advisor.GainLadder(t.Context(), run, advisor.Options{})
		if err != nil {
			t.Fatal(err)
		}
		for i, rung := range ladder.Rungs {
			if types, want := bruteForce(c, limits, i+1); math.Abs(rung.Predicted-want) > 1e-9 || len(rung.Types) != len(types) {
				t.Fatalf("seed %d, top %d: got %+v, want %v with %v", seed, i+1, rung, want, types)
			}
		}
		if types, _ := bruteForce(c, limits, 0); len(ladder.Rungs) != len(types) {
			t.Fatalf("seed %d: got %d rungs, want %d", seed, len(ladder.Rungs), len(types))
		}
	}
}
