package list

import (
	"cmp"
	"context"
	"slices"

	"github.com/pathtune/pathtune/sched/internal/core"
)

// MCP is Modified Critical Path, from Wu and Gajski, "Hypertool: A Programming Aid for Message-Passing Systems".
//
// It takes the ready task whose latest possible start comes first, which is the one of highest bottom level. Ties go to the
// task whose descendants must start sooner. The task goes where it finishes first, idle stretches included.
func MCP(ctx context.Context, p *core.Problem, _ uint64) core.Result {
	byLevel := highestFirst(p.BottomLevels(p.Means()))
	descendants := mostUrgentDescendants(p, byLevel)
	compare := func(a, b int) int {
		if order := byLevel(a, b); order != 0 {
			return order
		}
		return slices.CompareFunc(descendants[a], descendants[b], byLevel)
	}

	b := core.NewBuilder(p, core.Insert)
	return byPriority(ctx, b, compare, b.BestSlot)
}

// maxDescendants is how many of them settle a tie. It is a choice, because comparing all would take quadratic time.
const maxDescendants = 64

// mostUrgentDescendants returns those of each task, in order.
func mostUrgentDescendants(p *core.Problem, byLevel func(a, b int) int) [][]int {
	descendants := make([][]int, p.Tasks())
	for task := p.Tasks() - 1; task >= 0; task-- {
		var all []int
		for _, edge := range p.Succs[task] {
			all = append(all, edge.Task)
			all = append(all, descendants[edge.Task]...)
		}
		slices.SortFunc(all, func(a, b int) int { return cmp.Or(byLevel(a, b), a-b) })
		all = slices.Compact(all)
		descendants[task] = slices.Clone(all[:min(len(all), maxDescendants)])
	}
	return descendants
}
