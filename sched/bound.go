package sched

import (
	"context"
	"slices"

	"github.com/pathtune/pathtune/sched/internal/core"
	"github.com/pathtune/pathtune/sched/internal/mold"
)

// lowerBound returns a length that no schedule of the problem can beat, the given one included.
//
// Where tasks may have several processors, or edges within a node are free, only the bound for moldable tasks holds,
// since that ignores the edges. It must allow whatever the result has done.
func lowerBound(ctx context.Context, p *core.Problem, result core.Result) float64 {
	if !p.IsMoldable() && !p.HasNodes() {
		return max(p.LowerBound(), p.DemandBound())
	}

	relaxed := *p
	relaxed.Shapes = slices.Clone(p.Shapes)
	for task := range relaxed.Shapes {
		shape := &relaxed.Shapes[task]

		// The algorithm may have given a task fewer processors than it asks for.
		given := 1
		if result.Processors != nil {
			given = len(result.Processors[task])
		}
		shape.MinCount = min(shape.MinCount, given)

		// The bound divides each time by the highest speed, which a table's times must not be.
		if p.Table[task] != nil {
			shape.Fixed = slices.Min(p.Table[task]) * slices.Max(p.Speed)
		}
	}
	return max(mold.LowerBound(ctx, &relaxed), relaxed.DemandBound())
}
