package optimize

import (
	"context"
	"errors"
	"slices"

	"github.com/pathtune/pathtune/internal/linegraph"
	"github.com/pathtune/pathtune/taskgraph"
)

// Where many types each lie in one task, a path's row is as long as the path, and the pool needs about one row for each
// type. Such problems are solved on the graph itself. The thresholds are judgements of which way is faster.
const (
	// manyTypes is the number of types beyond which the pool is given up.
	manyTypes = 60
	// manyTypesOnPath is the same under Keller's rule, which then needs no solver at all and so pays sooner.
	manyTypesOnPath = 25
	// mostTasksToTrim is the size up to which a solver finds the least effort under Keller's rule about as fast as the input is read.
	mostTasksToTrim = 20_000
)

// differenceNoise is the error of a difference between two long times, as a share of the makespan: some dozen roundings.
const differenceNoise = 1e-14

// These say why a plan may not have the least effort.
var (
	errTooLargeToTrim = errors.New("the graph is too large to look for it")
	errStopped        = errors.New("the search for it was stopped")
)

// isPerTask reports whether there are more than a few tunable types, and none in more than one task.
func (p *pool) isPerTask(few int) bool {
	if len(p.utmost()) <= few {
		return false
	}

	taskOf := make([]taskgraph.Task, len(p.limit))
	for task := range p.types.Graph().Tasks() {
		for k, work := range p.types.Work(task) {
			if p.limit[k] == 0 || work.Time == 0 {
				continue
			}
			if taskOf[k] != 0 && taskOf[k] != task {
				return false
			}
			taskOf[k] = task
		}
	}
	return true
}

func (p *pool) suitsPerTask(o Objective) bool {
	if o.keepsPath {
		return o.IsUnconstrained() && p.isPerTask(manyTypesOnPath)
	}
	return !o.CountsTypes() && p.isPerTask(manyTypes)
}

func (p *pool) solvePerTask(ctx context.Context, o Objective) (Solution, error) {
	if o.keepsPath {
		return p.withLeastEffort(ctx, p.provedAt(p.shortestKeepingPath())), nil
	}
	return p.solveOnNetwork(ctx, o)
}

// withLeastEffort looks for a cheaper plan by Keller's rule that is as short. If there may be one, and efforts differ, the plan says so.
func (p *pool) withLeastEffort(ctx context.Context, shortest Solution) Solution {
	obstacle := errTooLargeToTrim
	if p.types.Graph().Len() <= mostTasksToTrim {
		cheaper, err := p.leastEffortKeepingPath(ctx, shortest.Makespan)
		if err == nil {
			return cheaper
		}
		obstacle = err
	}

	tunable := p.tunable()
	if slices.ContainsFunc(tunable, func(k int) bool { return p.effort[k] != p.effort[tunable[0]] }) {
		shortest.Untrimmed = obstacle
	}
	return shortest
}

// shortestKeepingPath solves Keller's program as a shortest-path problem.
func (p *pool) shortestKeepingPath() Changes {
	p.sweep(nil)
	tasks := p.sweeper.CriticalTasks()
	most := make([]float64, len(tasks))
	for i, task := range tasks {
		most[i] = p.savingOfTask(task, p.limit)
	}

	var changes Changes
	line := linegraph.New(p.types.Graph(), p.sweeper, tasks)
	for i, saving := range line.Savings(most) {
		changes = p.appendTask(changes, tasks[i], p.limit, p.partOf(saving, most[i]))
	}
	changes.Sort()
	return changes
}

// savingOfTask returns what a task saves with the given shares off its types.
func (p *pool) savingOfTask(task taskgraph.Task, shares []float64) float64 {
	saving := 0.0
	for k, work := range p.types.Work(task) {
		saving += work.Time * shares[k]
	}
	return saving
}

// partOf divides a saving by the most there can be, and rounds away noise at both ends.
func (p *pool) partOf(saving, most float64) float64 {
	noise := differenceNoise * p.makespan
	switch {
	case saving <= noise:
		return 0
	case saving >= most-noise:
		return 1
	}
	return saving / most
}

// appendTask appends the changes that use the given part of the share of each of a task's types.
func (p *pool) appendTask(changes Changes, task taskgraph.Task, shares []float64, part float64) Changes {
	first := len(changes)
	for k, work := range p.types.Work(task) {
		change := Change{Type: k, Share: shares[k] * min(part, 1)}
		if change.Share > 0 && work.Time > 0 && !slices.Contains(changes[first:], change) {
			changes = append(changes, change)
		}
	}
	return changes
}
