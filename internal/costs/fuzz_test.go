package costs_test

import (
	"bytes"
	"testing"

	"github.com/pathtune/pathtune/advisor"
	"github.com/pathtune/pathtune/internal/testenv/fuzzing"
	"github.com/pathtune/pathtune/lp"
)

func FuzzLimits(f *testing.F) {
	run := fuzzing.ReadFixture(f, "moldable-v1.json")
	f.Add([]byte("type,max_improvement,effort\na*,10%,2\nplot,0.5,\n"))
	f.Fuzz(func(t *testing.T, data []byte) {
		limits, err := advisor.ReadLimits("t", bytes.NewReader(data))
		if err != nil {
			return
		}
		plan, err := advisor.Advise(t.Context(), run, advisor.Options{Limits: limits, Solver: lp.Gonum()})
		if err == nil && !(plan.Predicted <= plan.Makespan) {
			t.Errorf("got %+v", plan)
		}
	})
}
