package replay_test

import (
	"math"
	"path/filepath"
	"testing"

	"github.com/pathtune/pathtune/internal/testenv"
	"github.com/pathtune/pathtune/internal/warning"
)

// The measured gains compare the means of 60 runs under GCC, and of 45 under LLVM, before and after the real change.
func TestRecursiveTasksGainAsTheirMeanRunDoes(t *testing.T) {
	const documentedError = 0.06
	for program, measured := range map[string]float64{"quicksort": 0.207, "quicksort_llvm": 0.159} {
		run := read(t, filepath.Join(testenv.Data("dealt"), program+".json.gz"))
		model := modelOf(run)
		if got := model.Makespan(nil); !isClose(got, run.Graph.Makespan()) {
			t.Errorf("%s: the unchanged run takes %v, want %v", program, got, run.Graph.Makespan())
		}

		x := sharesOf(model, map[string]float64{"sort_presorted": 0.6})
		if gain := 1 - model.Makespan(x)/run.Graph.Makespan(); math.Abs(gain-measured) > documentedError {
			t.Errorf("%s: the gain is %v, want about %v", program, gain, measured)
		}
		if doubts := model.Doubts(x); !warning.Has(doubts, warning.OrderSensitive) {
			t.Errorf("%s: the doubts are %v", program, doubts)
		}
	}
}
