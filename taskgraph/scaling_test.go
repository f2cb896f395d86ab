package taskgraph_test

import (
	"math"
	"testing"

	"github.com/pathtune/pathtune/taskgraph"
)

func TestTimeModels(t *testing.T) {
	table := []taskgraph.CoreTime{{Cores: 2, Time: 10}, {Cores: 4, Time: 6}, {Cores: 5, Time: 7}}
	type timeByCores = map[int]float64

	for _, c := range []struct {
		taskgraph.Scaling
		want timeByCores
	}{
		{taskgraph.Scaling{Alpha: 0.2},
			timeByCores{1: 1, 2: 0.6, 4: 0.4, 8: 0.3}},
		{taskgraph.Scaling{Model: taskgraph.Model2, Alpha: 0.2},
			timeByCores{1: 1, 2: 0.6, 4: 0.44, 5: 0.468, 8: 0.3, 25: 0.3016}},
		{taskgraph.Scaling{Model: taskgraph.Model2Prose, Alpha: 0.2},
			timeByCores{1: 1, 2: 0.66, 4: 0.4, 5: 0.468, 8: 0.33}},
		{taskgraph.Scaling{Model: taskgraph.Downey, Parallelism: 4},
			timeByCores{1: 1, 2: 0.5, 4: 0.25, 6: 0.25, 9: 0.25}},
		{taskgraph.Scaling{Model: taskgraph.Downey, Parallelism: 4, Variance: 1},
			timeByCores{1: 1, 4: 5.5 / 16, 5: 0.3, 7: 0.25, 8: 0.25}},
		{taskgraph.Scaling{Model: taskgraph.Downey, Parallelism: 4, Variance: 2},
			timeByCores{1: 1, 4: 0.375, 10: 0.25, 50: 0.25}},
		{taskgraph.Scaling{Model: taskgraph.Measured, Times: table},
			timeByCores{1: 20, 2: 10, 3: 10, 4: 6, 5: 7, 9: 7}},
	} {
		for cores, want := range c.want {
			if got := c.Time(cores); math.Abs(got-want) > 1e-12 || c.Check() != nil {
				t.Errorf("%+v on %d: got %v and %v, want %v", c.Scaling, cores, got, c.Check(), want)
			}
		}
	}
}

func TestOnlyCodeScales(t *testing.T) {
	w := &taskgraph.Workload{}
	code := taskgraph.Work{Site: w.Calls.SiteOf(taskgraph.Function{Name: "f"}), Time: 60}
	wait := taskgraph.Work{Site: w.Calls.SiteOf(taskgraph.Function{Name: "wait", Kind: taskgraph.Overhead}), Time: 100}
	w.Jobs = []taskgraph.Job{{Cores: 2, Scaling: &taskgraph.Scaling{Alpha: 0.2}, Work: []taskgraph.Work{code, wait}}}

	// Amdahl's law gives 0.6 on two cores and 0.3 on eight, so the code takes half as long.
	got := w.OnCores(0, 8)
	if math.Abs(got.Time()-130) > 1e-9 || got.Cores != 8 || w.Jobs[0].Time() != 160 || w.TypeOf(0) != "f" {
		t.Errorf("got %+v", got)
	}
}
