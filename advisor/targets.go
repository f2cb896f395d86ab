package advisor

import (
	"context"
	"slices"

	"github.com/pathtune/pathtune/internal/linegraph"
)

// Target is a type on the critical path under PathMethod. Its time there is to become Critical * (1 - Improvement).
type Target struct {
	Candidate
	// StoppedBy is the outside edge that would become longer than the path if more came off, at the plan's times.
	// It is nil if something else stops the type, such as its limit.
	StoppedBy *OutsideEdge
}

// targets lists the tunable types in their order on the critical path.
func (p *pool) targets(ctx context.Context, changes []change) []Target {
	p.sweep(nil)
	tasks := p.sweeper.CriticalTasks()
	p.sweep(changes)
	line := linegraph.New(p.types.Graph(), p.sweeper, tasks)
	var around []*linegraph.Edge
	if p.isPerTask(manyTypesOnPath) {
		around = line.TightAround(tieTolerance * p.makespan)
	}
	var targets []Target
	isListed := make([]bool, len(p.limit))
	for i, t := range tasks {
		for k, work := range p.types.Work(t) {
			if p.limit[k] == 0 || work.Time == 0 || isListed[k] {
				continue
			}
			isListed[k] = true
			target := Target{Candidate: p.candidate(change{k, shareIn(changes, k)})}
			switch {
			case target.Improvement >= target.Limit:
			case around != nil:
				target.StoppedBy = (*OutsideEdge)(around[i])
			case ctx.Err() == nil:
				target.StoppedBy = (*OutsideEdge)(p.overtaker(line, changes, k))
			}
			targets = append(targets, target)
		}
	}
	return targets
}

// overtaker takes a little more off a type, and sees which outside edge overtakes the path.
// An edge that merely has no slack will not do, since it may shrink as fast as the path.
func (p *pool) overtaker(line *linegraph.Line, changes []change, k int) *linegraph.Edge {
	const nudge = 1e-5
	nudged := append(slices.Clone(changes), change{k, min(1, shareIn(changes, k)+nudge)}) // the later change wins
	p.sweep(nudged)
	return line.WorstDetour(p.sweeper, p.sweeper.CriticalTasks(), tieTolerance*p.makespan)
}
