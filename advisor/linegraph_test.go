package advisor_test

import (
	"fmt"
	"maps"
	"math"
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

// ends names an outside edge. The start and the end of the run have no name.
type ends struct{ from, to string }

// allPairs is the paper's construction: from each task of the path, the longest way to each other that avoids the path.
func allPairs(g *taskgraph.Graph, path []taskgraph.Task) map[ends]float64 {
	name := func(t taskgraph.Task) string {
		if t == 0 || int(t) > g.Len() {
			return ""
		}
		return g.ID(t)
	}
	sink := taskgraph.Task(g.Len() + 1)
	incoming, hasSuccessor := make([][]taskgraph.Edge, sink+1), make([]bool, sink)
	for t := range g.Tasks() {
		if incoming[t] = slices.Collect(g.Edges(t)); incoming[t] == nil {
			incoming[t] = []taskgraph.Edge{{}}
		}
		for _, edge := range incoming[t] {
			hasSuccessor[edge.From] = true
		}
	}
	for t := range g.Tasks() {
		if !hasSuccessor[t] {
			incoming[sink] = append(incoming[sink], taskgraph.Edge{From: t})
		}
	}
	line, weights := slices.Concat([]taskgraph.Task{0}, path, []taskgraph.Task{sink}), map[ends]float64{}
	for i, u := range line[:len(line)-1] {
		reached := map[taskgraph.Task]float64{u: 0}
		for t := u + 1; t <= sink; t++ {
			longest := -1.0
			for _, edge := range incoming[t] {
				isStep := edge.From == u && (t == line[i+1] || strings.HasPrefix(name(line[i+1]), "sync.") && t == line[i+2])
				if before, ok := reached[edge.From]; ok && !isStep {
					longest = max(longest, before+edge.Delay)
				}
			}
			if longest >= 0 && slices.Contains(line, t) {
				weights[ends{name(u), name(t)}] = longest
			} else if longest >= 0 {
				for work := range g.Work(t) {
					longest += work.Time
				}
				reached[t] = longest
			}
		}
	}
	return weights
}

func endsOf(g *taskgraph.Graph, edge advisor.OutsideEdge) (e ends) {
	if edge.From != 0 {
		e.from = g.ID(edge.From)
	}
	if edge.To != 0 {
		e.to = g.ID(edge.To)
	}
	return e
}

func mpiGraph(t testing.TB, program synth.MPI) *taskgraph.Graph {
	t.Helper()
	g, err := program.Graph()
	if err != nil {
		t.Fatal(err)
	}
	return g
}

func TestOutsideEdgesAgreeWithAllPairs(t *testing.T) {
	for seed := range uint64(300) {
		g := testgraph.Random(seed, 16, 3).Compile(t)
		if seed%30 == 0 { // a path of more than 64 tasks, with and without barriers
			g = mpiGraph(t, synth.MPI{Ranks: 4, Roles: 1, Steps: 150, Functions: 5, Barrier: 7 + 10*int(seed), Jitter: 0.3, Seed: seed})
		}
		all := advisor.FindCriticalPath(&trace.Run{Graph: g}, advisor.PathOptions{OutsideEdges: math.MaxInt})
		got, want := map[ends]float64{}, allPairs(g, all.Tasks)
		for _, edge := range all.Outside.Tightest {
			got[endsOf(g, edge)] = edge.Weight
		}
		if len(all.Outside.Tightest) != len(want) || !maps.EqualFunc(got, want, func(a, b float64) bool { return math.Abs(a-b) < 1e-9 }) {
			t.Fatalf("seed %d: got %v, want %v", seed, got, want)
		}
		few := advisor.FindCriticalPath(&trace.Run{Graph: g}, advisor.PathOptions{OutsideEdges: 3}).Outside
		if few.Total != int64(len(want)) || !few.IsTotalExact ||
			!slices.EqualFunc(few.Tightest, all.Outside.Tightest[:min(3, len(want))], func(a, b advisor.OutsideEdge) bool { return a.Slack == b.Slack }) {
			t.Fatalf("seed %d: got %+v of %d", seed, few, len(want))
		}
	}
}

// kellersProgram is the paper's own: a target time for each task of the path, and a row for each outside edge.
func kellersProgram(t *testing.T, g *taskgraph.Graph, path *advisor.CriticalPath, limit float64) float64 {
	sweeper := g.Types(taskgraph.ByFunction).NewSweeper()
	sweeper.Sweep(nil)
	var columns []lp.Column // what comes off each task
	position := map[string]int{}
	for i, task := range path.Tasks {
		column := lp.Column{Cost: -1}
		for work := range g.Work(task) {
			if g.Calls().Functions[g.Calls().Sites[work.Site].Function].Kind == taskgraph.Code {
				column.Upper += limit * work.Time
			}
		}
		columns, position[g.ID(task)] = append(columns, column), i
	}
	program := testenv.CLP(t).NewProgram(columns)
	defer program.Close()
	for edge, weight := range allPairs(g, path.Tasks) {
		first, end, row := 0, len(path.Tasks), lp.Row{Limit: path.Makespan - weight}
		if edge.to != "" {
			end = position[edge.to]
			row.Limit = sweeper.Start(path.Tasks[end]) - weight
		}
		if edge.from != "" {
			first = position[edge.from] + 1
			row.Limit -= sweeper.Finish(path.Tasks[first-1])
		}
		for i := first; i < end; i++ {
			row.Terms = append(row.Terms, lp.Term{Column: i, Coefficient: 1})
		}
		program.Add(row)
	}
	saved, err := program.Solve(t.Context())
	if err != nil {
		t.Fatal(err)
	}
	makespan := path.Makespan
	for _, saving := range saved {
		makespan -= saving
	}
	return makespan
}

// Short paths go through the pool, and long ones through the shortest-path search.
func TestPathMethodByTaskSolvesThePapersProgram(t *testing.T) {
	for seed := range uint64(40) {
		g := mpiGraph(t, synth.MPI{Ranks: 5, Roles: 2, Steps: 10 + 4*int(seed), Functions: 6, Barrier: 2 + int(seed%9), Jitter: 0.5, Seed: seed})
		run := &trace.Run{Graph: g}
		path := advisor.FindCriticalPath(run, advisor.PathOptions{})
		plan := advise(t, run, advisor.Options{By: taskgraph.ByTask, Method: advisor.PathMethod, MaxImprovement: 0.3})
		if want := kellersProgram(t, g, path, 0.3); math.Abs(plan.Predicted-want) > 1e-8 {
			t.Fatalf("seed %d: got %v, want %v", seed, plan.Predicted, want)
		}
		weights := allPairs(g, path.Tasks)
		for _, target := range plan.Steps.Targets {
			stop := target.StoppedBy
			if (stop == nil) != (target.Improvement == target.Limit) || stop != nil && math.Abs(weights[endsOf(g, *stop)]-stop.Weight) > 1e-8 {
				t.Fatalf("seed %d: %+v is stopped by %+v", seed, target, stop)
			}
		}
	}
}

func replayByTask(t *testing.T, run *trace.Run, plan *advisor.Plan, lowered int) float64 {
	scenario := advisor.Scenario{By: taskgraph.ByTask}
	for i, r := range plan.Recommendations {
		if i == lowered {
			r.Improvement /= 2
		}
		scenario.Improvements = append(scenario.Improvements, advisor.Improvement{Type: r.Type, Share: r.Improvement})
	}
	p, err := advisor.WhatIf(run, scenario)
	if err != nil {
		t.Fatal(err)
	}
	return p.Predicted
}

func TestManyTasksAreTunedNoFurtherThanPays(t *testing.T) {
	run := &trace.Run{Graph: mpiGraph(t, synth.MPI{Ranks: 5, Roles: 2, Steps: 15, Functions: 6, Barrier: 5, Jitter: 0.5, Seed: 1})}
	testenv.OnEachSolver(t, func(t *testing.T, solver lp.Solver) {
		plan := advise(t, run, advisor.Options{By: taskgraph.ByTask, MaxImprovement: 0.3, Solver: solver})
		if math.Abs(replayByTask(t, run, plan, -1)-plan.Floor) > 1e-10 || len(plan.Warnings) > 0 {
			t.Fatalf("got %v and %v, want %v", plan.Predicted, plan.Warnings, plan.Floor)
		}
		for i, r := range plan.Recommendations {
			if replayByTask(t, run, plan, i) < plan.Predicted+1e-12 {
				t.Errorf("half of %v off %s does as well", r.Improvement, r.Type)
			}
		}
	})
	// A top that is never reached sends the same problem through the pool.
	for _, options := range []advisor.Options{{Budget: new(300.0)}, {Goal: new(0.1)}} {
		options.By, options.MaxImprovement, options.Solver = taskgraph.ByTask, 0.3, testenv.CLP(t)
		whole := advise(t, run, options)
		options.Top = 79
		if pooled := advise(t, run, options); math.Abs(whole.Predicted-pooled.Predicted) > 1e-8 || math.Abs(whole.Effort-pooled.Effort) > 1e-3 {
			t.Errorf("the whole graph gives %v for %v, and the pool %v for %v", whole.Predicted, whole.Effort, pooled.Predicted, pooled.Effort)
		}
	}
}

func TestCountsMorePathsThanCanBeListed(t *testing.T) {
	// With no jitter, each of 4 ranks is critical in each of 601 stretches between barriers.
	g := mpiGraph(t, synth.MPI{Ranks: 4, Roles: 1, Steps: 600, Functions: 1, Barrier: 1})
	if paths := advisor.FindCriticalPath(&trace.Run{Graph: g}, advisor.PathOptions{}).Paths; !math.IsInf(paths.Count, 1) || math.Abs(paths.Log10-601*math.Log10(4)) > 1e-6 {
		t.Errorf("got %+v, want 4^601", paths)
	}
}

func TestSeparateTiesSolveEveryRivalInAnyOrder(t *testing.T) {
	// On its own s → a reaches 21, and s → b 23, since u holds s to 9.
	for _, order := range [][2]string{{"a", "b"}, {"b", "a"}} {
		run := graphFile(t, fmt.Sprintf(`{"pathtune": 1, "tasks": [{"id": "s", "duration": 10}, {"id": %q, "duration": 20}, {"id": %q, "duration": 20},
			{"id": "u", "duration": 9}], "edges": [{"from": "s", "to": "a"}, {"from": "s", "to": "b"}, {"from": "u", "to": "b"}]}`, order[0], order[1]))
		if plan := advise(t, run, advisor.Options{Method: advisor.PathMethod, Ties: advisor.Separate, MaxImprovement: 0.3}); !near(plan.Predicted, 23) {
			t.Errorf("%v: got %v, want 23", order, plan.Predicted)
		}
	}
}

func TestALongPathIsTunedWhereItIsCheap(t *testing.T) {
	tasks := `{"id": "rival", "duration": 697}`
	for i := range 70 {
		tasks += fmt.Sprintf(`, {"id": "t%d", "duration": 10, "processor": 0}`, i)
	}
	run := graphFile(t, `{"pathtune": 1, "limits": {"rival": 0}, "tasks": [`+tasks+`]}`)
	testenv.OnEachSolver(t, func(t *testing.T, solver lp.Solver) {
		options := advisor.Options{MaxImprovement: 0.3, Solver: solver, Limits: []advisor.Limit{{Type: "t*", Effort: 1000}, {Type: "t12", Effort: 1}}}
		for _, options.Method = range []advisor.Method{advisor.PathMethod, advisor.ExactMethod} {
			if plan := advise(t, run, options); !near(plan.Predicted, 697) || math.Abs(plan.Effort-30) > 1e-3 && codes(plan.Warnings) != "not_least" {
				t.Errorf("got %v for %v, with %v", plan.Predicted, plan.Effort, plan.Warnings)
			}
		}
		options.Goal = new(2.0 / 700)
		if plan := advise(t, run, options); math.Abs(plan.Effort-20) > 1e-3 {
			t.Errorf("the goal takes %v, want 20", plan.Effort)
		}
	})
}
