package optimize_test

import (
	"math"
	"os/exec"
	"regexp"
	"strconv"
	"strings"
	"testing"

	"github.com/pathtune/pathtune/internal/bench/synth"
	"github.com/pathtune/pathtune/internal/optimize"
	"github.com/pathtune/pathtune/internal/testenv"
	"github.com/pathtune/pathtune/lp"
	"github.com/pathtune/pathtune/taskgraph"
)

func optimumByCLP(t *testing.T, p *optimize.Problem, r request) float64 {
	t.Helper()
	var text strings.Builder
	if err := p.WriteMPS(&text, r.objective(p.Makespan())); err != nil {
		t.Fatal(err)
	}
	out, err := exec.CommandContext(t.Context(), testenv.Program(t, "clp"), testenv.Save(t, "graph.mps", text.String()), "-solve").Output()
	found := regexp.MustCompile(`Optimal objective (\S+)`).FindSubmatch(out)
	if err != nil || found == nil {
		t.Fatalf("%v: %s", err, out)
	}
	optimum, err := strconv.ParseFloat(string(found[1]), 64)
	if err != nil {
		t.Fatal(err)
	}
	return optimum
}

func TestAnotherSolverFindsTheSameOptimumInTheExport(t *testing.T) {
	withDelays := cases.Example(4).Compile(t)
	program := mpiGraph(t, synth.MPI{Ranks: 8, Roles: 3, Steps: 50, Functions: 12, Barrier: 6, Jitter: 0.2, Seed: 1})
	for _, g := range []*taskgraph.Graph{withDelays, program} {
		for _, r := range []request{{}, {budget: 40}, {goal: 0.1}} {
			p := equalProblem(modelOf(g, taskgraph.ByFunction), 0.3, lp.Solver{})
			plan := r.solve(t, p)
			got := plan.Makespan
			if r.goal > 0 {
				got = p.Effort(plan.Changes...)
			}
			if want := optimumByCLP(t, p, r); math.Abs(got/want-1) > 1e-5 {
				t.Errorf("%+v: got %v, and clp %v", r, got, want)
			}
		}
	}
}
