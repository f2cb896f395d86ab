package optimize_test

import (
	"cmp"
	"context"
	"math"
	"math/bits"
	"slices"

	"pgregory.net/rapid"

	"github.com/pathtune/pathtune/internal/bench/synth"
	"github.com/pathtune/pathtune/internal/optimize"
	"github.com/pathtune/pathtune/internal/replay"
	"github.com/pathtune/pathtune/internal/testgraph"
	"github.com/pathtune/pathtune/lp"
	"github.com/pathtune/pathtune/taskgraph"
	"github.com/pathtune/pathtune/trace"
)

// In a generated case each function has another limit, one of them 0. Tests must not change these.
var (
	limits       = []float64{0.5, 0.5, 0.25, 0.5, 0, 1, 0.5}
	efforts      = []float64{1, 2, 1, 0.5, 1, 3, 1}
	equalEfforts = []float64{1, 1, 1, 1, 1, 1, 1}
	cases        = testgraph.Cases(14, len(limits))
)

func modelOf(g *taskgraph.Graph, by taskgraph.By) replay.Model {
	return replay.ModelOf(&trace.Run{Graph: g}, g.Types(by))
}

func problemOf(g *taskgraph.Graph, effort []float64, solver lp.Solver) *optimize.Problem {
	return optimize.NewProblem(modelOf(g, taskgraph.ByFunction), optimize.Costs{Limit: limits, Effort: effort}, solver)
}

// equalCosts gives all code the same limit, and an effort of 1.
func equalCosts(types *taskgraph.Types, limit float64) optimize.Costs {
	equal := optimize.Costs{Limit: make([]float64, types.Len()), Effort: make([]float64, types.Len())}
	for k := range types.Len() {
		if types.Function(k).Kind == taskgraph.Code {
			equal.Limit[k], equal.Effort[k] = limit, 1
		}
	}
	return equal
}

func equalProblem(model replay.Model, limit float64, solver lp.Solver) *optimize.Problem {
	return optimize.NewProblem(model, equalCosts(model.Types(), limit), solver)
}

// request is an objective for a run of any length. A zero field asks for nothing, and rounds ask for Keller's method.
type request struct {
	top, rounds         int
	malus, budget, goal float64
	separatesTies       bool
	by                  taskgraph.By
}

func (r request) objective(makespan float64) optimize.Objective {
	o := optimize.Unconstrained()
	o.Top = cmp.Or(r.top, o.Top)
	o.Malus = r.malus
	o.Budget = cmp.Or(r.budget, o.Budget)
	if r.goal > 0 {
		o.Target = new(makespan * (1 - r.goal))
	}
	return o
}

func (r request) solveUntil(ctx context.Context, t testgraph.Test, p *optimize.Problem) (optimize.Solution, *optimize.PathSteps) {
	t.Helper()
	var best optimize.Solution
	var steps *optimize.PathSteps
	var err error
	if r.rounds == 0 {
		best, err = p.Solve(ctx, r.objective(p.Makespan()))
	} else {
		method := optimize.PathMethod{Rounds: r.rounds, SeparatesTies: r.separatesTies, By: r.by}
		best, steps, err = p.SolveByPaths(ctx, r.objective(p.Makespan()), method)
	}
	if err != nil {
		t.Fatal(r, err)
	}
	return best, steps
}

func (r request) solve(t testgraph.Test, p *optimize.Problem) optimize.Solution {
	t.Helper()
	best, _ := r.solveUntil(context.Background(), t, p)
	return best
}

func endedContext() context.Context {
	ctx, cancel := context.WithCancel(context.Background())
	cancel()
	return ctx
}

func sharesOf(solution optimize.Solution) []float64 {
	shares := make([]float64, len(limits))
	for _, change := range solution.Changes {
		shares[change.Type] = change.Share
	}
	return shares
}

func tunedIn(shares []float64) (types []int) {
	for k, share := range shares {
		if share > 0 {
			types = append(types, k)
		}
	}
	return types
}

// bruteForce tries every set of at most top types, or with 0 of any number. Ties go to fewer types, then to the first names.
func bruteForce(c *testgraph.Case, top int) (best []int, makespan float64) {
	makespan = math.Inf(1)
	for set := range uint(1 << len(limits)) {
		if top > 0 && bits.OnesCount(set) > top {
			continue
		}
		shares := make([]float64, len(limits))
		for k := range shares {
			shares[k] = limits[k] * float64(set>>k&1)
		}
		types, length := tunedIn(shares), c.Makespan(shares)
		isEarlier := cmp.Or(len(types)-len(best), slices.Compare(types, best)) < 0
		if length < makespan-1e-9 || length < makespan+1e-9 && isEarlier {
			best, makespan = types, length
		}
	}
	return best, makespan
}

// checkLeast replays a plan on the list of all paths, and lowers each improvement in turn.
func checkLeast(t *rapid.T, c *testgraph.Case, solution optimize.Solution) {
	t.Helper()
	shares := sharesOf(solution)
	if replayed := c.Makespan(shares); math.Abs(replayed-solution.Makespan) > 1e-7 {
		t.Fatalf("the plan %v replays to %v, not %v", shares, replayed, solution.Makespan)
	}
	for _, k := range tunedIn(shares) {
		lower := slices.Clone(shares)
		lower[k] = max(0, shares[k]-1e-3)
		if shares[k] > limits[k] || c.Makespan(lower) <= solution.Makespan+1e-11 {
			t.Fatalf("f%d of the plan %v is above its limit or more than is needed", k, shares)
		}
	}
}

func mpiGraph(t testgraph.Test, program synth.MPI) *taskgraph.Graph {
	t.Helper()
	g, err := program.Graph()
	if err != nil {
		t.Fatal(err)
	}
	return g
}
