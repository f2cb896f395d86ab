package optimize

import (
	"context"
	"slices"

	"github.com/pathtune/pathtune/internal/base/numeric"
	"github.com/pathtune/pathtune/internal/linegraph"
)

// nudge is the further share that shows what stops a type. It is a judgement: a hundred times SolverSlack, and yet small
// enough that only the first edge to overtake the path does so.
const nudge = 1e-5

// Target is a type on the critical path, with its share under Keller's method.
type Target struct {
	Change
	// StoppedBy is the outside edge that would become longer than the path if more came off, at the plan's times.
	// It is nil if something else stops the type, such as its limit.
	StoppedBy *linegraph.Edge
}

// targets lists the tunable types in their order on the critical path.
func (p *pool) targets(ctx context.Context, changes Changes) []Target {
	p.sweep(nil)
	tasks := p.sweeper.CriticalTasks()
	p.sweep(changes)
	line := linegraph.New(p.types.Graph(), p.sweeper, tasks)

	// A sweep for each of many types would be slow. But where a type is one task, any tight edge around it stops it.
	var tightAround []*linegraph.Edge
	if p.isPerTask(manyTypesOnPath) {
		tightAround = line.TightAround(numeric.TieTolerance * p.makespan)
	}

	var targets []Target
	isListed := make([]bool, len(p.limit))
	for i, task := range tasks {
		for k, work := range p.types.Work(task) {
			if p.limit[k] == 0 || work.Time == 0 || isListed[k] {
				continue
			}
			isListed[k] = true

			target := Target{Change: Change{Type: k, Share: changes.ShareOf(k)}}
			switch {
			case target.Share >= p.limit[k]:
			case tightAround != nil:
				target.StoppedBy = tightAround[i]
			case ctx.Err() == nil:
				target.StoppedBy = p.overtaker(line, changes, k)
			}
			targets = append(targets, target)
		}
	}
	return targets
}

// overtaker takes a little more off a type, and sees which outside edge overtakes the path.
// An edge that merely has no slack will not do, since it may shrink as fast as the path.
func (p *pool) overtaker(line *linegraph.Line, changes Changes, k int) *linegraph.Edge {
	nudged := Change{Type: k, Share: min(1, changes.ShareOf(k)+nudge)}
	p.sweep(append(slices.Clone(changes), nudged)) // in a sweep, the later change of a type wins
	return line.WorstDetour(p.sweeper, p.sweeper.CriticalTasks(), numeric.TieTolerance*p.makespan)
}
