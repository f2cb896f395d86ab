package list

import (
	"context"

	"github.com/pathtune/pathtune/sched/internal/core"
)

// HEFT is Heterogeneous Earliest Finish Time, from Topcuoglu, Hariri and Wu, "Performance-Effective and Low-Complexity Task
// Scheduling for Heterogeneous Computing".
//
// It takes the ready task of highest bottom level, so edges count towards its urgency. The task goes where it finishes
// first, which may be an idle stretch between two tasks that are placed already.
func HEFT(ctx context.Context, p *core.Problem, _ uint64) core.Result {
	return Inserting(ctx, p, p.BottomLevels(p.Means()))
}

// Inserting is HEFT with any priorities, the highest first.
func Inserting(ctx context.Context, p *core.Problem, priorities []float64) core.Result {
	b := core.NewBuilder(p, core.Insert)
	return byPriority(ctx, b, highestFirst(priorities), b.BestSlot)
}
