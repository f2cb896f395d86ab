package exact

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/pathtune/pathtune/sched/internal/core"
)

func randomProblem(seed uint64) *core.Problem {
	random := rand.New(rand.NewPCG(seed, 7))
	n, processors, heaviest := 6+random.IntN(6), 2+random.IntN(3), 1+random.IntN(25)
	time := func(most int) float64 { return float64(random.IntN(most)) + float64(seed%2)*random.Float64() }
	p := &core.Problem{
		Table: make([][]float64, n), Preds: make([][]core.Edge, n), Succs: make([][]core.Edge, n),
		Speed: slices.Repeat([]float64{1}, processors), Bandwidth: slices.Repeat([]float64{1}, processors),
	}
	for to := range n {
		p.Work = append(p.Work, time(9))
		for from := range to {
			if volume := time(heaviest); random.IntN(4) == 0 || seed%3 == 0 && (from == 0 || to == n-1) {
				p.Preds[to], p.Succs[from] = append(p.Preds[to], core.Edge{Task: from, Volume: volume}), append(p.Succs[from], core.Edge{Task: to, Volume: volume})
			}
		}
	}
	return p
}

// On small graphs Solve ends in its first search. Here each must find the optimum alone, from no schedule at all.
func TestEachSearchFindsTheSameOptimum(t *testing.T) {
	for seed := range uint64(seeds) {
		p := randomProblem(seed)
		all := uint64(1)<<p.Tasks() - 1
		forward, backward, tightened := newTree(p), newTree(p.Reversed()), newTree(p)
		newDolls(tightened).tighten(t.Context(), 1e6, math.MaxInt)
		byAllocation := newAllocator(tightened)
		var results [4]core.Result
		forward.report(&results[0], p, forward.search(t.Context(), all, 1e6, math.MaxInt))
		backward.report(&results[1], p, backward.search(t.Context(), all, 1e6, math.MaxInt))
		tightened.report(&results[2], p, tightened.search(t.Context(), all, 1e6, math.MaxInt))
		byAllocation.report(&results[3], p, byAllocation.search(t.Context(), 1e6, math.MaxInt))
		for i, result := range results {
			if result.Start == nil || math.Abs(result.Makespan-results[0].Makespan) > 1e-7 {
				t.Fatalf("seed %d: search %d gives %v, and the first %v", seed, i, result.Makespan, results[0].Makespan)
			}
		}
	}
}

const seeds = 200
