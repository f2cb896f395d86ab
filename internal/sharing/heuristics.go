package sharing

import (
	"context"
	"slices"
)

// Algorithm schedules a prepared problem that has at least one task. If the context ends, it finishes in a quick way.
type Algorithm func(context.Context, *Problem) Schedule

// Heuristic is an algorithm as users choose it.
type Heuristic struct {
	Name string
	Run  Algorithm
}

// All has the five reference heuristics, and then the 48 with sorted lists.
var All = slices.Concat(References, SortedLists)

// References are the heuristics that the paper compares its own with.
var References = []Heuristic{
	{Name: "min-min", Run: minMin},
	{Name: "max-min", Run: maxMin},
	{Name: "sufferage", Run: sufferage},
	{Name: "sufferage-ii", Run: sufferageII},
	{Name: "sufferage-x", Run: sufferageX},
}

// maxReferenceWork is the tasks squared times the workers, beyond which the References take too long. It is a judgement.
const maxReferenceWork = 100_000_000

// Best takes the shortest schedule of all heuristics, and of equals the first. A large problem gets only the sorted lists.
func Best(ctx context.Context, p *Problem) Schedule {
	heuristics := SortedLists
	if len(p.Work)*len(p.Work) <= maxReferenceWork/len(p.Speed) {
		heuristics = slices.Concat(SortedLists, References)
	}

	best := heuristics[0].Run(ctx, p)
	for _, heuristic := range heuristics[1:] {
		if ctx.Err() != nil {
			break
		}
		if s := heuristic.Run(ctx, p); s.Makespan < best.Makespan {
			best = s
		}
	}
	return best
}
