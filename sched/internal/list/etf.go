package list

import (
	"context"

	"github.com/pathtune/pathtune/sched/internal/core"
)

// ETF is Earliest Time First, from Hwang, Chow, Anger and Lee, "Scheduling Precedence Graphs in Systems with Interprocessor
// Communication Times".
//
// It keeps the processors busy: of all ready tasks on all processors, it appends the one that can start first.
func ETF(ctx context.Context, p *core.Problem, _ uint64) core.Result {
	return byPairs(ctx, p, staticLevels(p), func(_, _ int, start float64) float64 { return start })
}
