package advisor_test

import (
	"context"
	"fmt"
	"maps"
	"math"
	"reflect"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/pathtune/pathtune/advisor"
	"github.com/pathtune/pathtune/internal/bench/synth"
	"github.com/pathtune/pathtune/internal/testenv"
	"github.com/pathtune/pathtune/internal/testgraph"
	"github.com/pathtune/pathtune/internal/testrun"
	"github.com/pathtune/pathtune/internal/warning"
	"github.com/pathtune/pathtune/lp"
	"github.com/pathtune/pathtune/trace"
)

func advise(t testgraph.Test, run *trace.Run, options advisor.Options) *advisor.Plan {
	t.Helper()
	plan, err := advisor.Advise(context.Background(), run, options)
	if err != nil {
		t.Fatal(err)
	}
	return plan
}

// limits gives each function of a generated case another one.
var limits = []float64{0.5, 0.5, 0.25, 0.5, 0, 1, 0.5}

func drawRun(t *rapid.T) (*testgraph.Case, *trace.Run) {
	c := testgraph.Cases(14, len(limits)).Draw(t, "graph")
	run := &trace.Run{Limits: map[string]float64{}}
	for k, limit := range limits {
		run.Limits[fmt.Sprint("f", k)] = limit
	}
	run, err := run.WithWorkload(&c.Workload, c.Placement)
	if err != nil {
		t.Fatal(err)
	}
	return c, run
}

func improvements(plan *advisor.Plan) map[string]float64 {
	byName := map[string]float64{}
	for _, r := range plan.Recommendations {
		byName[r.Type] = r.Improvement
	}
	return byName
}

var someOptions = []advisor.Options{
	{},
	{Top: 2},
	{Malus: 0.04},
	{Budget: new(60.0)},
	{Goal: new(0.2)},
	{Goal: new(0.6), Top: 2},
	{Method: advisor.PathMethod},
	{Method: advisor.PathMethod, Ties: advisor.Separate, Rounds: advisor.AllRounds},
}

// checkPlan holds a plan against the list of all paths, and against its options.
func checkPlan(t *rapid.T, c *testgraph.Case, plan *advisor.Plan, options advisor.Options) {
	shares := make([]float64, len(limits))
	for k := range shares {
		shares[k] = improvements(plan)[fmt.Sprint("f", k)]
	}
	lengths := []float64{c.Makespan(nil), c.Makespan(shares), c.Makespan(limits)}
	if !slices.EqualFunc([]float64{plan.Makespan, plan.Predicted, plan.Floor}, lengths, testrun.Near) {
		t.Fatalf("%+v: the plan does not replay: %+v", options, plan)
	}

	if options.Top > 0 && len(plan.Recommendations) > options.Top || options.Budget != nil && plan.Effort > *options.Budget+1e-6 {
		t.Fatalf("%+v: the plan breaks its rules: %+v", options, plan)
	}
	missesGoal := options.Goal != nil && plan.Gain() < *options.Goal-1e-7
	hasBound := options.Malus == 0 && (options.Goal == nil || missesGoal)
	warnsOfGoal := warning.Has(plan.Warnings, warning.GoalOutOfReach)
	if plan.MissesGoal != missesGoal || warnsOfGoal != missesGoal || (plan.Bound != nil) != hasBound {
		t.Fatalf("%+v: got %+v", options, plan)
	}
}

func TestAPlanSaysWhetherItsSearchWasStopped(t *testing.T) {
	ended, cancel := context.WithCancel(t.Context())
	cancel()
	testenv.Check(t, 50, func(t *rapid.T) {
		c, run := drawRun(t)
		for _, options := range someOptions {
			best := advise(t, run, options)
			checkPlan(t, c, best, options)
			if !best.Optimal || len(best.Warnings) > 0 && !best.MissesGoal || best.Bound != nil && best.Predicted-*best.Bound > 1e-7 {
				t.Fatalf("%+v: got %+v", options, best)
			}

			stopped, err := advisor.Advise(ended, run, options)
			if err != nil {
				t.Fatal(err)
			}
			checkPlan(t, c, stopped, options)
			isBoundTooHigh := stopped.Bound != nil && *stopped.Bound > best.Predicted+1e-9
			if stopped.Optimal || !warning.Has(stopped.Warnings, warning.SearchStopped) || isBoundTooHigh {
				t.Fatalf("%+v: the best is %v, and the stopped plan %+v", options, best.Predicted, stopped)
			}
		}
	})
}

func TestRadiationLeadsTheProfileAndGainsNothingAlone(t *testing.T) {
	plan := advise(t, testrun.Read(t, testenv.Data("climate")), advisor.Options{Top: 1, MaxImprovement: 0.3})
	if first := plan.Leaders[0]; first.Type != "radiation" || *first.GainAlone > 0.001 || plan.Recommendations[0].Type != "ocean_solve" {
		t.Errorf("got %+v", plan)
	}
}

func TestABudgetGoesToTheShortestFunctions(t *testing.T) {
	run := testrun.Serial(t, "long", "short", "unknown", "priced")
	for i, lastLine := range []int{40, 10, 0, 20} {
		run.Graph.Calls().Functions[i].Line, run.Graph.Calls().Functions[i].LastLine = 1, lastLine
	}
	priced := []advisor.Limit{{Type: "priced", Effort: 15}}
	plan := advise(t, run, advisor.Options{MaxImprovement: 0.3, EffortFromLines: true, Budget: new(850.0), Limits: priced})

	// A percent costs 40, 10, the median of 20, and 15. So 30% off the second and fourth leaves 100 for 5% off the third.
	want := map[string]float64{"short": 0.3, "priced": 0.3, "unknown": 0.05}
	if !maps.EqualFunc(improvements(plan), want, testrun.Near) || testrun.Codes(plan.Warnings) != "unknown_length" {
		t.Errorf("got %v and %v, want %v", improvements(plan), plan.Warnings, want)
	}
}

// Under the path method, the built-in solver cannot look for the least effort among so many tasks. Otherwise none is needed.
func TestAPlanSaysIfLessEffortMayDo(t *testing.T) {
	tasks := `{"id": "rival", "duration": 1997}`
	for i := range 200 {
		tasks += fmt.Sprintf(`, {"id": "t%d", "duration": 10, "processor": 0}`, i)
	}
	run := testrun.Parse(t, `{"pathtune": 1, "limits": {"rival": 0}, "tasks": [`+tasks+`]}`)
	options := advisor.Options{MaxImprovement: 0.3, Solver: lp.Gonum(), Limits: []advisor.Limit{{Type: "t12", Effort: 0.1}}}
	plan := advise(t, run, options)
	if !testrun.Near(plan.Predicted, 1997) || !testrun.Near(plan.Effort, 3) || len(plan.Warnings) > 0 {
		t.Errorf("got %v for %v with %v, want 1997 for 30%% of t12", plan.Predicted, plan.Effort, plan.Warnings)
	}

	options.Method = advisor.PathMethod
	plan = advise(t, run, options)
	if !testrun.Near(plan.Predicted, 1997) || testrun.Codes(plan.Warnings) != "not_least" {
		t.Errorf("got %v with %v", plan.Predicted, plan.Warnings)
	}
}

func TestAPlanHasTheFindingsOfItsRun(t *testing.T) {
	options := advisor.Options{Top: 1, MaxImprovement: 0.3}
	balance := advise(t, testrun.Parse(t, testrun.TwoSteps), options).Balance
	if balance == nil || len(balance.Functions) != 1 || balance.Functions[0].Function.Name != "moving" {
		t.Errorf("got %+v", balance)
	}

	plan := advise(t, testrun.Parse(t, testrun.Nested), options)
	if plan.Network == nil || plan.Network.Critical != 8 || plan.PhaseTime != nil || testrun.Codes(plan.Warnings) != "short_functions" {
		t.Errorf("got %+v", plan)
	}
}

func TestAdviceOnAPhaseTunesOnlyWithinIt(t *testing.T) {
	for _, c := range []struct {
		scope       advisor.Scope
		phase, code float64
	}{
		{scope: advisor.Scope{Regions: []string{"loop"}}, phase: 13, code: 6},
		{scope: advisor.Scope{From: 5, To: 9}, phase: 4, code: 4},
		{scope: advisor.Scope{From: 9, Regions: []string{"solve"}, Inclusive: []string{"solve"}}, phase: 3, code: 3},
		{scope: advisor.Scope{Inclusive: []string{"solve", "loop"}}, code: 12},
	} {
		run, err := advisor.Confine(testrun.Parse(t, testrun.Nested), c.scope)
		if err != nil {
			t.Fatal(err)
		}
		plan := advise(t, run, advisor.Options{MaxImprovement: 1})
		if plan.Makespan != 20 || plan.Predicted != 20-c.code || (plan.PhaseTime != nil) != (c.phase > 0) {
			t.Fatalf("%+v: got %+v", c, plan)
		}
		if c.phase > 0 && *plan.PhaseTime != c.phase {
			t.Errorf("%+v: the phase takes %v", c, *plan.PhaseTime)
		}
	}
}

func TestRunsThatWantOtherPlansAreSaidToDisagree(t *testing.T) {
	const text = `{"pathtune": 1, "tasks": [{"id": "t", "work": {"a": %d, "b": %d}}]}`
	runs := []*trace.Run{testrun.Parse(t, fmt.Sprintf(text, 18, 2)), testrun.Parse(t, fmt.Sprintf(text, 2, 8))}
	plan, err := advisor.AdviseOnAverage(t.Context(), runs, advisor.Options{Top: 1, MaxImprovement: 0.5})
	if err != nil {
		t.Fatal(err)
	}

	// Half off a gives 11 and 9, and the second run alone would reach 6 by b.
	want := advisor.RunOutcome{Makespan: 10, Predicted: 9, OwnTypes: []string{"b"}, OwnPredicted: 6, TaskOffset: 2}
	if plan.Predicted != 10 || !reflect.DeepEqual(plan.Runs[1], want) || testrun.Codes(plan.Warnings) != "runs_disagree" {
		t.Errorf("got %+v", plan)
	}
}

func generated(t testing.TB, program synth.MPI) *trace.Run {
	t.Helper()
	dir := t.TempDir()
	if _, err := program.WriteArchive(dir); err != nil {
		t.Fatal(err)
	}
	return testrun.Read(t, dir)
}

func TestAdviceHoldsInASimulatedRerun(t *testing.T) {
	program := synth.MPI{Ranks: 12, Roles: 4, Steps: 200, Functions: 30, Barrier: 10, Jitter: 0.1, Seed: 3}
	plan := advise(t, generated(t, program), advisor.Options{Top: 5, MaxImprovement: 0.6})
	for _, r := range plan.Recommendations {
		if !strings.HasPrefix(r.Function.Source(), "kernels.c:") {
			t.Errorf("%s is at %q", r.Type, r.Function.Source())
		}
	}

	program.Faster = improvements(plan)
	rerun, err := program.WriteArchive(t.TempDir())
	if err != nil || math.Abs(rerun-plan.Predicted) > 1e-6 || plan.Gain() < 0.05 {
		t.Errorf("predicted %v of %v, and the rerun takes %v; %v", plan.Predicted, plan.Makespan, rerun, err)
	}
}

func BenchmarkSearch(b *testing.B) {
	run := generated(b, synth.MPI{Ranks: 32, Roles: 4, Steps: 31250, Functions: 200, Barrier: 10, Jitter: 0.1, Seed: 1})
	for _, top := range []int{3, 5, 20, 0} {
		b.Run(fmt.Sprint("top=", top), func(b *testing.B) {
			for b.Loop() {
				b.ReportMetric(float64(advise(b, run, advisor.Options{Top: top, MaxImprovement: 0.3}).Sweeps), "sweeps")
			}
		})
	}
}
