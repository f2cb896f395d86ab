package list

import (
	"cmp"
	"context"

	"github.com/pathtune/pathtune/sched/internal/core"
)

// LAST is Localized Allocation of Static Tasks, from Baxter and Patel, "The LAST Algorithm: A Heuristic-Based Static Task
// Allocation Algorithm".
//
// It aims at little communication, and takes the ready task with the largest share of its edges to placed tasks. Ties go to
// the higher static level. The task is appended where it finishes first.
func LAST(ctx context.Context, p *core.Problem, _ uint64) core.Result {
	// The placed neighbours of a ready task are exactly its predecessors, so the share is known from the start.
	placedShare := make([]float64, p.Tasks())
	for task, preds := range p.Preds {
		edges := len(preds) + len(p.Succs[task])
		placedShare[task] = float64(len(preds)) / float64(max(1, edges))
	}
	byShare := highestFirst(placedShare)
	byLevel := highestFirst(staticLevels(p))
	compare := func(a, b int) int { return cmp.Or(byShare(a, b), byLevel(a, b)) }

	b := core.NewBuilder(p, core.Append)
	return byPriority(ctx, b, compare, b.BestSlot)
}
