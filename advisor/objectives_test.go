package advisor_test

import (
	"context"
	"errors"
	"fmt"
	"maps"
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
	"github.com/pathtune/pathtune/trace"
)

var efforts = []float64{1, 2, 1, 0.5, 1, 3, 1}

func objectives() map[string]advisor.Options {
	all := map[string]advisor.Options{
		"top": {Top: 2}, "all": {}, "malus": {Malus: 0.04}, "malus top": {Malus: 0.01, Top: 2},
		"budget": {Budget: new(60.0)}, "ample budget": {Budget: new(1e4)}, "budget top": {Budget: new(90.0), Top: 2}, "budget malus": {Budget: new(90.0), Malus: 0.03},
		"goal": {Goal: new(0.2)}, "far goal": {Goal: new(0.6)}, "goal top": {Goal: new(0.15), Top: 2}, "goal budget": {Goal: new(0.2), Budget: new(70.0)},
		"path": {Method: advisor.PathMethod}, "path top": {Method: advisor.PathMethod, Top: 2}, "path budget": {Method: advisor.PathMethod, Budget: new(40.0)},
		"path goal": {Method: advisor.PathMethod, Goal: new(0.1)}, "path malus": {Method: advisor.PathMethod, Malus: 0.03},
		"separate": {Method: advisor.PathMethod, Ties: advisor.Separate}, "two rounds": {Method: advisor.PathMethod, Rounds: 2},
		"all rounds": {Method: advisor.PathMethod, Rounds: advisor.AllRounds},
	}
	for name, options := range all {
		for k, effort := range efforts {
			options.Limits = append(options.Limits, advisor.Limit{Type: fmt.Sprint("f", k), Effort: effort})
		}
		all[name] = options
	}
	return all
}

// explicit is a problem written out over the list of all paths.
type explicit struct {
	*testgraph.Case
	limits []float64
	kept   *testgraph.Path // must stay a longest path
}

// solve minimises the makespan within a budget, or with a target of 0 or more the effort. It returns +Inf if it cannot.
func (e explicit) solve(t *testing.T, set uint, budget, target float64) float64 {
	columns := []lp.Column{{Cost: 1, Upper: math.Inf(1)}}
	if target >= 0 {
		columns[0] = lp.Column{Upper: target + 1e-10}
	}
	spending := lp.Row{Limit: budget}
	for k, limit := range e.limits {
		column := lp.Column{Upper: limit * float64(set>>k&1)}
		if target >= 0 {
			column.Cost = 100 * efforts[k]
		}
		columns, spending.Terms = append(columns, column), append(spending.Terms, lp.Term{Column: k + 1, Coefficient: 100 * efforts[k]})
	}
	program := testenv.CLP(t).NewProgram(columns)
	defer program.Close()
	program.Add(spending)
	add := func(path testgraph.Path, sign float64) {
		row := lp.Row{Terms: []lp.Term{{Column: 0, Coefficient: -sign}}, Limit: -sign * path.Length(make([]float64, functions))}
		for k, time := range path.Times {
			row.Terms = append(row.Terms, lp.Term{Column: k + 1, Coefficient: -sign * time})
		}
		program.Add(row)
	}
	for _, path := range e.Paths {
		add(path, 1)
	}
	if e.kept != nil {
		add(*e.kept, -1)
	}
	x, err := program.Solve(t.Context())
	if errors.Is(err, lp.ErrInfeasible) {
		return math.Inf(1)
	} else if err != nil {
		t.Fatal(err)
	}
	value := 0.0
	for j, column := range columns {
		value += column.Cost * x[j]
	}
	return value
}

// best tries every set of types. It returns the least effort for a goal within reach, and else the least makespan with its malus.
func (e explicit) best(t *testing.T, o advisor.Options) (value float64, isEffort bool) {
	makespan, budget := e.Makespan(make([]float64, functions)), 1e9
	if o.Budget != nil {
		budget = *o.Budget
	}
	shortest, cheapest := math.Inf(1), math.Inf(1)
	for set := range uint(1 << functions) {
		count := bits.OnesCount(set)
		if o.Top > 0 && count > o.Top || o.Top == 0 && o.Malus == 0 && count < functions {
			continue
		}
		shortest = min(shortest, e.solve(t, set, budget, -1)+o.Malus*makespan*float64(count))
		if o.Goal != nil {
			cheapest = min(cheapest, e.solve(t, set, budget, makespan*(1-*o.Goal)))
		}
	}
	if !math.IsInf(cheapest, 1) {
		return cheapest, true
	}
	return shortest, false
}

func criticalPaths(c *testgraph.Case) (paths []testgraph.Path) {
	none := make([]float64, functions)
	for _, path := range c.Paths {
		isRepeat := slices.ContainsFunc(paths, func(other testgraph.Path) bool { return slices.Equal(other.Jobs, path.Jobs) })
		if path.Length(none) > c.Makespan(none)-1e-11 && !isRepeat {
			paths = append(paths, path)
		}
	}
	return paths
}

// forMethod narrows a problem to the first round of the path method.
func (e explicit) forMethod(method advisor.Method) explicit {
	if method == advisor.ExactMethod {
		return e
	}
	critical := criticalPaths(e.Case)
	e.limits = slices.Clone(e.limits)
	for k := range e.limits {
		if !slices.ContainsFunc(critical, func(path testgraph.Path) bool { return path.Times[k] > 0 }) {
			e.limits[k] = 0
		}
	}
	if len(critical) == 1 {
		e.kept = &critical[0]
	}
	return e
}

func TestObjectivesAgreeWithAnExplicitProgram(t *testing.T) {
	solvers := []lp.Solver{lp.Gonum(), testenv.CLP(t)}
	for seed := range uint64(seeds) {
		c, run, limits := randomRun(t, seed)
		for name, options := range objectives() {
			if options.Rounds > 0 || options.Ties == advisor.Separate {
				continue
			}
			want, isEffort := explicit{Case: c, limits: limits}.forMethod(options.Method).best(t, options)
			for _, options.Solver = range solvers {
				plan := advise(t, run, options)
				got := plan.Predicted + options.Malus*plan.Makespan*float64(len(plan.Recommendations))
				if isEffort {
					got = plan.Effort
				}
				if math.Abs(got-want) > 1e-6*max(want, 1) || plan.MissesGoal != (options.Goal != nil && !isEffort) {
					t.Fatalf("seed %d, %s, %s: got %v, want %v; %v", seed, name, options.Solver.Name(), got, want, sharesOf(plan))
				}
			}
		}
	}
}

const seeds = 30

func TestPlansReplayAreLeastAndIgnoreScale(t *testing.T) {
	testenv.OnEachSolver(t, func(t *testing.T, solver lp.Solver) {
		for seed := uint64(260); seed < 260+seeds; seed++ { // 272 has two single types that gain the same
			c, run, limits := randomRun(t, seed)
			c.Scale(1e9)
			scaled := &trace.Run{Graph: c.Compile(t), Limits: run.Limits}
			for name, options := range objectives() {
				t.Run(fmt.Sprint(name, " ", seed), func(t *testing.T) {
					options.Solver = solver
					plan := advise(t, run, options)
					checkLeast(t, c, plan, limits)
					if options.Budget != nil && plan.Effort > *options.Budget+1e-6 || options.Top > 0 && len(plan.Recommendations) > options.Top || !plan.Optimal {
						t.Errorf("the plan breaks its rules: %+v", plan)
					}
					if other := sharesOf(advise(t, scaled, options)); !slices.EqualFunc(sharesOf(plan), other, func(a, b float64) bool { return math.Abs(a-b) < 1e-6 }) {
						t.Errorf("the plan is %v, and with all times scaled %v", sharesOf(plan), other)
					}
				})
			}
		}
	})
}

func TestRoundsEndAtTheShortestRun(t *testing.T) {
	testenv.OnEachSolver(t, func(t *testing.T, solver lp.Solver) {
		for seed := range uint64(300) {
			c, run, limits := randomRun(t, seed)
			plan := advise(t, run, advisor.Options{Method: advisor.PathMethod, Rounds: advisor.AllRounds, Ties: advisor.Ties(seed / 2 % 2), Solver: solver})
			rounds := plan.Steps.Rounds
			isFalling := slices.IsSortedFunc(rounds, func(a, b advisor.Round) int { return int(math.Round(1e6 * (b.Makespan - a.Makespan))) })
			if want := c.Makespan(limits); math.Abs(plan.Predicted-want) > 1e-7 || !isFalling || rounds[0].Paths.Count != float64(len(criticalPaths(c))) {
				t.Fatalf("seed %d: got %v in %+v, want %v and %d paths", seed, plan.Predicted, rounds, want, len(criticalPaths(c)))
			}
		}
	})
}

func TestStoppedObjectivesKeepTheirRules(t *testing.T) {
	ended, cancel := context.WithCancel(t.Context())
	cancel()
	c, run, _ := randomRun(t, 2)
	for name, options := range objectives() {
		plan, err := advisor.Advise(ended, run, options)
		if err != nil || plan.Optimal || math.Abs(c.Makespan(sharesOf(plan))-plan.Predicted) > 1e-9 || options.Budget != nil && plan.Effort > *options.Budget ||
			plan.Bound != nil && *plan.Bound > advise(t, run, options).Predicted+1e-9 {
			t.Errorf("%s: got %+v, %v", name, plan, err)
		}
	}
}

func TestGonumRefusesALargeProgram(t *testing.T) {
	g, err := synth.MPI{Ranks: 8, Roles: 2, Steps: 100, Functions: 240, Barrier: 10, Seed: 1}.Graph()
	if err != nil {
		t.Fatal(err)
	}
	_, err = advisor.Advise(t.Context(), &trace.Run{Graph: g}, advisor.Options{MaxImprovement: 0.3, Budget: new(500.0), Solver: lp.Gonum()})
	if !errors.Is(err, lp.ErrTooLarge) || !strings.Contains(err.Error(), "coinor-libclp1") {
		t.Errorf("got %v", err)
	}
}

func TestEffortFromLines(t *testing.T) {
	run := serial(t, "long", "short", "unknown", "priced")
	for i, lastLine := range []int{40, 10, 0, 20} {
		run.Graph.Calls().Functions[i].Line, run.Graph.Calls().Functions[i].LastLine = 1, lastLine
	}
	// A percent costs 40, 10, the median of 20, and 15. So 30% off the second and fourth leaves 100 for 5% off the third.
	plan := advise(t, run, advisor.Options{MaxImprovement: 0.3, EffortFromLines: true, Budget: new(850.0), Limits: []advisor.Limit{{Type: "priced", Effort: 15}}})
	if want := map[string]float64{"short": 0.3, "priced": 0.3, "unknown": 0.05}; !maps.Equal(improvements(plan), want) || codes(plan.Warnings) != "unknown_length" {
		t.Errorf("got %v and %v, want %v", improvements(plan), plan.Warnings, want)
	}
}
