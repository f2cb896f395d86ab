package optimize_test

import (
	"fmt"
	"math"
	"slices"
	"testing"

	"pgregory.net/rapid"

	"github.com/pathtune/pathtune/internal/bench/synth"
	"github.com/pathtune/pathtune/internal/optimize"
	"github.com/pathtune/pathtune/internal/testenv"
	"github.com/pathtune/pathtune/internal/testgraph"
	"github.com/pathtune/pathtune/internal/testrun"
	"github.com/pathtune/pathtune/lp"
	"github.com/pathtune/pathtune/taskgraph"
)

func TestRoundsEndAtTheShortestRun(t *testing.T) {
	testenv.OnEachSolver(t, func(t *testing.T, solver lp.Solver) {
		testenv.Check(t, 300, func(t *rapid.T) {
			c := cases.Draw(t, "graph")
			r := request{rounds: math.MaxInt, separatesTies: rapid.Bool().Draw(t, "separate ties")}
			got, steps := r.solveUntil(t.Context(), t, problemOf(c.Compile(t), equalEfforts, solver))

			isFalling := slices.IsSortedFunc(steps.Rounds, func(a, b optimize.Round) int {
				return int(math.Round(1e6 * (b.Makespan - a.Makespan)))
			})
			want, paths := c.Makespan(limits), len(criticalPaths(c))
			if math.Abs(got.Makespan-want) > 1e-7 || !isFalling || steps.Rounds[0].Paths.Count != float64(paths) {
				t.Fatalf("got %v in %+v, want %v and %d paths", got.Makespan, steps.Rounds, want, paths)
			}
		})
	})
}

// papersProgram is Keller's own: what comes off each task of the path, and a row for each outside edge.
// The sweeper is at the unchanged times.
func papersProgram(t *rapid.T, g *taskgraph.Graph, sweeper *taskgraph.Sweeper, limit float64, solver lp.Solver) float64 {
	path := sweeper.CriticalTasks()
	columns := make([]lp.Column, len(path))
	position := map[string]int{}
	for i, task := range path {
		position[g.ID(task)] = i
		columns[i].Cost = -1
		for work := range g.Work(task) {
			if g.Calls().FunctionAt(work.Site).Kind == taskgraph.Code {
				columns[i].Upper += limit * work.Time
			}
		}
	}

	program := solver.NewProgram(columns)
	defer program.Close()
	for edge, weight := range testgraph.OutsideEdges(g, path) {
		first, end := 0, len(path)
		row := lp.Row{Limit: g.Makespan() - weight}
		if edge.To != "" {
			end = position[edge.To]
			row.Limit = sweeper.Start(path[end]) - weight
		}
		if edge.From != "" {
			first = position[edge.From] + 1
			row.Limit -= sweeper.Finish(path[first-1])
		}
		for i := first; i < end; i++ {
			row.Terms = append(row.Terms, lp.Term{Column: i, Coefficient: 1})
		}
		program.Add(row)
	}
	savings, err := program.Solve(t.Context())
	if err != nil {
		t.Fatal(err)
	}

	makespan := g.Makespan()
	for _, saving := range savings {
		makespan -= saving
	}
	return makespan
}

// Short paths go through the pool, and long ones through the shortest-path search.
func TestPathMethodByTaskSolvesThePapersProgram(t *testing.T) {
	const limit = 0.3
	clp := testenv.CLP(t)
	testenv.Check(t, 40, func(t *rapid.T) {
		program := synth.MPI{Ranks: 5, Roles: 2, Functions: 6, Jitter: 0.5}
		program.Steps = rapid.OneOf(rapid.IntRange(10, 25), rapid.IntRange(26, 170)).Draw(t, "steps")
		program.Barrier = rapid.IntRange(2, 10).Draw(t, "steps between barriers")
		program.Seed = rapid.Uint64().Draw(t, "jitter")
		g := mpiGraph(t, program)
		sweeper := g.Types(taskgraph.ByFunction).NewSweeper()
		sweeper.Sweep(nil)

		p := equalProblem(modelOf(g, taskgraph.ByTask), limit, lp.Solver{})
		got, steps := request{rounds: 1, by: taskgraph.ByTask}.solveUntil(t.Context(), t, p)
		if want := papersProgram(t, g, sweeper, limit, clp); math.Abs(got.Makespan-want) > 1e-8 {
			t.Fatalf("got %v, want %v", got.Makespan, want)
		}

		weights := testgraph.OutsideEdges(g, sweeper.CriticalTasks())
		for _, target := range steps.Targets {
			stop := target.StoppedBy
			if (stop == nil) != (target.Share == limit) {
				t.Fatalf("%+v is stopped by %+v", target, stop)
			}
			if stop != nil && math.Abs(weights[testgraph.EndsOf(g, stop.From, stop.To)]-stop.Weight) > 1e-8 {
				t.Fatalf("%+v is stopped by %+v, which is no outside edge", target, stop)
			}
		}
	})
}

func TestSeparateTiesSolveEveryRivalInAnyOrder(t *testing.T) {
	// On its own s → a reaches 21, and s → b 23, since u holds s to 9.
	const text = `{"pathtune": 1,
		"tasks": [{"id": "s", "duration": 10}, {"id": %q, "duration": 20}, {"id": %q, "duration": 20}, {"id": "u", "duration": 9}],
		"edges": [{"from": "s", "to": "a"}, {"from": "s", "to": "b"}, {"from": "u", "to": "b"}]}`
	for _, order := range [][2]string{{"a", "b"}, {"b", "a"}} {
		g := testrun.Parse(t, fmt.Sprintf(text, order[0], order[1])).Graph
		got := request{rounds: 1, separatesTies: true}.solve(t, equalProblem(modelOf(g, taskgraph.ByFunction), 0.3, lp.Solver{}))
		if !testrun.Near(got.Makespan, 23) {
			t.Errorf("%v: got %v, want 23", order, got.Makespan)
		}
	}
}
