package optsched_test

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"testing"

	"github.com/pathtune/pathtune/optsched"
	"github.com/pathtune/pathtune/trace"
)

// twoTasks are independent, and take 100 and 88. The evaluation must not heed the file's limit.
func twoTasks(t *testing.T) *trace.Run {
	t.Helper()
	const text = `{"pathtune": 1, "tasks": [{"id": "a", "duration": 100}, {"id": "b", "duration": 88}], "limits": {"a": 0}}`
	path := filepath.Join(t.TempDir(), "graph.json")
	if err := os.WriteFile(path, []byte(text), 0o666); err != nil {
		t.Fatal(err)
	}
	run, err := trace.Read(t.Context(), path, trace.Options{})
	if err != nil {
		t.Fatal(err)
	}
	return run
}

// On two processors the path method tunes only the longer task, and stops at the other's 88. Tuning both reaches 85.
func TestEvaluateByHand(t *testing.T) {
	cases, err := optsched.Evaluate(t.Context(), twoTasks(t), optsched.Options{Processors: []int{2}})
	if err != nil || len(cases) != 9 {
		t.Fatalf("got %d cases and %v, want 9", len(cases), err)
	}

	got := cases[8]
	want := optsched.Case{
		Processors:  2,
		Scheduler:   "exact",
		Makespan:    100,
		Proved:      true,
		PathTasks:   1,
		TaskShare:   1,
		Gains:       [4]float64{0.10, 0.12, 0.12, 0.12},
		Recommended: 1,
		AtLimit:     0,
		ExactGain:   0.15,
		LoopGain:    0.15,
	}
	if fmt.Sprintf("%.6v", got) != fmt.Sprintf("%.6v", want) {
		t.Errorf("got %+v, want %+v", got, want)
	}
}

func TestEvaluateGivesNoResultThatItCannotStandBy(t *testing.T) {
	if _, err := optsched.Evaluate(t.Context(), twoTasks(t), optsched.Options{Processors: []int{-1}}); err == nil {
		t.Error("-1 processors were taken")
	}

	ended, cancel := context.WithCancel(t.Context())
	cancel()
	if _, err := optsched.Evaluate(ended, twoTasks(t), optsched.Options{}); !errors.Is(err, context.Canceled) {
		t.Errorf("got %v, want it cancelled", err)
	}
}

// The first graph's cases average 0.25, and the second has 0.75. Counting cases instead would give 0.417.
func TestEachGraphCountsOnce(t *testing.T) {
	gaining := func(gain float64) optsched.Case { return optsched.Case{Scheduler: "exact", Gains: [4]float64{gain}} }
	summary := optsched.Summarise([]optsched.Result{
		{Graph: "a", Cases: []optsched.Case{gaining(0), gaining(0.5)}},
		{Graph: "b", Cases: []optsched.Case{gaining(0.75)}},
		{Graph: "left out"},
	})

	if summary.Graphs != 2 || summary.Cases != 3 || summary.Proved != 0 || len(summary.Tables) != 3 {
		t.Fatalf("got %+v, want 2 graphs in 3 cases, and no table by kind of graph", summary)
	}
	if cell := summary.Tables[0].Cells[0]; cell.Row != "optimal" || cell.Count != 2 || cell.Mean != 0.5 {
		t.Errorf("got %+v, want a mean of 0.5 over 2 graphs", cell)
	}
}
