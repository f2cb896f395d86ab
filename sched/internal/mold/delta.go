package mold

import (
	"context"

	"github.com/pathtune/pathtune/sched/internal/core"
)

// DeltaCritical is the heuristic that Hunold and Lepping made as a start for EMTS, in their section III-B.
//
// The critical path should get all processors, but other paths may be nearly as long. So a task is critical if its bottom
// level, on one processor each, is at least the share Delta of the highest in its precedence level. The critical tasks of
// a level share all processors evenly, and the others get one.
func DeltaCritical(ctx context.Context, p *core.Problem, _ uint64) core.Result {
	return mapped(ctx, p, allocateDeltaCritical)
}

func allocateDeltaCritical(_ context.Context, g *dag) *allocation {
	bottomLevel := newLongestPaths(g, g.smallestAllocation().time).level
	levelOf, levels := g.PrecedenceLevels()

	highest := make([]float64, levels)
	for task, level := range levelOf {
		highest[level] = max(highest[level], bottomLevel[task])
	}
	isCritical := func(task int) bool { return bottomLevel[task] >= g.Evolution.Delta*highest[levelOf[task]] }

	criticalTasks := make([]int, levels)
	for task, level := range levelOf {
		if isCritical(task) {
			criticalTasks[level]++
		}
	}

	return g.allocate(func(task int) int {
		if isCritical(task) {
			return int(g.processors) / criticalTasks[levelOf[task]]
		}
		return 1
	})
}
