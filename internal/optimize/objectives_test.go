package optimize_test

import (
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/pathtune/pathtune/internal/bench/synth"
	"github.com/pathtune/pathtune/internal/testenv"
	"github.com/pathtune/pathtune/internal/testrun"
	"github.com/pathtune/pathtune/lp"
	"github.com/pathtune/pathtune/taskgraph"
)

var requests = []request{
	{top: 2},
	{},
	{malus: 0.04},
	{malus: 0.01, top: 2},
	{budget: 60},
	{budget: 1e4},
	{budget: 90, top: 2},
	{budget: 90, malus: 0.03},
	{goal: 0.2},
	{goal: 0.6},
	{goal: 0.15, top: 2},
	{goal: 0.2, budget: 70},
	{rounds: 1},
	{rounds: 1, top: 2},
	{rounds: 1, budget: 40},
	{rounds: 1, goal: 0.1},
	{rounds: 1, malus: 0.03},
	{rounds: 1, separatesTies: true},
	{rounds: 2},
	{rounds: math.MaxInt},
}

func TestObjectivesAgreeWithAnExplicitProgram(t *testing.T) {
	clp := testenv.CLP(t)
	testenv.Check(t, 30, func(t *rapid.T) {
		c := cases.Draw(t, "graph")
		for _, r := range requests {
			if r.rounds > 1 || r.separatesTies {
				continue
			}
			want, isEffort := newExplicit(c, r, clp).best(t, r)
			for _, solver := range []lp.Solver{lp.Gonum(), clp} {
				p := problemOf(c.Compile(t), efforts, solver)
				plan := r.solve(t, p)
				got := plan.Makespan + r.malus*p.Makespan()*float64(len(plan.Changes))
				if isEffort {
					got = p.Effort(plan.Changes...)
				}
				missesGoal := p.Misses(r.objective(p.Makespan()), plan.Makespan)
				if math.Abs(got-want) > 1e-6*max(want, 1) || missesGoal != (r.goal > 0 && !isEffort) {
					t.Fatalf("%+v, %s: got %v, want %v; %+v", r, solver.Name(), got, want, plan)
				}
			}
		}
	})
}

func TestPlansReplayAreLeastAndIgnoreScale(t *testing.T) {
	testenv.OnEachSolver(t, func(t *testing.T, solver lp.Solver) {
		testenv.Check(t, 30, func(t *rapid.T) {
			c := cases.Draw(t, "graph")
			g := c.Compile(t)
			c.Scale(1e9)
			scaled := c.Compile(t)
			for _, r := range requests {
				t.Logf("%+v", r)
				p := problemOf(g, efforts, solver)
				plan := r.solve(t, p)
				checkLeast(t, c, plan)
				o := r.objective(p.Makespan())
				if p.Effort(plan.Changes...) > o.Budget+1e-6 || len(plan.Changes) > o.Top || !plan.IsProved {
					t.Fatalf("the plan breaks its rules: %+v", plan)
				}

				other := sharesOf(r.solve(t, problemOf(scaled, efforts, solver)))
				if !slices.EqualFunc(sharesOf(plan), other, func(a, b float64) bool { return math.Abs(a-b) < 1e-6 }) {
					t.Fatalf("the plan is %v, and with all times scaled %v", sharesOf(plan), other)
				}
			}
		})
	})
}

func TestStoppedObjectivesKeepTheirRules(t *testing.T) {
	testenv.Check(t, 10, func(t *rapid.T) {
		c := cases.Draw(t, "graph")
		for _, r := range requests {
			p := problemOf(c.Compile(t), efforts, lp.Solver{})
			got, _ := r.solveUntil(endedContext(), t, p)
			o := r.objective(p.Makespan())
			if !testrun.Near(c.Makespan(sharesOf(got)), got.Makespan) || p.Effort(got.Changes...) > o.Budget {
				t.Fatalf("%+v: got %+v", r, got)
			}

			best := r.solve(t, problemOf(c.Compile(t), efforts, lp.Solver{}))
			hasBound := r.malus == 0 && (r.goal == 0 || p.Misses(o, got.Makespan))
			if hasBound && got.Bound > best.Makespan+1e-9 {
				t.Fatalf("%+v: got %+v, and in the end %+v", r, got, best)
			}
		}
	})
}

func TestGonumRefusesALargeProgram(t *testing.T) {
	g := mpiGraph(t, synth.MPI{Ranks: 8, Roles: 2, Steps: 100, Functions: 240, Barrier: 10, Seed: 1})
	_, err := equalProblem(modelOf(g, taskgraph.ByFunction), 0.3, lp.Gonum()).Solve(t.Context(), request{budget: 500}.objective(0))
	if !errors.Is(err, lp.ErrTooLarge) || !strings.Contains(err.Error(), "coinor-libclp1") {
		t.Errorf("got %v", err)
	}
}

func TestOfTwoTypesThatGainTheSameTheFirstNameWinsAtAnyScale(t *testing.T) {
	testenv.OnEachSolver(t, func(t *testing.T, solver lp.Solver) {
		for _, time := range []float64{3e-9, 3, 3e9} {
			g := testrun.Parse(t, fmt.Sprintf(`{"pathtune": 1, "tasks": [{"id": "t", "work": {"b": %[1]v, "a": %[1]v}}]}`, time)).Graph
			for _, r := range []request{{top: 1}, {top: 1, budget: 20}, {goal: 0.1}, {top: 1, rounds: 1}} {
				p := equalProblem(modelOf(g, taskgraph.ByFunction), 0.5, solver)
				if got := r.solve(t, p).Changes; len(got) != 1 || p.Types().Name(got[0].Type) != "a" {
					t.Errorf("%v, %+v: got %+v, want only a", time, r, got)
				}
			}
		}
	})
}
