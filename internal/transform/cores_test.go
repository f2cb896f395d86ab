package transform_test

import (
	"reflect"
	"testing"

	"github.com/pathtune/pathtune/internal/testrun"
	"github.com/pathtune/pathtune/internal/transform"
	"github.com/pathtune/pathtune/taskgraph"
)

func TestRulesBeatTheDefaultAndLendItTheirAlpha(t *testing.T) {
	run := testrun.Parse(t, stages)
	molded, err := transform.Mold(run, transform.Molding{
		Rules:   []transform.ModelRule{{Name: "sort", Scaling: &taskgraph.Scaling{Alpha: 0.5}}, {Name: "s2"}},
		Default: &taskgraph.Scaling{Model: taskgraph.Model2, Alpha: 0.1},
	})
	if err != nil {
		t.Fatal(err)
	}

	want := map[string]*taskgraph.Scaling{
		"s1": {Model: taskgraph.Model2, Alpha: 0.5},
		"s2": nil,
		"a1": {Model: taskgraph.Model2, Alpha: 0.1},
		"a2": {Model: taskgraph.Model2, Alpha: 0.1},
	}
	workload, _ := molded.Workload()
	for _, job := range workload.Jobs {
		if !reflect.DeepEqual(job.Scaling, want[job.ID]) {
			t.Errorf("%s: got %+v, want %+v", job.ID, job.Scaling, want[job.ID])
		}
	}
	if testrun.Codes(molded.Warnings) != "assumed_scaling" || molded.Warnings[0].Count != 2 {
		t.Errorf("got %v, want a warning of the two aligns", molded.Warnings)
	}
	if original, _ := run.Workload(); transform.IsMoldable(original) || transform.IsMoldable(transform.Rigid(workload)) {
		t.Error("the original or the rigid copy is moldable")
	}
}
