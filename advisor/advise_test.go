package advisor_test

import (
	"context"
	"fmt"
	"math"
	"math/bits"
	"slices"
	"strings"
	"testing"

	"github.com/pathtune/pathtune/advisor"
	"github.com/pathtune/pathtune/internal/bench/synth"
	"github.com/pathtune/pathtune/internal/testenv"
	"github.com/pathtune/pathtune/internal/testgraph"
	"github.com/pathtune/pathtune/lp"
	"github.com/pathtune/pathtune/taskgraph"
	"github.com/pathtune/pathtune/trace"
)

const functions = 7

func advise(t testing.TB, run *trace.Run, options advisor.Options) *advisor.Plan {
	t.Helper()
	plan, err := advisor.Advise(t.Context(), run, options)
	if err != nil {
		t.Fatal(err)
	}
	return plan
}

// randomRun gives each function another limit, one of them 0.
func randomRun(t *testing.T, seed uint64) (*testgraph.Case, *trace.Run, []float64) {
	c := testgraph.Random(seed, 14, functions)
	run := &trace.Run{Graph: c.Compile(t), Limits: map[string]float64{}}
	limits := []float64{0.5, 0.5, 0.25, 0.5, 0, 1, 0.5}
	for k, limit := range limits {
		run.Limits[fmt.Sprint("f", k)] = limit
	}
	return c, run, limits
}

func sharesOf(plan *advisor.Plan) []float64 {
	x := make([]float64, functions)
	for _, r := range plan.Recommendations {
		x[r.Type[1]-'0'] = r.Improvement
	}
	return x
}

func chosen(x []float64) (types []int) {
	for k, share := range x {
		if share > 0 {
			types = append(types, k)
		}
	}
	return types
}

// bruteForce tries every set of at most top types. Ties go to fewer types, then to the first names.
func bruteForce(c *testgraph.Case, limits []float64, top int) (best []int, makespan float64) {
	makespan = math.Inf(1)
	for set := range uint(1 << len(limits)) {
		if top > 0 && bits.OnesCount(set) > top {
			continue
		}
		x := make([]float64, len(limits))
		for k := range x {
			x[k] = limits[k] * float64(set>>k&1)
		}
		types, length := chosen(x), c.Makespan(x)
		isEarlier := len(types) < len(best) || len(types) == len(best) && slices.Compare(types, best) < 0
		if length < makespan-1e-9 || length < makespan+1e-9 && isEarlier {
			best, makespan = types, length
		}
	}
	return best, makespan
}

// checkLeast replays a plan on the list of all paths, and lowers each improvement in turn.
func checkLeast(t *testing.T, c *testgraph.Case, plan *advisor.Plan, limits []float64) {
	t.Helper()
	x := sharesOf(plan)
	if replayed := c.Makespan(x); math.Abs(replayed-plan.Predicted) > 1e-7 {
		t.Fatalf("the plan %v replays to %v, not %v", x, replayed, plan.Predicted)
	}
	for _, k := range chosen(x) {
		lower := slices.Clone(x)
		lower[k] = max(0, x[k]-1e-3)
		if x[k] > limits[k] || c.Makespan(lower) <= plan.Predicted+1e-11 {
			t.Fatalf("f%d of the plan %v is above its limit or more than is needed", k, x)
		}
	}
}

func TestSearchAgreesWithBruteForce(t *testing.T) {
	testenv.OnEachSolver(t, searchAgreesWithBruteForce)
}

func searchAgreesWithBruteForce(t *testing.T, solver lp.Solver) {
	for seed := range uint64(400) {
		c, run, limits := randomRun(t, seed)
		for _, top := range []int{1, 2, 3, 4, 0} {
			plan := advise(t, run, advisor.Options{Top: top, Solver: solver})
			types, makespan := bruteForce(c, limits, top)
			if !plan.Optimal || math.Abs(plan.Predicted-makespan) > 1e-7 || math.Abs(*plan.Bound-makespan) > 1e-7 ||
				!slices.Equal(chosen(sharesOf(plan)), types) || len(plan.Warnings) > 0 {
				t.Fatalf("seed %d, top %d: got %v with %v, want %v with %v; %+v", seed, top, plan.Predicted, sharesOf(plan), makespan, types, plan)
			}
			checkLeast(t, c, plan, limits)
		}
	}
}

func TestAStoppedSearchKeepsAPlanAndABound(t *testing.T) {
	ended, cancel := context.WithCancel(t.Context())
	cancel()
	for seed := range uint64(100) {
		c, run, limits := randomRun(t, seed)
		for _, top := range []int{2, 0} {
			plan, err := advisor.Advise(ended, run, advisor.Options{Top: top})
			if err != nil {
				t.Fatal(err)
			}
			_, best := bruteForce(c, limits, top)
			if plan.Optimal || codes(plan.Warnings) != "search_stopped" || *plan.Bound > best+1e-9 || top > 0 && len(plan.Recommendations) > top ||
				math.Abs(c.Makespan(sharesOf(plan))-plan.Predicted) > 1e-9 {
				t.Fatalf("seed %d: the optimum is %v, and the plan %+v", seed, best, plan)
			}
		}
	}
}

func TestRadiationLeadsTheProfileAndGainsNothingAlone(t *testing.T) {
	plan := advise(t, read(t, testenv.Data("climate"), trace.Options{}), advisor.Options{Top: 1, MaxImprovement: 0.3})
	if first := plan.Leaders[0]; first.Type != "radiation" || *first.GainAlone > 0.001 || plan.Recommendations[0].Type != "ocean_solve" {
		t.Errorf("got %+v", plan)
	}
}

func generated(t testing.TB, program synth.MPI) *trace.Run {
	t.Helper()
	dir := t.TempDir()
	if _, err := program.WriteArchive(dir); err != nil {
		t.Fatal(err)
	}
	return read(t, dir, trace.Options{})
}

func TestAdviceHoldsInASimulatedRerun(t *testing.T) {
	program := synth.MPI{Ranks: 12, Roles: 4, Steps: 200, Functions: 30, Barrier: 10, Jitter: 0.1, Seed: 3, Faster: map[string]float64{}}
	plan := advise(t, generated(t, program), advisor.Options{Top: 5, MaxImprovement: 0.6})
	for _, r := range plan.Recommendations {
		if !strings.HasPrefix(r.Function.Source(), "kernels.c:") {
			t.Errorf("%s is at %q", r.Type, r.Function.Source())
		}
		program.Faster[r.Type] = r.Improvement
	}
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

// In a row of stages with two tasks side by side, every choice has its own longest path, which crowds the pool.
// A task gains the gap to its twin, and a pair gains less than two gaps, so the widest gaps are the answer.
func TestManyLikeStages(t *testing.T) {
	const stages = 25
	var w taskgraph.Workload
	want := 0.0
	for i := range 2 * stages {
		time, gap := 100.0, 10+float64(i/2*7%stages)/100
		if i%2 == 0 {
			time, want = time+gap, want+100+gap
		}
		name := fmt.Sprint("t", i)
		w.Calls.Functions = append(w.Calls.Functions, taskgraph.Function{Name: name})
		w.Calls.Sites = append(w.Calls.Sites, taskgraph.Site{Function: i, Caller: taskgraph.None})
		w.Jobs = append(w.Jobs, taskgraph.Job{ID: name, Work: []taskgraph.Work{{Site: i, Time: time}}})
		if previous := i/2*2 - 2; previous >= 0 {
			w.Dependencies = append(w.Dependencies, taskgraph.Dependency{From: previous, To: i}, taskgraph.Dependency{From: previous + 1, To: i})
		}
	}
	g, err := taskgraph.Compile(&w, taskgraph.Placement{})
	if err != nil {
		t.Fatal(err)
	}
	plan := advise(t, &trace.Run{Graph: g}, advisor.Options{Top: 3, MaxImprovement: 0.17})
	if want -= 10.24 + 10.23 + 10.22; !plan.Optimal || math.Abs(plan.Predicted-want) > 1e-6 || plan.Sweeps < 100 {
		t.Errorf("got %v after %d sweeps, want %v", plan.Predicted, plan.Sweeps, want)
	}
}
