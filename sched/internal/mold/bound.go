package mold

import (
	"context"
	"slices"

	"github.com/pathtune/pathtune/sched/internal/core"
)

// These two are judgements, between the time that the bound takes and how tight it is.
const (
	maxBoundSteps = 200
	// maxBoundVisits limits the tasks and edges that the steps go through together.
	maxBoundVisits = 20_000_000
)

// LowerBound returns a length that no schedule of moldable tasks can beat. It ignores the delays of edges, and takes all
// processors to be as fast as the fastest. relax.go explains the method. If the context ends, the bound is less tight.
func LowerBound(ctx context.Context, p *core.Problem) float64 {
	g := newDAG(p)
	g.timePerWork = 1 / slices.Max(p.Speed)
	bound := g.simpleBound()

	if ctx.Err() != nil {
		return bound
	}

	// With some choices left out, the cheapest may be among them, and the relaxation proves nothing.
	choices, isComplete := g.choices()
	if !isComplete {
		return bound
	}
	r := newRelaxation(g, choices)
	for steps := min(maxBoundSteps, maxBoundVisits/(g.tasks+g.edges())); steps > 0 && ctx.Err() == nil; steps-- {
		r.tighten(1)
	}
	return max(bound, r.bound*(1-core.Rounding))
}

// simpleBound is the longest path with each task at its fastest, or the area with each at its smallest.
func (g *dag) simpleBound() float64 {
	finish := make([]float64, g.tasks)
	longestPath, area := 0.0, 0.0
	for task, shape := range g.Shapes {
		leastTime, leastArea := core.Infinite, core.Infinite
		for count := shape.MinCount; count <= shape.MaxCount; count++ {
			time := g.time(task, int32(count))
			leastTime = min(leastTime, time)
			leastArea = min(leastArea, time*float64(count))
		}

		finish[task] = largestAt(g.preds.of(task), finish) + leastTime
		longestPath = max(longestPath, finish[task])
		area += leastArea
	}
	return max(longestPath, area/float64(g.processors))
}
