package search

import (
	"context"
	"math/rand/v2"
	"slices"

	"github.com/pathtune/pathtune/sched/internal/core"
	"github.com/pathtune/pathtune/sched/internal/list"
)

// These are choices between time and quality.
const (
	// trialsPerTask sets how many priorities are tried on a small problem.
	trialsPerTask = 100
	// maxProbes limits the tasks and edges, times the processors, over all trials. A large graph then takes no longer.
	maxProbes = 10_000_000
	// changesPerTrial is how many tasks get another priority at most.
	changesPerTrial = 4
)

// improvePriorities is the search for problems with Demands, where a task's processor is no free choice.
//
// It ranks the tasks by their starts in the given schedule. Then it moves a few of them to a random rank, has all placed as
// by HEFT, and goes on from there unless that is longer.
func improvePriorities(ctx context.Context, p *core.Problem, best core.Result, seed uint64) core.Result {
	bound := best.LowerBound
	random := rand.New(rand.NewPCG(seed, randomStream))
	probes := 0
	priorities := make([]float64, p.Tasks())
	for task, start := range best.Start {
		priorities[task] = -start
		probes += (1 + len(p.Preds[task])) * p.Processors()
	}

	current := core.Infinite
	for range min(trialsPerTask*p.Tasks(), maxProbes/probes) {
		if best.IsProved() || ctx.Err() != nil {
			break
		}
		changed := slices.Clone(priorities)
		for range 1 + random.IntN(changesPerTrial) {
			changed[random.IntN(p.Tasks())] = -random.Float64() * best.Makespan
		}

		trial := list.Inserting(ctx, p, changed)
		trial.LowerBound = bound
		if trial.Makespan <= current {
			current = trial.Makespan
			priorities = changed
		}
		best = core.Shorter(best, trial)
	}
	return best
}
