package linegraph_test

import (
	"fmt"
	"math"
	"slices"
	"testing"

	"pgregory.net/rapid"

	"github.com/pathtune/pathtune/internal/graph"
	"github.com/pathtune/pathtune/internal/linegraph"
	"github.com/pathtune/pathtune/internal/testenv"
	"github.com/pathtune/pathtune/internal/testgraph"
	"github.com/pathtune/pathtune/taskgraph"
)

const tolerance = 1e-9

// The tasks of the example. Compile keeps their order, so these are their numbers.
const (
	a taskgraph.Task = 1 + iota
	b
	x
	y
	c
)

// example has the path a, b, c, of 2, 10 and 1. Beside b runs x, and beside both a and b runs y, which takes 4.
// Each task is a type, whose number is one less than its own.
func example(t *testing.T, timeOfX float64) (*taskgraph.Graph, *taskgraph.Sweeper, *linegraph.Line) {
	t.Helper()
	w := &taskgraph.Workload{}
	for i, time := range []float64{2, 10, timeOfX, 4, 1} {
		name := "abxyc"[i : i+1]
		site := w.Calls.SiteOf(taskgraph.Function{Name: name})
		w.Jobs = append(w.Jobs, taskgraph.Job{ID: name, Work: []taskgraph.Work{{Site: site, Time: time}}})
	}
	for _, ends := range [][2]taskgraph.Task{{a, b}, {b, c}, {a, x}, {x, c}, {y, c}} {
		w.Dependencies = append(w.Dependencies, taskgraph.Dependency{From: int(ends[0]) - 1, To: int(ends[1]) - 1})
	}

	g, err := taskgraph.Compile(w, taskgraph.Placement{})
	if err != nil {
		t.Fatal(err)
	}
	sweeper := g.Types(taskgraph.ByFunction).NewSweeper()
	sweeper.Sweep(nil)
	return g, sweeper, linegraph.New(g, sweeper, []taskgraph.Task{a, b, c})
}

func TestOutsideEdgesComeTightestFirst(t *testing.T) {
	_, _, line := example(t, 7)
	want := []linegraph.Edge{{From: a, To: c, Weight: 7, Slack: 3}, {From: 0, To: c, Weight: 4, Slack: 8}}

	for count := range 4 {
		if got := line.Tightest(count); !slices.Equal(got, want[:min(count, 2)]) {
			t.Errorf("the %d tightest are %v, of %v", count, got, want)
		}
	}
	if count, isExact := line.Count(); count != 2 || !isExact {
		t.Errorf("counted %d, exactly: %v", count, isExact)
	}
}

func TestSavingsStopAtOutsideEdges(t *testing.T) {
	_, _, line := example(t, 7)

	// Nothing limits a and c but their own bounds, while x lets b save only 3.
	if got := line.Savings([]float64{1, 5, 0.5}); !slices.Equal(got, []float64{1, 3, 0.5}) {
		t.Errorf("got %v", got)
	}
}

func TestTheDetourThatOvertakesThePath(t *testing.T) {
	_, sweeper, line := example(t, 7)

	sweeper.Sweep([]float64{0, 0.2, 0, 0, 0})
	if got := line.WorstDetour(sweeper, sweeper.CriticalTasks(), tolerance); got != nil {
		t.Errorf("b takes 8 and x takes 7, but got %v", got)
	}
	sweeper.Sweep([]float64{0, 0.5, 0, 0, 0})
	if got := line.WorstDetour(sweeper, sweeper.CriticalTasks(), tolerance); got == nil || got.From != a || got.To != c {
		t.Errorf("b takes 5 and x takes 7, but got %v", got)
	}
}

func TestARivalPath(t *testing.T) {
	g, sweeper, line := example(t, 10)
	slack := sweeper.Slack()

	around := line.TightAround(tolerance)
	if want := (linegraph.Edge{From: a, To: c, Weight: 10}); around[0] != nil || around[2] != nil || *around[1] != want {
		t.Errorf("got %v, want only %v around b", around, want)
	}

	makespan := func(edges *graph.Edges, improvement ...float64) float64 {
		return graph.Variant(g, g.Calls(), edges, graph.Of(g).Work).Types(taskgraph.ByFunction).NewSweeper().Sweep(improvement)
	}
	if got := makespan(line.WithoutRivals(slack, tolerance), 0, 0.5, 0, 0, 0); got != 8 {
		t.Errorf("without x and with b halved the run takes %v, want 2 + 5 + 1", got)
	}
	if got := makespan(line.OnlyLongest(slack, tolerance), 0, 1, 1, 0, 0); got != 3 {
		t.Errorf("without y, and with no time in b and x, the run takes %v, want 2 + 1", got)
	}
}

func TestCountPathsAgreesWithListingThem(t *testing.T) {
	testenv.Check(t, 300, func(t *rapid.T) {
		drawn := testgraph.Cases(12, 3).Draw(t, "graph")
		isLongest := map[string]bool{}
		for _, path := range drawn.Paths {
			if drawn.Makespan(nil)-path.Length(nil) <= tolerance {
				isLongest[fmt.Sprint(path.Jobs)] = true
			}
		}
		want := float64(len(isLongest))

		g := drawn.Compile(t)
		sweeper := g.Types(taskgraph.ByFunction).NewSweeper()
		sweeper.Sweep(nil)
		got := linegraph.CountPaths(g, sweeper, sweeper.Slack(), tolerance)
		if got.Count != want || math.Abs(got.Log10-math.Log10(want)) > tolerance {
			t.Errorf("got %+v, want %v paths", got, want)
		}
	})
}
