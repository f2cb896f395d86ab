package advisor_test

import (
	"bytes"
	"testing"

	"github.com/pathtune/pathtune/advisor"
	"github.com/pathtune/pathtune/internal/testenv/fuzzing"
	"github.com/pathtune/pathtune/lp"
	"github.com/pathtune/pathtune/sched"
)

func FuzzLimitsAndModels(f *testing.F) {
	run := fuzzing.ReadFixture(f, "moldable-v1.json")
	f.Add([]byte("type,max_improvement,effort\na*,10%,2\nplot,0.5,\n"))
	f.Add([]byte("Type;Model;Alpha;Cores;Time;Parallelism;Variance\nalign;downey;;;;4;0,5\nalign1;;0,5;;\np*;table;;1;4\np*;;;3;1\n"))
	f.Fuzz(func(t *testing.T, data []byte) {
		if limits, err := advisor.ReadLimits("t", bytes.NewReader(data)); err == nil {
			plan, err := advisor.Advise(t.Context(), run, advisor.Options{Limits: limits, Solver: lp.Gonum()})
			if err == nil && !(plan.Predicted <= plan.Makespan) {
				t.Errorf("got %+v", plan)
			}
		}
		if rules, err := advisor.ReadModels("t", bytes.NewReader(data)); err == nil {
			if molded, err := advisor.Mold(run, advisor.Molding{Rules: rules}); err == nil {
				fuzzing.CheckSchedule(t, molded, sched.Uniform(3), "cpa")
			}
		}
	})
}
