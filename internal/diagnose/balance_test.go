package diagnose_test

import (
	"slices"
	"testing"

	"github.com/pathtune/pathtune/internal/diagnose"
	"github.com/pathtune/pathtune/internal/replay"
	"github.com/pathtune/pathtune/internal/testenv"
	"github.com/pathtune/pathtune/internal/testrun"
	"github.com/pathtune/pathtune/internal/transform"
	"github.com/pathtune/pathtune/trace"
)

func findingsOf(run *trace.Run) diagnose.Findings {
	return diagnose.BesideTuning(run, replay.TraitsOf(run))
}

func imbalanceOf(t *testing.T, run *trace.Run) *diagnose.Balance {
	t.Helper()
	b, err := diagnose.FindImbalance(run)
	if err != nil {
		t.Fatal(err)
	}
	return b
}

func TestBalance(t *testing.T) {
	run := testrun.Parse(t, testrun.TwoSteps)
	b := imbalanceOf(t, run)

	// The loads are 10 and 14, and with a perfect network the run takes 18.
	efficiencies := []float64{b.LoadBalance, b.Serialisation, b.Transfer}
	if !b.DataParallel || !slices.EqualFunc(efficiencies, []float64{12.0 / 14, 14.0 / 18, 18.0 / 20}, testrun.Near) {
		t.Errorf("got %+v", b)
	}
	// With "moving" even, the steps take 5+3 and 3.5+2.5.
	if len(b.Functions) != 1 || b.Functions[0].Function.Name != "moving" || !testrun.Near(b.Functions[0].Gain, 0.2) {
		t.Errorf("got %+v", b.Functions)
	}
	// p0 waits 8 for p1, and p1 waits 4 for p0.
	if b.Processors[0].Name != "p1" || b.Processors[0].Waiting != 8 || b.Processors[1].Waiting != 4 {
		t.Errorf("got %+v", b.Processors)
	}
	if beside := findingsOf(run).Balance; beside == nil || !slices.Equal(beside.Functions, b.Functions) {
		t.Errorf("beside a plan: got %+v", beside)
	}
}

func TestACoupledModelIsNotDataParallel(t *testing.T) {
	if got := findingsOf(testrun.Read(t, testenv.Data("climate"))); got.Balance != nil || got.Network != nil {
		t.Errorf("got %+v and %+v", got.Balance, got.Network)
	}
}

func TestBalanceNamesSerialFunctions(t *testing.T) {
	b := imbalanceOf(t, testrun.Read(t, testenv.Data("climate")))
	isRegridOnRank0 := func(f diagnose.UnevenFunction) bool { return f.Function.Name == "regrid" && f.Heaviest == "rank0" }
	if !slices.ContainsFunc(b.Serial, isRegridOnRank0) {
		t.Errorf("got %+v", b)
	}
}

func TestAPhaseHasItsOwnNetworkAndWaiting(t *testing.T) {
	confined := func(scope transform.Scope) *trace.Run {
		run, err := transform.Confine(testrun.Parse(t, testrun.TwoSteps), scope)
		if err != nil {
			t.Fatal(err)
		}
		return run
	}

	if n := findingsOf(confined(transform.Scope{From: 9, To: 11})).Network; n == nil || n.Critical != 1 || n.Of != 2 {
		t.Errorf("got %+v, want 1 of 2", n)
	}
	if b := imbalanceOf(t, confined(transform.Scope{To: 9})); len(b.Processors) != 1 || b.Processors[0].Waiting != 4 {
		t.Errorf("got %+v, want only the wait of 4 for p0", b)
	}
}
