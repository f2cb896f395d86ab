package optimize_test

import (
	"fmt"
	"math"
	"slices"
	"testing"

	"pgregory.net/rapid"

	"github.com/pathtune/pathtune/internal/optimize"
	"github.com/pathtune/pathtune/internal/testenv"
	"github.com/pathtune/pathtune/internal/testrun"
	"github.com/pathtune/pathtune/lp"
	"github.com/pathtune/pathtune/taskgraph"
	"github.com/pathtune/pathtune/trace"
)

func TestSearchAgreesWithBruteForce(t *testing.T) {
	testenv.OnEachSolver(t, func(t *testing.T, solver lp.Solver) {
		testenv.Check(t, 400, func(t *rapid.T) {
			c := cases.Draw(t, "graph")
			for _, top := range []int{1, 2, 3, 4, 0} {
				got := request{top: top}.solve(t, problemOf(c.Compile(t), equalEfforts, solver))
				types, makespan := bruteForce(c, top)
				isRight := math.Abs(got.Makespan-makespan) <= 1e-7 && slices.Equal(tunedIn(sharesOf(got)), types)
				if !isRight || !got.IsProved || math.Abs(got.Bound-makespan) > 1e-7 || got.Untrimmed != nil {
					t.Fatalf("top %d: got %+v, want %v with %v", top, got, makespan, types)
				}
				checkLeast(t, c, got)
			}
		})
	})
}

func TestAStoppedSearchKeepsAPlanAndABound(t *testing.T) {
	testenv.Check(t, 100, func(t *rapid.T) {
		c := cases.Draw(t, "graph")
		for _, top := range []int{2, 0} {
			got, _ := request{top: top}.solveUntil(endedContext(), t, problemOf(c.Compile(t), equalEfforts, lp.Solver{}))
			_, best := bruteForce(c, top)
			if got.Bound > best+1e-9 || top > 0 && len(got.Changes) > top || !testrun.Near(c.Makespan(sharesOf(got)), got.Makespan) {
				t.Fatalf("top %d: the optimum is %v, and the plan %+v", top, best, got)
			}
		}
	})
}

// In a row of stages with two tasks side by side, every choice has its own longest path, which crowds the pool.
// A task gains the gap to its twin, and a pair gains less than two gaps, so the widest gaps are the answer.
func TestManyLikeStages(t *testing.T) {
	const stages = 25
	var w taskgraph.Workload
	want := -(10.24 + 10.23 + 10.22)
	for stage := range stages {
		gap := 10 + float64(stage*7%stages)/100
		want += 100 + gap
		for _, time := range []float64{100 + gap, 100} {
			job := len(w.Jobs)
			name := fmt.Sprint("t", job)
			site := w.Calls.SiteOf(taskgraph.Function{Name: name})
			w.Jobs = append(w.Jobs, taskgraph.Job{ID: name, Work: []taskgraph.Work{{Site: site, Time: time}}})
			for before := max(0, 2*stage-2); before < 2*stage; before++ {
				w.Dependencies = append(w.Dependencies, taskgraph.Dependency{From: before, To: job})
			}
		}
	}
	g, err := taskgraph.Compile(&w, taskgraph.Placement{})
	if err != nil {
		t.Fatal(err)
	}

	problem := equalProblem(modelOf(g, taskgraph.ByFunction), 0.17, lp.Solver{})
	got := request{top: 3}.solve(t, problem)
	if !got.IsProved || math.Abs(got.Makespan-want) > 1e-6 || problem.Sweeps() < 100 {
		t.Errorf("got %v after %d sweeps, want %v", got.Makespan, problem.Sweeps(), want)
	}
}

func TestBestByCountAgreesWithBruteForce(t *testing.T) {
	testenv.Check(t, 100, func(t *rapid.T) {
		c := cases.Draw(t, "graph")
		best, err := problemOf(c.Compile(t), equalEfforts, lp.Solver{}).BestByCount(t.Context(), optimize.AnyNumber)
		if err != nil {
			t.Fatal(err)
		}
		var chosen []int
		for i, got := range best.Selections {
			chosen = slices.DeleteFunc(append(chosen, got.Added...), func(k int) bool { return slices.Contains(got.Dropped, k) })
			if types, want := bruteForce(c, i+1); !testrun.Near(got.Makespan, want) || len(chosen) != len(types) {
				t.Fatalf("top %d: got %+v, want %v with %v", i+1, got, want, types)
			}
		}
		if types, _ := bruteForce(c, 0); len(best.Selections) != len(types) {
			t.Fatalf("got %d selections, want %d", len(best.Selections), len(types))
		}
	})
}

// Half comes off. The chain takes 20, so c saves 4, and a and d 2 each. Then the 11.5 of the other path leave b only 0.5 to gain.
func TestBestByCountFollowsTheCriticalPathOnlyWhileThatLeads(t *testing.T) {
	const graph = `{"pathtune": 1, "tasks": [
		{"id": "d", "duration": 4, "processor": 0}, {"id": "c", "duration": 8, "processor": 0},
		{"id": "a", "duration": 4, "processor": 0}, {"id": "b", "duration": 3, "processor": 0},
		{"id": "e", "duration": 1, "processor": 0}, {"id": "other", "duration": 11.5, "processor": 1}]}`
	run, err := trace.Read(t.Context(), testenv.Save(t, "graph.json", graph), trace.Options{})
	if err != nil {
		t.Fatal(err)
	}
	problem := equalProblem(modelOf(run.Graph, taskgraph.ByFunction), 0.5, lp.Solver{})
	best, err := problem.BestByCount(t.Context(), optimize.AnyNumber)
	if err != nil {
		t.Fatal(err)
	}
	var got []string
	for _, next := range best.Selections {
		got = append(got, fmt.Sprint(problem.Types().Name(next.Added[0]), " ", next.Makespan))
	}
	if want := []string{"c 16", "a 14", "d 12", "b 11.5", "other 10.5", "e 10"}; !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}
