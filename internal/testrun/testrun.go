// Package testrun makes small runs for the tests of the advisor and of the packages under it.
// They are written out by hand, so that a test can work out what it expects beside them.
package testrun

import (
	"math"
	"strings"
	"testing"

	"github.com/pathtune/pathtune/internal/testenv"
	"github.com/pathtune/pathtune/taskgraph"
	"github.com/pathtune/pathtune/trace"
)

// TwoSteps has two processors that meet twice. Each time one is late in "moving", though their totals in it agree;
// p1 is always late in "still". The run takes 2 x (9 + 1), each meeting costing 1.
const TwoSteps = `{"pathtune": 1, "functions": [{"name": "MPI_Allreduce", "kind": "mpi"}], "tasks": [
 {"id": "a0", "processor": "p0", "work": {"moving": 8, "still": 1}},
 {"id": "a1", "processor": "p1", "work": {"moving": 2, "still": 3}},
 {"id": "b0", "processor": "p0", "work": {"MPI_Allreduce": 1, "moving": 0.5, "still": 0.5}},
 {"id": "b1", "processor": "p1", "work": {"MPI_Allreduce": 1, "moving": 6.5, "still": 2.5}},
 {"id": "c0", "processor": "p0", "work": {"MPI_Allreduce": 1}},
 {"id": "c1", "processor": "p1", "work": {"MPI_Allreduce": 1}}],
 "edges": [{"from": "a0", "to": "b1"}, {"from": "a1", "to": "b0"}, {"from": "b0", "to": "c1"}, {"from": "b1", "to": "c0"}]}`

// Nested has one rank that runs main > setup > io for 6, and then main > loop for 14: loop 1, solve 4, io 1 below solve,
// and 8 in MPI.
const Nested = `{"pathtune": 1, "unit": "s", "functions": [{"name": "MPI_Send", "kind": "mpi"}],
 "calls": [
  {"function": "main", "visits": 1},
  {"function": "setup", "caller": 0, "visits": 1},
  {"function": "io", "caller": 1, "visits": 1},
  {"function": "loop", "caller": 0, "visits": 1},
  {"function": "solve", "caller": 3, "visits": 1000000},
  {"function": "io", "caller": 4, "visits": 2000000},
  {"function": "MPI_Send", "caller": 3},
  {"function": "MPI_Send", "caller": 0}],
 "tasks": [{"id": "t", "processor": 0, "work": {"setup": 2, "io": 5, "loop": 1, "solve": 4, "MPI_Send": 8}, "split": [
  {"call": 1, "time": 2}, {"call": 2, "time": 4}, {"call": 3, "time": 1}, {"call": 4, "time": 4},
  {"call": 5, "time": 1}, {"call": 6, "time": 7}, {"call": 7, "time": 1}]}]}`

// Read reads an input with the default options.
func Read(t testing.TB, path string) *trace.Run {
	t.Helper()
	run, err := trace.Read(t.Context(), path, trace.Options{})
	if err != nil {
		t.Fatal(err)
	}
	return run
}

// Parse reads the text of a graph file.
func Parse(t testing.TB, text string) *trace.Run {
	t.Helper()
	return Read(t, testenv.Save(t, "graph.json", text))
}

// Serial makes a run with one task, "only", in which each function takes 1. Those whose names begin with MPI_ are MPI.
func Serial(t testing.TB, names ...string) *trace.Run {
	t.Helper()
	workload := taskgraph.Workload{Jobs: []taskgraph.Job{{ID: "only"}}}
	for _, name := range names {
		function := taskgraph.Function{Name: name}
		if strings.HasPrefix(name, "MPI_") {
			function.Kind = taskgraph.MPI
		}
		workload.Jobs[0].Work = append(workload.Jobs[0].Work, taskgraph.Work{Site: workload.Calls.SiteOf(function), Time: 1})
	}

	g, err := taskgraph.Compile(&workload, taskgraph.Placement{})
	if err != nil {
		t.Fatal(err)
	}
	return &trace.Run{Graph: g}
}

// CodeTimes returns the time of each function of code that has any.
func CodeTimes(g *taskgraph.Graph) map[string]float64 {
	times := map[string]float64{}
	for task := range g.Tasks() {
		for work := range g.Work(task) {
			if function := g.Calls().FunctionAt(work.Site); function.Kind == taskgraph.Code && work.Time > 0 {
				times[function.Name] += work.Time
			}
		}
	}
	return times
}

// Codes returns those of the warnings, with spaces between them.
func Codes(warnings []trace.Warning) string {
	var codes []string
	for _, w := range warnings {
		codes = append(codes, w.Code)
	}
	return strings.Join(codes, " ")
}

// Near reports whether two numbers of the size of these runs' times differ only by rounding.
func Near(a, b float64) bool { return math.Abs(a-b) < 1e-9 }
