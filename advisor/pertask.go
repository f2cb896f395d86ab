package advisor

import (
	"cmp"
	"context"
	"errors"
	"slices"

	"github.com/pathtune/pathtune/internal/linegraph"
	"github.com/pathtune/pathtune/lp"
	"github.com/pathtune/pathtune/taskgraph"
)

// Where many types each lie in one task, a path's row is as long as the path, and the pool needs about one for each type.
// Such problems are solved on the graph itself.
const (
	manyTypes = 60
	// Keller's program then needs no solver at all, which pays sooner.
	manyTypesOnPath = 25
	// Up to this many tasks, a solver finds the least effort for the shortest run about as fast as the input is read.
	mostTasksToTrim = 20_000
)

// isPerTask reports whether there are more than a few tunable types, and none in more than one task.
func (p *pool) isPerTask(few int) bool {
	if len(p.tunable()) <= few {
		return false
	}
	home := make([]taskgraph.Task, len(p.limit))
	for t := range p.types.Graph().Tasks() {
		for k, work := range p.types.Work(t) {
			if p.limit[k] == 0 || work.Time == 0 {
				continue
			}
			if home[k] != 0 && home[k] != t {
				return false
			}
			home[k] = t
		}
	}
	return true
}

func (p *pool) suitsPerTask(o objective) bool {
	if o.keepsPath {
		return o.isPlain() && p.isPerTask(manyTypesOnPath)
	}
	return !o.countsTypes() && p.isPerTask(manyTypes)
}

func (p *pool) solvePerTask(ctx context.Context, o objective) (solution, error) {
	var shortest solution
	if o.keepsPath {
		shortest = p.provedAt(p.alongTheLine())
	} else {
		shortest = p.provedAt(p.giveBackSlack())
	}
	if shortest = p.withLeastEffort(ctx, shortest, o.keepsPath); p.effortOf(shortest.changes) <= o.budget {
		return shortest, nil
	}
	start := p.provedAt(p.withinBudget(p.alongTheLine(), o.budget))
	start.bound = shortest.makespan
	return p.solveOnWholeGraphOrPool(ctx, o, start)
}

// solveOnWholeGraphOrPool falls back on the pool, where the built-in solver takes more types.
func (p *pool) solveOnWholeGraphOrPool(ctx context.Context, o objective, start solution) (solution, error) {
	s, err := p.solveWholeGraph(ctx, o, start)
	if errors.Is(err, lp.ErrTooLarge) {
		return p.runProgram(ctx, o, start)
	}
	return s, err
}

// withLeastEffort looks for a cheaper plan that is as short. If there may be one, and efforts differ, the plan says so.
func (p *pool) withLeastEffort(ctx context.Context, shortest solution, keepsPath bool) solution {
	tunable, least := p.tunable(), unconstrained
	least.target, least.keepsPath = &shortest.makespan, keepsPath
	err := errors.New("the graph is too large to look for it")
	if p.types.Graph().Len() <= mostTasksToTrim {
		var s solution
		if s, err = p.solveWholeGraph(ctx, least, shortest); err == nil && s.proved {
			return p.provedAt(s.changes)
		}
	}
	if slices.ContainsFunc(tunable, func(k int) bool { return p.effort[k] != p.effort[tunable[0]] }) {
		shortest.untrimmed = err
	}
	return shortest
}

// withinBudget keeps the cheapest savings of a plan by Keller's rule. Each of those gains all that it saves, whichever others are kept.
func (p *pool) withinBudget(changes []change, budget float64) []change {
	slices.SortStableFunc(changes, func(a, b change) int {
		return cmp.Compare(p.effort[a.typ]*p.types.Total(b.typ), p.effort[b.typ]*p.types.Total(a.typ))
	})
	for i := range changes {
		effort := p.effortOf(changes[i : i+1])
		changes[i].share *= min(1, budget/effort)
		budget = max(0, budget-effort)
	}
	changes = slices.DeleteFunc(changes, func(c change) bool { return c.share == 0 })
	slices.SortFunc(changes, byType)
	return changes
}

func (p *pool) provedAt(changes []change) solution {
	makespan := p.evaluate(changes).makespan
	return solution{changes: changes, makespan: makespan, bound: makespan, proved: true}
}

// mostSaving returns what a task saves with its types at their limits.
func (p *pool) mostSaving(t taskgraph.Task) (most float64) {
	for k, work := range p.types.Work(t) {
		most += work.Time * p.limit[k]
	}
	return most
}

// spread appends the changes that use the given part of the limit of each of a task's types.
func (p *pool) spread(changes []change, t taskgraph.Task, part float64) []change {
	first := len(changes)
	for k, work := range p.types.Work(t) {
		share := p.limit[k] * min(part, 1)
		if share > 0 && work.Time > 0 && !slices.Contains(changes[first:], change{k, share}) {
			changes = append(changes, change{k, share})
		}
	}
	return changes
}

// alongTheLine solves Keller's program as a shortest-path problem.
func (p *pool) alongTheLine() []change {
	p.sweep(nil)
	tasks := p.sweeper.CriticalTasks()
	most := make([]float64, len(tasks))
	for i, t := range tasks {
		most[i] = p.mostSaving(t)
	}
	var changes []change
	for i, saving := range linegraph.New(p.types.Graph(), p.sweeper, tasks).Savings(most) {
		changes = p.spread(changes, tasks[i], p.partOf(saving, most[i]))
	}
	slices.SortFunc(changes, byType)
	return changes
}

// partOf divides a saving by the most there can be, and rounds away the noise of differences between long times.
func (p *pool) partOf(saving, most float64) float64 {
	noise := 1e-14 * p.makespan
	switch {
	case saving <= noise:
		return 0
	case saving >= most-noise:
		return 1
	}
	return saving / most
}

// giveBackSlack reaches the shortest run with improvements of which none can be lowered. With every type at its limit,
// each task in turn takes back as much time as its latest finish allows.
func (p *pool) giveBackSlack() []change {
	g := p.types.Graph()
	p.sweep(p.atLimits(p.tunable()))
	slack := p.sweeper.Slack()
	finish := make([]float64, len(slack))
	var changes []change
	for t := range g.Tasks() {
		start := 0.0
		for edge := range g.Edges(t) {
			start = max(start, finish[edge.From]+edge.Delay)
		}
		most := p.mostSaving(t)
		room := max(0, slack[t]-(start-p.sweeper.Start(t)))
		part := p.partOf(most-room, most)
		changes, finish[t] = p.spread(changes, t, part), start+p.sweeper.Duration(t)+(1-part)*most
	}
	slices.SortFunc(changes, byType)
	return changes
}
