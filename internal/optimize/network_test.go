package optimize_test

import (
	"flag"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/pathtune/pathtune/internal/optimize"
	"github.com/pathtune/pathtune/internal/replay"
	"github.com/pathtune/pathtune/internal/testenv"
	"github.com/pathtune/pathtune/internal/testrun"
	"github.com/pathtune/pathtune/lp"
	"github.com/pathtune/pathtune/taskgraph"
)

var largeNetworks = flag.Int("large-networks", 2, "how many graphs of up to 2,000 tasks to hold against CLP")

// layers describes a graph in which each task waits for some in the layer before, and now and then for an earlier one.
type layers struct {
	Tasks, Width, Links int
	// MeetEvery is the number of layers from one barrier to the next.
	MeetEvery                      int
	HasTies, HasDelays, AreUnequal bool
	// SharesTasks puts a second function into each task.
	SharesTasks bool
	Seed        uint64
}

func drawLayers(t *rapid.T, fewest, most int) layers {
	return layers{
		Tasks:       most - rapid.IntRange(0, most-fewest).Draw(t, "fewer"),
		Width:       rapid.SampledFrom([]int{5, 3, 12, 2, 30, 1, most}).Draw(t, "width"),
		Links:       rapid.SampledFrom([]int{2, 1, 3}).Draw(t, "links"),
		MeetEvery:   rapid.SampledFrom([]int{most, 3, 8}).Draw(t, "meetEvery"),
		HasTies:     rapid.Bool().Draw(t, "ties"),
		HasDelays:   rapid.Bool().Draw(t, "delays"),
		AreUnequal:  rapid.Bool().Draw(t, "unequal"),
		SharesTasks: rapid.Bool().Draw(t, "shares"),
		Seed:        rapid.Uint64().Draw(t, "seed"),
	}
}

// taskCase is a graph with a type for each piece of work.
type taskCase struct {
	model replay.Model
	costs optimize.Costs
}

func (l layers) build(t *rapid.T) taskCase {
	random := rand.New(rand.NewPCG(l.Seed, 1))
	time := func() float64 {
		if l.HasTies {
			return float64(random.IntN(3))
		}
		return 3 * random.Float64()
	}

	var w taskgraph.Workload
	var costs optimize.Costs
	addWork := func(time float64) taskgraph.Work {
		k := len(costs.Limit)
		w.Calls.Functions = append(w.Calls.Functions, taskgraph.Function{Name: fmt.Sprintf("f%04d", k)})
		w.Calls.Sites = append(w.Calls.Sites, taskgraph.Site{Function: k, Caller: taskgraph.None})
		limit, effort := 0.3, 1.0
		if l.AreUnequal {
			limit, effort = limits[random.IntN(len(limits))], efforts[random.IntN(len(efforts))]
		}
		costs.Limit, costs.Effort = append(costs.Limit, limit), append(costs.Effort, effort)
		return taskgraph.Work{Site: k, Time: time}
	}
	for task := range l.Tasks {
		job := taskgraph.Job{ID: fmt.Sprint("t", task), Work: []taskgraph.Work{addWork(1 + time())}}
		if l.SharesTasks {
			job.Work = append(job.Work, addWork(time()))
		}
		w.Jobs = append(w.Jobs, job)
		for _, from := range l.waitedForBy(task, random) {
			w.Dependencies = append(w.Dependencies, taskgraph.Dependency{From: from, To: task})
			if l.HasDelays && random.IntN(2) == 0 {
				w.Dependencies[len(w.Dependencies)-1].Delay = time() * time()
			}
		}
	}

	g, err := taskgraph.Compile(&w, taskgraph.Placement{})
	if err != nil {
		t.Fatal(err)
	}
	return taskCase{model: modelOf(g, taskgraph.ByFunction), costs: costs}
}

// waitedForBy makes the last task of each stretch of layers a barrier, which some edges bypass.
func (l layers) waitedForBy(task int, random *rand.Rand) (tasks []int) {
	period := l.Width*l.MeetEvery + 1
	first, place := task-task%period, task%period
	switch {
	case place == period-1:
		for from := first; from < task; from++ {
			tasks = append(tasks, from)
		}
	case place >= l.Width:
		for range l.Links {
			tasks = append(tasks, first+(place/l.Width-1)*l.Width+random.IntN(l.Width))
		}
	case first > 0:
		tasks = append(tasks, first-1)
	}
	if task > l.Width && random.IntN(8) == 0 {
		tasks = append(tasks, max(0, task-l.Width-random.IntN(2*l.Width)))
	}
	slices.Sort(tasks)
	return slices.Compact(tasks)
}

// problem has no solver that could take it.
func (c taskCase) problem() *optimize.Problem {
	return optimize.NewProblem(c.model, c.costs, lp.Gonum())
}

// leastEffort gives a solver the program with a row for each edge, in terms of each task's finish.
func (c taskCase) leastEffort(t *rapid.T, solver lp.Solver, makespan float64) float64 {
	types := c.model.Types()
	g := types.Graph()
	var columns []lp.Column
	for k, limit := range c.costs.Limit {
		columns = append(columns, lp.Column{Cost: 100 * c.costs.Effort[k], Upper: limit})
	}
	finishOf := func(task taskgraph.Task) int { return len(c.costs.Limit) + int(task) - 1 }
	program := solver.NewProgram(append(columns, slices.Repeat([]lp.Column{{Upper: makespan * (1 + 1e-12)}}, g.Len())...))
	defer program.Close()

	for task := range g.Tasks() {
		own := lp.Row{Terms: []lp.Term{{Column: finishOf(task), Coefficient: -1}}}
		for k, work := range types.Work(task) {
			own.Terms = append(own.Terms, lp.Term{Column: k, Coefficient: -work.Time})
			own.Limit -= work.Time
		}
		program.Add(own)
		for edge := range g.Edges(task) {
			if edge.From > 0 {
				terms := append(slices.Clone(own.Terms), lp.Term{Column: finishOf(edge.From), Coefficient: 1})
				program.Add(lp.Row{Terms: terms, Limit: own.Limit - edge.Delay})
			}
		}
	}
	x, err := program.Solve(t.Context())
	if err != nil {
		t.Fatal(err)
	}
	effort := 0.0
	for k, column := range columns {
		effort += column.Cost * x[k]
	}
	return effort
}

func isNearEffort(got, want float64) bool { return math.Abs(got-want) <= 1e-6*(1+want) }

// checkPlan holds a goal, the budget for the same point of the curve, and the curve itself against the solver.
func (c taskCase) checkPlan(t *rapid.T, solver lp.Solver, partOfAllGain float64) {
	p := c.problem()
	target := p.Makespan() - partOfAllGain*(p.Makespan()-p.Floor())
	want := c.leastEffort(t, solver, target)
	requests := []request{{goal: 1 - target/p.Makespan()}, {budget: want}}
	if want == 0 { // nothing can be gained
		return
	}
	if partOfAllGain == 1 {
		requests = append(requests, request{}, request{budget: 2 * want}, request{goal: 1})
	}
	for _, r := range requests {
		got := r.solve(t, p)
		replayed := c.model.Makespan(got.Changes.Shares(c.model.Types()))
		effort := p.Effort(got.Changes...)
		if !got.IsProved || got.Untrimmed != nil || math.Abs(replayed-target) > 1e-7*target || !isNearEffort(effort, want) {
			t.Fatalf("%+v: got %v for %v, proved: %v; want %v for %v", r, replayed, effort, got.IsProved, target, want)
		}
	}

	if got := effortOnCurve(t, p, target); !isNearEffort(got, want) {
		t.Fatalf("the curve reaches %v for %v, want %v", target, got, want)
	}
}

func effortOnCurve(t *rapid.T, p *optimize.Problem, makespan float64) float64 {
	curve, err := p.EffortCurve(t.Context())
	if err != nil || curve.EndsEarly || curve.LacksCorners {
		t.Fatal(curve, err)
	}
	for i, right := range curve.Corners[1:] {
		left := curve.Corners[i]
		if right.Predicted <= makespan {
			return left.Effort + (right.Effort-left.Effort)*(left.Predicted-makespan)/(left.Predicted-right.Predicted)
		}
	}
	return curve.Corners[len(curve.Corners)-1].Effort
}

func TestPlansByTaskEqualCLPs(t *testing.T) {
	solver := testenv.CLP(t)
	property := func(fewest, most int) func(*rapid.T) {
		return func(t *rapid.T) {
			c := drawLayers(t, fewest, most).build(t)
			c.checkPlan(t, solver, rapid.SampledFrom([]float64{0.5, 1, 0.02, 0.9}).Draw(t, "part"))
		}
	}
	testenv.Check(t, 60, property(90, 150))
	testenv.Check(t, *largeNetworks, property(1000, 2000))
}

func TestTheCurveOfFunctionsAgreesWithEachGoal(t *testing.T) {
	testenv.Check(t, 40, func(t *rapid.T) {
		p := problemOf(cases.Draw(t, "case").Compile(t), efforts, lp.Gonum())
		goal := rapid.Float64Range(0.01, 1).Draw(t, "part") * (1 - p.Floor()/p.Makespan())
		if !(goal > 0) {
			return
		}
		want := p.Effort(request{goal: goal}.solve(t, p).Changes...)
		if got := effortOnCurve(t, p, p.Makespan()*(1-goal)); math.Abs(got-want) > 1e-4 {
			t.Fatalf("the curve gains %v for %v, want %v", goal, got, want)
		}
	})
}

func TestTheBestTwoTasksAreThoseOfAllPairs(t *testing.T) {
	testenv.Check(t, 30, func(t *rapid.T) {
		shape := drawLayers(t, 80, 90)
		shape.SharesTasks = false
		c := shape.build(t)
		want := math.Inf(1)
		for a := range c.costs.Limit {
			for b := range a {
				shares := make([]float64, len(c.costs.Limit))
				shares[a], shares[b] = c.costs.Limit[a], c.costs.Limit[b]
				want = min(want, c.model.Makespan(shares))
			}
		}
		if got := (request{top: 2}).solve(t, c.problem()); !got.IsProved || !testrun.Near(got.Makespan, want) || len(got.Changes) > 2 {
			t.Fatalf("got %+v, want %v", got, want)
		}
	})
}

func TestAStoppedSearchByTaskKeepsItsRules(t *testing.T) {
	p := equalProblem(eightyTasks(t), 0.3, lp.Gonum())
	best := request{budget: 300}.solve(t, p)
	got, _ := request{budget: 300}.solveUntil(endedContext(), t, p)
	if got.IsProved || p.Effort(got.Changes...) > 300+1e-9 || got.Makespan >= p.Makespan() || got.Bound > best.Makespan {
		t.Errorf("under a budget got %+v, where the best is %v", got, best.Makespan)
	}
	got, _ = request{goal: 0.1}.solveUntil(endedContext(), t, p)
	if got.IsProved || p.MakespanAt(got.Changes) > 0.9*p.Makespan()+1e-12 {
		t.Errorf("for a goal got %+v, want at most %v", got, 0.9*p.Makespan())
	}
	got, _ = request{}.solveUntil(endedContext(), t, p)
	if got.Untrimmed == nil || !testrun.Near(got.Makespan, p.Floor()) {
		t.Errorf("got %+v, want %v and a doubt", got, p.Floor())
	}
}

// Four ranks take 500 equal steps, and after each wait for a neighbour. No three tasks gain anything, and each four gain 0.3.
func TestEqualTasksAreNotTriedOneByOne(t *testing.T) {
	var tasks, edges []string
	for i := range 2000 {
		tasks = append(tasks, fmt.Sprintf(`{"id": "t%d", "duration": 1, "processor": %d}`, i, i%4))
		if i >= 4 {
			edges = append(edges, fmt.Sprintf(`{"from": "t%d", "to": "t%d"}`, i-i%4-4+(i+1)%4, i))
		}
	}
	text := `{"pathtune": 1, "tasks": [` + strings.Join(tasks, ",") + `], "edges": [` + strings.Join(edges, ",") + `]}`
	model := modelOf(testrun.Parse(t, text).Graph, taskgraph.ByTask)
	for top, want := range map[int]float64{3: 500, 4: 499.7, 7: 499.7} {
		p := equalProblem(model, 0.3, lp.Gonum())
		if got := (request{top: top}).solve(t, p); !got.IsProved || !testrun.Near(got.Makespan, want) || p.Sweeps() > 250 {
			t.Errorf("the best %d: got %+v in %d sweeps, want %v", top, got, p.Sweeps(), want)
		}
	}
}
