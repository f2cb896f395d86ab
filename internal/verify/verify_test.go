package verify_test

import (
	"fmt"
	"math"
	"testing"

	"github.com/pathtune/pathtune/internal/testrun"
	"github.com/pathtune/pathtune/internal/verify"
	"github.com/pathtune/pathtune/taskgraph"
	"github.com/pathtune/pathtune/trace"
)

// sideBySide is a run with the given work on p0, beside a task of 6 on p1.
func sideBySide(t *testing.T, work string) *trace.Run {
	const text = `{"pathtune": 1, "unit": "s", "tasks": [
		{"id": "a", "processor": "p0", "work": {%s}}, {"id": "b", "processor": "p1", "work": {"other": 6}}]}`
	return testrun.Parse(t, fmt.Sprintf(text, work))
}

func compare(t *testing.T, before, after []*trace.Run) *verify.Result {
	t.Helper()
	r, err := verify.Compare(before, after, taskgraph.ByFunction)
	if err != nil {
		t.Fatal(err)
	}
	return r
}

func TestTheChangeOfEachTypeIsReplayed(t *testing.T) {
	// Solve loses three quarters, and then p1 is the longer. The 1% off io is noise.
	r := compare(t, []*trace.Run{sideBySide(t, `"solve": 8, "io": 2`)}, []*trace.Run{sideBySide(t, `"solve": 2, "io": 1.98`)})
	if r.Makespan != 10 || r.Predicted != 6 || r.MeasuredAfter != 6 || *r.ByProcessor != 6 || r.Margin != nil {
		t.Errorf("got %+v", r)
	}
	if len(r.Changes) != 1 || !testrun.Near(r.OtherSaving, 0.02) {
		t.Fatalf("got %+v, and %v from the rest", r.Changes, r.OtherSaving)
	}
	if got := r.Changes[0]; got.Type != "solve" || got.Improvement != 0.75 || !testrun.Near(*got.GainAlone, 0.4) {
		t.Errorf("got %+v", got)
	}
}

func TestARenamedFunctionKeepsItsTime(t *testing.T) {
	r := compare(t, []*trace.Run{sideBySide(t, `"solve": 8, "io": 2`)}, []*trace.Run{sideBySide(t, `"fast_solve": 5, "io": 2`)})
	if !testrun.Near(r.Predicted, 7) || len(r.Added) != 1 || testrun.Codes(r.Differences) != "new_types" {
		t.Errorf("got %+v", r)
	}
}

func TestRepeatedRunsHaveAMargin(t *testing.T) {
	runsOf := func(times ...int) (runs []*trace.Run) {
		for _, time := range times {
			runs = append(runs, sideBySide(t, fmt.Sprint(`"solve": `, time)))
		}
		return runs
	}
	r := compare(t, runsOf(19, 20, 21), runsOf(9, 10, 11))

	// Both variances are 1, so there are 4 degrees of freedom, for which tables give a t of 2.776.
	margin := 2.776 * math.Sqrt(2.0/3) / 20
	if math.Abs(*r.Margin-margin) > 1e-4 || math.Abs(r.AssuredGain-(0.5-margin)) > 1e-4 || len(r.Differences) > 0 {
		t.Errorf("got a margin of %v in %+v, want %v", *r.Margin, r, margin)
	}
}

func TestWaitingForACoreIsNoTuning(t *testing.T) {
	busy := sideBySide(t, `"solve": 20`)
	busy.CPUTimes = []trace.CPUTime{{Processor: "p0", Wall: 20, CPU: 10, Code: 20, Queued: 10}}
	quiet := sideBySide(t, `"solve": 10`)
	quiet.CPUTimes = []trace.CPUTime{{Processor: "p0", Wall: 10, CPU: 10, Code: 10}}

	r := compare(t, []*trace.Run{busy}, []*trace.Run{quiet})
	if r.Load == nil || len(r.Changes) > 0 || r.AssuredGain != 0 || testrun.Codes(r.Differences) != "load_differs" {
		t.Fatalf("got %+v", r)
	}
	if r.Load.Processor != "p0" || r.Load.QueuedBefore != 0.5 || r.Load.Gain != 0.5 {
		t.Errorf("got %+v", r.Load)
	}
}
