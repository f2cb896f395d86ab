package optimize

import (
	"math"

	"github.com/pathtune/pathtune/internal/base/numeric"
	"github.com/pathtune/pathtune/internal/timecost"
)

// A search on the network that is stopped has the best plan for too little effort. This file makes a fair one of it, in a few sweeps:
// all tasks go the same part of the way on to their limits, and then take back what their slack allows.

// Both are judgements, which keep that to a fraction of a second.
const (
	// mostHastyTrials is how many such plans are tried against a budget.
	mostHastyTrials = 4
	// hastyWork is the number of tasks that all but the first may have together.
	hastyWork = 300_000
)

// finishInHaste returns a plan that reaches the target or spends the budget.
func (p *pool) finishInHaste(start Solution, found timecost.Result, o Objective) Solution {
	floor := p.floor()
	if o.Target != nil { // the makespan is convex, so it falls at least in proportion
		part := numeric.Ratio(start.Makespan-*o.Target, start.Makespan-floor.makespan)
		return p.unprovedAt(p.giveBackSlack(p.between(start.Changes, floor.changes, part)), floor.makespan)
	}

	bound := floor.makespan
	if found.Price > 0 {
		bound = max(bound, (found.Bound-o.Budget)/found.Price)
	}
	if found.Effort >= o.Budget*budgetUsedUp {
		return p.unprovedAt(start.Changes, bound)
	}

	shortest := p.giveBackSlack(floor.changes)
	if p.effortOf(shortest...) <= o.Budget {
		plan := p.provedAt(shortest)
		plan.Untrimmed = errStopped
		return plan
	}
	return p.unprovedAt(p.spendInHaste(start.Changes, shortest, o.Budget), bound)
}

// spendInHaste closes in on a budget by interpolation, from a plan within it and one beyond it.
// Effort grows about as the square of the part, since more tasks each give more.
func (p *pool) spendInHaste(start, beyond Changes, budget float64) Changes {
	within := start
	low, high := 0.0, 1.0
	for range min(mostHastyTrials, 1+hastyWork/p.types.Graph().Len()) {
		least := math.Sqrt(p.effortOf(within...))
		part := low + (high-low)*numeric.Ratio(math.Sqrt(budget)-least, math.Sqrt(p.effortOf(beyond...))-least)
		plan := p.giveBackSlack(p.between(start, p.utmost(), part))
		if p.effortOf(plan...) <= budget {
			within, low = plan, part
		} else {
			beyond, high = plan, part
		}
	}
	spent := p.effortOf(within...)
	return p.between(within, beyond, numeric.Ratio(budget-spent, p.effortOf(beyond...)-spent))
}

// between returns the plan that lies the given part of the way from one to another.
func (p *pool) between(from, to Changes, part float64) Changes {
	part = min(max(part, 0), 1)
	mixed := make(Changes, len(p.limit))
	for _, change := range from {
		mixed[change.Type].Share = (1 - part) * change.Share
	}
	for _, change := range to {
		mixed[change.Type].Share += part * change.Share
	}
	for k := range mixed {
		mixed[k] = Change{Type: k, Share: min(mixed[k].Share, p.limit[k])}
	}
	return mixed.withoutZeros()
}

func (p *pool) unprovedAt(changes Changes, bound float64) Solution {
	return Solution{Changes: changes, Makespan: p.evaluate(changes).makespan, Bound: bound}
}

// giveBackSlack returns a plan that is as short, and has no improvement that can be lowered. Each task in turn takes back
// as much time as its latest finish allows.
func (p *pool) giveBackSlack(plan Changes) Changes {
	if len(plan) == 0 {
		return nil
	}
	g := p.types.Graph()
	p.sweep(plan)
	slack := p.sweeper.Slack()
	shares := plan.Shares(p.types)

	changes := make(Changes, 0, len(plan))
	finish := make([]float64, len(slack))
	for task := range g.Tasks() {
		start := 0.0
		for edge := range g.Edges(task) {
			start = max(start, finish[edge.From]+edge.Delay)
		}
		slackTakenBefore := start - p.sweeper.Start(task)
		slackLeft := max(0, slack[task]-slackTakenBefore)

		saving := p.savingOfTask(task, shares)
		part := p.partOf(saving-slackLeft, saving)
		changes = p.appendTask(changes, task, shares, part)
		finish[task] = start + p.sweeper.Duration(task) + (1-part)*saving
	}
	changes.Sort()
	return changes
}
