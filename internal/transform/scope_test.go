package transform_test

import (
	"errors"
	"maps"
	"testing"

	"github.com/pathtune/pathtune/internal/testrun"
	"github.com/pathtune/pathtune/internal/transform"
	"github.com/pathtune/pathtune/sched"
)

func TestConfineLeavesOnlyTheCodeWithin(t *testing.T) {
	for _, c := range []struct {
		scope transform.Scope
		want  map[string]float64
	}{
		{want: map[string]float64{"setup": 2, "io": 5, "loop": 1, "solve": 4}},
		{scope: transform.Scope{Regions: []string{"loop"}}, want: map[string]float64{"io": 1, "loop": 1, "solve": 4}},
		{scope: transform.Scope{Inclusive: []string{"solve", "loop"}}, want: map[string]float64{"setup": 2, "io": 4, "loop": 6}},
		{scope: transform.Scope{From: 5, To: 9}, want: map[string]float64{"io": 1, "loop": 1, "solve": 2}},
		{scope: transform.Scope{From: 9, Regions: []string{"solve"}, Inclusive: []string{"solve"}}, want: map[string]float64{"solve": 3}},
	} {
		run, err := transform.Confine(testrun.Parse(t, testrun.Nested), c.scope)
		if err != nil {
			t.Fatal(err)
		}
		if got := testrun.CodeTimes(run.Graph); !maps.Equal(got, c.want) || run.Graph.Makespan() != 20 {
			t.Errorf("%+v: got %v of %v, want %v of 20", c.scope, got, run.Graph.Makespan(), c.want)
		}
	}
}

func TestAScopeWithNothingInItIsRefused(t *testing.T) {
	for _, scope := range []transform.Scope{{From: 20}, {From: 3, To: 2}, {Regions: []string{"lop"}}} {
		if _, err := transform.Confine(testrun.Parse(t, testrun.Nested), scope); err == nil {
			t.Errorf("%+v was accepted", scope)
		}
	}
}

// The sorts are the largest type, but the second waits for the first by way of an align.
const stages = `{"pathtune": 1, "tasks": [
	{"id": "s1", "type": "sort", "duration": 9}, {"id": "s2", "type": "sort", "duration": 9},
	{"id": "a1", "type": "align", "duration": 2}, {"id": "a2", "type": "align", "duration": 3}],
	"edges": [{"from": "s1", "to": "a1"}, {"from": "a1", "to": "s2"}]}`

func TestAStageIsTheLargestTypeWithIndependentTasks(t *testing.T) {
	stage, err := transform.Stage(testrun.Parse(t, stages), nil)
	if err != nil {
		t.Fatal(err)
	}
	got := testrun.CodeTimes(stage.Graph)
	if !maps.Equal(got, map[string]float64{"align": 5}) || testrun.Codes(stage.Warnings) != "stage_chosen" {
		t.Errorf("got %v and %v", got, stage.Warnings)
	}
	if _, err := transform.Stage(testrun.Parse(t, stages), []string{"sort"}); !errors.Is(err, sched.ErrDependent) {
		t.Errorf("got %v, want the sorts refused", err)
	}
}
