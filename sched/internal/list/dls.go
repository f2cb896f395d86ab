package list

import (
	"context"

	"github.com/pathtune/pathtune/sched/internal/core"
)

// DLS is Dynamic Level Scheduling, from Sih and Lee, "A Compile-Time Scheduling Heuristic for Interconnection-Constrained
// Heterogeneous Processor Architectures".
//
// It weighs urgency against waiting. A task's dynamic level on a processor is its static level less its start there, and the
// pair with the highest is appended. On unequal processors, a task also gains what it saves there against its mean time.
func DLS(ctx context.Context, p *core.Problem, _ uint64) core.Result {
	levels := staticLevels(p)
	meanCost := p.Means().Cost
	isUniform := p.IsUniform()

	// The least score wins, so the score is the dynamic level with its sign turned.
	return byPairs(ctx, p, levels, func(task, processor int, start float64) float64 {
		if isUniform {
			return start - levels[task]
		}
		return start - levels[task] + p.Cost(task, processor) - meanCost[task]
	})
}
