package advisor_test

import (
	"reflect"
	"slices"
	"testing"

	"github.com/pathtune/pathtune/advisor"
	"github.com/pathtune/pathtune/internal/testenv"
	"github.com/pathtune/pathtune/internal/testrun"
	"github.com/pathtune/pathtune/taskgraph"
)

func TestTheEarlierNamesStillAnswer(t *testing.T) {
	run := testrun.Serial(t, "a", "b", "MPI_Send")
	options := advisor.Options{MaxImprovement: 0.5}
	ladder, err := advisor.GainLadder(t.Context(), run, options)
	want := []advisor.Rung{{Types: []string{"a"}, Predicted: 2.5, Optimal: true}, {Types: []string{"a", "b"}, Predicted: 2, Optimal: true}}
	if err != nil || !reflect.DeepEqual(ladder.Rungs, want) || ladder.Makespan != 3 || ladder.Floor != 2 {
		t.Errorf("got %+v, %v", ladder, err)
	}

	types := run.Graph.Types(taskgraph.ByFunction)
	if got, err := advisor.LimitsByType(run, types, options); err != nil || !slices.Equal(got, []float64{0.5, 0.5, 0}) {
		t.Errorf("got the limits %v, %v", got, err)
	}
	if got := advisor.Relaxed(run, types).Graph().Makespan(); got != 3 {
		t.Errorf("the relaxed graph takes %v, want 3", got)
	}

	workflow := testrun.Read(t, testenv.Data("nextflow"))
	plan := advise(t, workflow, options)
	if plan.Headroom == nil || plan.Headroom != plan.Bottlenecks || advisor.FindHeadroom(workflow) == nil {
		t.Errorf("got %+v beside %+v", plan.Headroom, plan.Bottlenecks)
	}
}
