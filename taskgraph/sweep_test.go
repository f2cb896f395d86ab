package taskgraph_test

import (
	"fmt"
	"math"
	"slices"
	"testing"

	"pgregory.net/rapid"

	"github.com/pathtune/pathtune/internal/testenv"
	"github.com/pathtune/pathtune/internal/testgraph"
	"github.com/pathtune/pathtune/taskgraph"
)

func TestSweepAndSlackAgreeWithListingAllPaths(t *testing.T) {
	improvement := []float64{0.5, 0, 0.25, 1}

	testenv.Check(t, 300, func(t *rapid.T) {
		c := testgraph.Cases(10, len(improvement)).Draw(t, "graph")
		g := c.Compile(t)
		sweeper := g.Types(taskgraph.ByFunction).NewSweeper()

		makespan := sweeper.Sweep(improvement)
		pathLength := sweeper.CriticalPath().Length(improvement)
		if want := c.Makespan(improvement); math.Abs(makespan-want) > 1e-9 || math.Abs(pathLength-want) > 1e-9 {
			t.Fatalf("got makespan %v and a path of %v, want %v", makespan, pathLength, want)
		}

		longestThrough := make([]float64, len(c.Workload.Jobs))
		for _, path := range c.Paths {
			for _, job := range path.Jobs {
				longestThrough[job] = max(longestThrough[job], path.Length(improvement))
			}
		}
		slack := sweeper.Slack()
		for task := range g.Tasks() {
			if want := makespan - longestThrough[g.Job(task)]; math.Abs(slack[task]-want) > 1e-9 {
				t.Fatalf("%s has slack %v, want %v", g.ID(task), slack[task], want)
			}
		}

		again, err := taskgraph.Compile(g.Decompile())
		if err != nil || again.Types(taskgraph.ByFunction).NewSweeper().Sweep(improvement) != makespan {
			t.Fatalf("decompiling changed the run: %v", err)
		}
	})
}

// After 200 sweeps the search goes on with a merged graph.
func TestALongSearchGetsTheSameAnswersThroughout(t *testing.T) {
	// Two processors run 10,000 jobs each: of 3 s in a, and of 2 s in b.
	w := jobs(0, 0)
	lists := make([][]int, 2)
	for i := range 20_000 {
		lists[i%2] = append(lists[i%2], len(w.Jobs))
		w.Jobs = append(w.Jobs, taskgraph.Job{ID: fmt.Sprint(i), Work: []taskgraph.Work{{Site: i % 2, Time: float64(3 - i%2)}}})
	}
	sweeper := compile(t, w, on(lists...)).Types(taskgraph.ByFunction).NewSweeper()

	for round := range 150 {
		makespan, path := sweeper.Longest([]float64{0.5, 0})
		if makespan != 20_000 || !slices.Equal(path.Times, []taskgraph.TypeTime{{Type: 1, Time: 20_000}}) {
			t.Fatalf("round %d: with a halved, the makespan is %v and the path %v", round, makespan, path)
		}
		if makespan := sweeper.Makespan([]float64{0.25, 0}); makespan != 22_500 {
			t.Fatalf("round %d: with a quarter off a, the makespan is %v", round, makespan)
		}
	}
}
