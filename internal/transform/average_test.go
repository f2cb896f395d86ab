package transform_test

import (
	"maps"
	"slices"
	"testing"

	"github.com/pathtune/pathtune/internal/testrun"
	"github.com/pathtune/pathtune/internal/transform"
	"github.com/pathtune/pathtune/taskgraph"
	"github.com/pathtune/pathtune/trace"
)

func TestTheAverageHasTheMeanTimes(t *testing.T) {
	mean, err := transform.Average([]*trace.Run{testrun.Serial(t, "a", "b", "c"), testrun.Serial(t, "b")}, taskgraph.ByFunction)
	if err != nil {
		t.Fatal(err)
	}
	got := testrun.CodeTimes(mean.Run.Graph)
	if want := map[string]float64{"a": 0.5, "b": 1, "c": 0.5}; !maps.Equal(got, want) || mean.Run.Graph.Makespan() != 2 {
		t.Errorf("got %v, want %v", got, want)
	}
	// The first run has one task, and then comes the joint.
	if got := mean.TaskOffsets(); !slices.Equal(got, []taskgraph.Task{0, 2}) {
		t.Errorf("got the offsets %v, want 0 and 2", got)
	}
}

func TestRunsOfOneProgramShareMoreThanMain(t *testing.T) {
	first := testrun.Serial(t, "main", "init (a.c:1)")
	if err := transform.CheckAlike(first, testrun.Serial(t, "main", "other")); err == nil {
		t.Error("another program was accepted")
	}
	if err := transform.CheckAlike(first, testrun.Serial(t, "init (a.c:7)")); err != nil {
		t.Errorf("a function that moved in its file: %v", err)
	}
}
