package reportdata

import (
	"context"
	"math"
	"slices"
	"testing"

	"pgregory.net/rapid"

	"github.com/pathtune/pathtune/advisor"
	"github.com/pathtune/pathtune/internal/testenv"
	"github.com/pathtune/pathtune/internal/testgraph"
	"github.com/pathtune/pathtune/taskgraph"
	"github.com/pathtune/pathtune/trace"
)

func overviewOf(t *testing.T, run *trace.Run) *Overview {
	t.Helper()
	options := advisor.Options{Top: 2, MaxImprovement: 0.5}
	plan, err := advisor.Advise(t.Context(), run, options)
	if err != nil {
		t.Fatal(err)
	}
	overview, err := NewOverview(t.Context(), run, options, plan, nil)
	if err != nil {
		t.Fatal(err)
	}
	return overview
}

// The oracle is the list of all paths of a generated graph.
func TestCurvesAndBoundAgreeWithAllPaths(t *testing.T) {
	const functions = 4
	testenv.Check(t, 30, func(rt *rapid.T) {
		c := testgraph.Cases(10, functions).Draw(rt, "graph")
		o := overviewOf(t, &trace.Run{Graph: c.Compile(rt)})
		tolerance := 1e-9 * (1 + c.Makespan(nil))
		truthAt := func(sliders setting) float64 {
			shares := make([]float64, functions)
			for i, leader := range o.Leaders {
				shares[slices.Index(c.Workload.Calls.Functions, o.Types.Function(leader.Type))] = sliders[i]
			}
			return c.Makespan(shares)
		}

		for i, leader := range o.Leaders {
			for _, point := range leader.Curve {
				alone := make(setting, len(o.Leaders))
				alone[i] = point.Improvement
				if want := truthAt(alone); math.Abs(point.Predicted-want) > tolerance {
					rt.Fatalf("leader %d has %+v, want %v", i, point, want)
				}
			}
		}

		o.findBound(t.Context())
		sliders := rapid.SliceOfN(rapid.Float64Range(0, 1), len(o.Leaders), len(o.Leaders)).Draw(rt, "sliders")
		if bound := o.Bound.longestAt(sliders); bound > truthAt(sliders)+tolerance {
			rt.Fatalf("the bound %v lies above the truth, %v", bound, truthAt(sliders))
		}
	})
}

// With all of a's 10 gone, the 6 of b are left.
func TestWithoutTimeOnlyTheEndsOfACurveAreSampled(t *testing.T) {
	const graph = `{"pathtune": 1, "tasks": [{"id": "a", "duration": 10, "processor": "p"}, {"id": "b", "duration": 6, "processor": "q"}]}`
	run, err := trace.Read(t.Context(), testenv.Save(t, "graph.json", graph), trace.Options{})
	if err != nil {
		t.Fatal(err)
	}
	ended, end := context.WithCancel(t.Context())
	end()
	o, err := NewOverview(ended, run, advisor.Options{}, overviewOf(t, run).Plan, nil)
	if err != nil {
		t.Fatal(err)
	}
	want := []float64{10, 6}
	if got := o.Leaders[0].Samples; !slices.Equal(got, want) || o.Step != 100 || !o.LacksCurves {
		t.Errorf("got %v at every %d%%, want %v", got, o.Step, want)
	}
}

func TestProcessorTimes(t *testing.T) {
	const graph = `{"pathtune": 1,
		"tasks": [{"id": "a", "duration": 10, "processor": "p"}, {"id": "b", "duration": 4, "processor": "q"},
		          {"id": "c", "duration": 2, "processor": "q"}],
		"edges": [{"from": "a", "to": "c"}]}`
	run, err := trace.Read(t.Context(), testenv.Save(t, "graph.json", graph), trace.Options{})
	if err != nil {
		t.Fatal(err)
	}

	// q waits from the end of b at 4 to the end of a at 10. What follows a on p is no waiting.
	want := []ProcessorTime{{Name: "p", Code: 10}, {Name: "q", Code: 6, Waiting: 6}}
	if got := ProcessorTimes(run, CourseOf(run, taskgraph.ByFunction).Timetable); !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}
