package list

import (
	"cmp"
	"context"
	"slices"

	"github.com/pathtune/pathtune/sched/internal/core"
)

// CPOP is Critical Path on a Processor, from Topcuoglu, Hariri and Wu, "Performance-Effective and Low-Complexity Task
// Scheduling for Heterogeneous Computing".
//
// The edges of the critical path cost nothing if all of it runs in one place:
//
//  1. Find one critical path, and the processor that runs it fastest.
//  2. Take the ready task with the longest path through it.
//  3. Put a task of the critical path on that processor, and any other where HEFT would.
func CPOP(ctx context.Context, p *core.Problem, _ uint64) core.Result {
	means := p.Means()
	bottom := p.BottomLevels(means)
	longestThrough := p.TopLevels(means)
	for task := range longestThrough {
		longestThrough[task] += bottom[task]
	}

	isCritical := make([]bool, p.Tasks())
	pathCost := make([]float64, p.Processors())
	for _, task := range criticalPath(p, means, bottom) {
		isCritical[task] = true
		for processor := range pathCost {
			pathCost[processor] += p.Cost(task, processor)
		}
	}
	criticalProcessor := slices.Index(pathCost, slices.Min(pathCost))

	b := core.NewBuilder(p, core.Insert)
	return byPriority(ctx, b, highestFirst(longestThrough), func(task int) core.Slot {
		if !isCritical[task] {
			return b.BestSlot(task)
		}
		slot := b.FirstSlotOn(task, criticalProcessor)
		if slot.Finish == core.Infinite { // it cannot run there
			return b.BestSlot(task)
		}
		return slot
	})
}

// criticalPath follows the highest bottom levels. Of equals it takes the first.
func criticalPath(p *core.Problem, means core.Estimates, bottom []float64) []int {
	task := 0
	for other, preds := range p.Preds {
		if len(preds) == 0 && bottom[other] > bottom[task] {
			task = other
		}
	}

	lengthVia := func(edge core.Edge) float64 { return means.Transfer(edge) + bottom[edge.Task] }
	byLength := func(a, b core.Edge) int { return cmp.Compare(lengthVia(a), lengthVia(b)) }
	path := []int{task}
	for len(p.Succs[task]) > 0 {
		task = slices.MaxFunc(p.Succs[task], byLength).Task
		path = append(path, task)
	}
	return path
}
