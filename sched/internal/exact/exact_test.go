package exact

import (
	"context"
	"math"
	"testing"

	"pgregory.net/rapid"

	"github.com/pathtune/pathtune/internal/testenv"
	"github.com/pathtune/pathtune/sched/internal/core"
	"github.com/pathtune/pathtune/sched/internal/coretest"
)

// solveByEachSearch has each find the optimum alone, from no schedule at all. On small graphs Solve would end in its first.
func solveByEachSearch(t *rapid.T, p *core.Problem) map[string]core.Result {
	const longerThanAny = 1e6
	results := map[string]core.Result{}
	for _, c := range []struct {
		name     string
		search   func(*solver, context.Context, int) bool
		tightens bool
	}{
		{name: "forward", search: (*solver).searchForward},
		{name: "backward", search: (*solver).searchBackward},
		{name: "forward after the dolls", search: (*solver).searchForward, tightens: true},
		{name: "by allocation", search: (*solver).searchByAllocation, tightens: true},
	} {
		s := newSolver(p, core.Result{Makespan: longerThanAny})
		if c.tightens {
			s.tightenBounds(t.Context(), math.MaxInt)
		}
		if isDone := c.search(s, t.Context(), math.MaxInt); !isDone || s.best.Start == nil {
			t.Fatalf("%s did not end, or found no schedule", c.name)
		}
		results[c.name] = s.best
	}
	return results
}

func expectAll(t *rapid.T, results map[string]core.Result, want float64) {
	for name, result := range results {
		if math.Abs(result.Makespan-want) > 1e-7 {
			t.Errorf("%s gives %v, want %v", name, result.Makespan, want)
		}
	}
}

func TestEachSearchAgreesWithBruteForce(t *testing.T) {
	testenv.Check(t, 150, func(t *rapid.T) {
		p := coretest.Draw(t, coretest.DrawEvenly(t, 3, 7, "tasks"), coretest.DrawEvenly(t, 2, 3, "processors"))
		expectAll(t, solveByEachSearch(t, p), coretest.Optimum(p))
	})
}

// These are too large for brute force.
func TestEachSearchFindsTheSameOptimum(t *testing.T) {
	testenv.Check(t, 200, func(t *rapid.T) {
		p := coretest.Draw(t, coretest.DrawEvenly(t, 6, 11, "tasks"), coretest.DrawEvenly(t, 2, 4, "processors"))
		results := solveByEachSearch(t, p)
		expectAll(t, results, results["forward"].Makespan)
	})
}

// A chain uses every bit of a set. Its last task forks into two of 2 over edges of 1, so that 3 must follow it.
func TestTheLargestGraphIsSearched(t *testing.T) {
	const chain = maxSetSize - 2
	p := coretest.New(2, make([]float64, maxSetSize)...)
	for task := range chain {
		p.Work[task] = 1
		coretest.Connect(p, task, task+1, 1)
	}
	coretest.Connect(p, chain-1, chain+1, 1)
	p.Work[chain] = 2
	p.Work[chain+1] = 2

	s := newSolver(p, core.Result{Makespan: 1000})
	if !s.searchForward(t.Context(), math.MaxInt) || s.best.Makespan != chain+3 {
		t.Errorf("got %v, want %v", s.best.Makespan, chain+3)
	}
}
