package optimize_test

import (
	"math"
	"testing"

	"pgregory.net/rapid"

	"github.com/pathtune/pathtune/internal/optimize"
	"github.com/pathtune/pathtune/internal/testenv"
	"github.com/pathtune/pathtune/lp"
	"github.com/pathtune/pathtune/taskgraph"
)

func TestTheGainsOfSingleTasksAreThoseOfAReplayEach(t *testing.T) {
	testenv.Check(t, 60, func(t *rapid.T) {
		model := modelOf(drawLayers(t, 5, 60).build(t).model.Types().Graph(), taskgraph.ByTask)
		var changes optimize.Changes
		for k := range model.Types().Len() {
			changes = append(changes, optimize.Change{Type: k, Share: rapid.SampledFrom([]float64{0.3, 1, 0.01, 0}).Draw(t, "share")})
		}
		changes = rapid.Permutation(changes).Draw(t, "order")

		for i, got := range equalProblem(model, 1, lp.Gonum()).GainsAlone(changes) {
			want := 1 - model.Makespan(changes[i:i+1].Shares(model.Types()))/model.Makespan(nil)
			if math.Abs(got-want) > 1e-12 {
				t.Fatalf("%+v gains %v, want %v", changes[i], got, want)
			}
		}
	})
}
