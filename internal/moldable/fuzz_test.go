package moldable_test

import (
	"bytes"
	"testing"

	"github.com/pathtune/pathtune/internal/moldable"
	"github.com/pathtune/pathtune/internal/testenv/fuzzing"
	"github.com/pathtune/pathtune/internal/transform"
	"github.com/pathtune/pathtune/sched"
)

func FuzzModels(f *testing.F) {
	run := fuzzing.ReadFixture(f, "moldable-v1.json")
	f.Add([]byte("Type;Model;Alpha;Cores;Time;Parallelism;Variance\nalign;downey;;;;4;0,5\nalign1;;0,5;;\np*;table;;1;4\np*;;;3;1\n"))
	f.Fuzz(func(t *testing.T, data []byte) {
		rules, err := moldable.ReadModels("t", bytes.NewReader(data))
		if err != nil {
			return
		}
		if molded, err := transform.Mold(run, transform.Molding{Rules: rules}); err == nil {
			fuzzing.CheckSchedule(t, molded, sched.Uniform(3), "cpa")
		}
	})
}
