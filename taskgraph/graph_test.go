package taskgraph_test

import (
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/pathtune/pathtune/internal/testgraph"
	"github.com/pathtune/pathtune/taskgraph"
)

// jobs makes a workload in which each letter is a job and a function, with the given durations.
func jobs(durations ...float64) *taskgraph.Workload {
	w := &taskgraph.Workload{}
	for i, duration := range durations {
		name := string(rune('a' + i))
		w.Calls.Functions = append(w.Calls.Functions, taskgraph.Function{Name: name})
		w.Calls.Sites = append(w.Calls.Sites, taskgraph.Site{Function: i, Caller: taskgraph.None})
		w.Jobs = append(w.Jobs, taskgraph.Job{ID: name, Work: []taskgraph.Work{{Site: i, Time: duration}}})
	}
	return w
}

func on(lists ...[]int) (p taskgraph.Placement) {
	for i, list := range lists {
		p.Processors = append(p.Processors, taskgraph.Processor{Name: fmt.Sprint("p", i), Jobs: list})
	}
	return p
}

func TestDelaysCountOnlyBetweenProcessors(t *testing.T) {
	w := jobs(1, 2, 4)
	w.Dependencies = []taskgraph.Dependency{{From: 0, To: 1, Delay: 10}}
	for want, placement := range map[float64]taskgraph.Placement{13: {}, 7: on([]int{0, 2, 1}), 4: on([]int{0, 1}), 17: on([]int{0}, []int{1, 2})} {
		g, err := taskgraph.Compile(w, placement)
		if err != nil {
			t.Fatal(err)
		}
		if got := g.Types(taskgraph.ByFunction).NewSweeper().Sweep(nil); got != want {
			t.Errorf("%v: got makespan %v, want %v", placement, got, want)
		}
	}
}

func TestCycleNamesItsTasks(t *testing.T) {
	w := jobs(1, 1, 1, 1, 1)
	w.Dependencies = []taskgraph.Dependency{{From: 3, To: 0}, {From: 1, To: 2}, {From: 2, To: 3}, {From: 4, To: 1}}
	_, err := taskgraph.Compile(w, on([]int{3, 1}))
	var cycle *taskgraph.CycleError
	if !errors.As(err, &cycle) || !cycle.ThroughOrder || !strings.Contains(err.Error(), "d -> b -> c -> d") {
		t.Errorf("got %v", err)
	}
	w.Dependencies = []taskgraph.Dependency{{From: 2, To: 2}}
	if _, err := taskgraph.Compile(w, on([]int{1, 2})); !errors.As(err, &cycle) || cycle.ThroughOrder || !slices.Equal(cycle.Tasks, []string{"c"}) {
		t.Errorf("got %v", err)
	}
}

func TestCompileRefusesBadWorkloads(t *testing.T) {
	stray := jobs(1)
	stray.Dependencies = []taskgraph.Dependency{{From: 0, To: 5}}
	for want, w := range map[string]*taskgraph.Workload{"0 or more": jobs(-1), "NaN": jobs(math.NaN()), "too large": jobs(1e308, 1e308), "does not exist": stray} {
		if _, err := taskgraph.Compile(w, taskgraph.Placement{}); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want an error with %q", err, want)
		}
	}
	if _, err := taskgraph.Compile(jobs(1), on([]int{0}, []int{0})); err == nil {
		t.Error("a task was placed twice")
	}
}

func TestSweepAndSlackAgreeWithListingAllPaths(t *testing.T) {
	for seed := range uint64(300) {
		c := testgraph.Random(seed, 10, 4)
		g := c.Compile(t)
		x := []float64{0.5, 0, 0.25, 1}
		sweeper := g.Types(taskgraph.ByFunction).NewSweeper()
		makespan := sweeper.Sweep(x)
		if want := c.Makespan(x); math.Abs(makespan-want) > 1e-9 || math.Abs(sweeper.CriticalPath().Length(x)-want) > 1e-9 {
			t.Fatalf("seed %d: got makespan %v and a path of %v, want %v", seed, makespan, sweeper.CriticalPath().Length(x), want)
		}
		longestThrough := map[string]float64{}
		for _, path := range c.Paths {
			for _, job := range path.Jobs {
				id := c.Workload.Jobs[job].ID
				longestThrough[id] = max(longestThrough[id], path.Length(x))
			}
		}
		slack := sweeper.Slack()
		for task := range g.Tasks() {
			if want := makespan - longestThrough[g.ID(task)]; math.Abs(slack[task]-want) > 1e-9 {
				t.Fatalf("seed %d: %s has slack %v, want %v", seed, g.ID(task), slack[task], want)
			}
		}
		again, err := taskgraph.Compile(g.Decompile())
		if err != nil || again.Types(taskgraph.ByFunction).NewSweeper().Sweep(x) != makespan {
			t.Fatalf("seed %d: decompiling changed the run: %v", seed, err)
		}
	}
}

func TestALongSearchGetsTheSameAnswersThroughout(t *testing.T) {
	// Two processors run 10,000 jobs each: of 3 s in a, and of 2 s in b.
	w, lists := jobs(0, 0), make([][]int, 2)
	for i := range 20_000 {
		lists[i%2] = append(lists[i%2], len(w.Jobs))
		w.Jobs = append(w.Jobs, taskgraph.Job{ID: fmt.Sprint(i), Work: []taskgraph.Work{{Site: i % 2, Time: float64(3 - i%2)}}})
	}
	g, err := taskgraph.Compile(w, on(lists...))
	if err != nil {
		t.Fatal(err)
	}
	sweeper := g.Types(taskgraph.ByFunction).NewSweeper()
	for use := range 150 {
		makespan, path := sweeper.Longest([]float64{0.5, 0})
		if other := sweeper.Makespan([]float64{0.25, 0}); makespan != 20_000 || other != 22_500 || !slices.Equal(path.Times, []taskgraph.TypeTime{{Type: 1, Time: 20_000}}) {
			t.Fatalf("use %d: makespans %v and %v, path %v", use, makespan, other, path)
		}
	}
}
