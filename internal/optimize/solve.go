package optimize

import (
	"context"
	"math"
)

// budgetUsedUp is the share of a budget from which nothing counts as left of it. It allows for a solver's rounding.
const budgetUsedUp = 1 - 1e-6

// solve finds the best plan for the pool's fixed order. When the context ends it returns the best so far, and no error.
func (p *pool) solve(ctx context.Context, o Objective) (Solution, error) {
	tunable := len(p.utmost())
	if o.Top >= tunable {
		o.Top = AnyNumber
	}

	switch {
	case tunable == 0 || p.makespan == 0:
		return Solution{Makespan: p.makespan, Bound: p.makespan, IsProved: true}, nil
	case o.Target != nil:
		return p.reachTarget(ctx, o)
	case p.suitsPerTask(o):
		return p.solvePerTask(ctx, o)
	case o.keepsPath || o.hasBudget():
		return p.shortestByProgram(ctx, o)
	}
	return p.shortestByChoice(ctx, o), nil
}

// shortestByChoice serves when all that counts is which types are tuned: then each may as well go to its limit at first.
func (p *pool) shortestByChoice(ctx context.Context, o Objective) Solution {
	var best Selection
	if o.Malus > 0 {
		best = p.bestForMalus(ctx, o.Top, o.Malus)
	} else {
		best = p.bestTypes(ctx, o.Top, p.makespan)
	}
	best = p.breakTies(ctx, best)

	changes, untrimmed := p.trim(ctx, best.Types)
	return Solution{
		Changes:   changes,
		Makespan:  p.evaluate(changes).makespan,
		Bound:     best.bound,
		IsProved:  best.IsProved,
		Untrimmed: untrimmed,
	}
}

// reachTarget returns the least effort that reaches the target, or else the shortest run under the other rules.
func (p *pool) reachTarget(ctx context.Context, o Objective) (Solution, error) {
	floor := p.floor()
	if *o.Target >= p.makespan {
		return Solution{Makespan: p.makespan, IsProved: true}, nil
	}

	// The search for less effort starts from a plan that reaches the target. Without other rules, the floor is one.
	start := Solution{Changes: floor.changes, Makespan: floor.makespan}
	shortest := o.withoutTarget()
	if !shortest.IsUnconstrained() || o.keepsPath || floor.makespan > *o.Target+p.tolerance {
		var err error
		start, err = p.solve(ctx, shortest)
		if err != nil || start.Makespan > *o.Target+p.tolerance {
			return start, err
		}
	}

	o.Target = new(max(*o.Target, start.Makespan))
	o.Budget = math.Inf(1) // less effort than the start's is within any budget
	if !o.keepsPath && p.suitsPerTask(o) {
		return p.reachOnNetwork(ctx, o, start)
	}
	return p.runProgram(ctx, o, start)
}

// shortestByProgram minimises the makespan where the size of each improvement matters, and then the effort for that.
func (p *pool) shortestByProgram(ctx context.Context, o Objective) (Solution, error) {
	best, err := p.runProgram(ctx, o, Solution{Makespan: p.makespan})
	if err != nil || !best.IsProved || len(best.Changes) == 0 {
		return best, err
	}

	leastEffort := leastEffortFor(best.Makespan, o.keepsPath)
	if o.CountsTypes() {
		leastEffort.Top = len(best.Changes)
	}
	cheaper, err := p.runProgram(ctx, leastEffort, best)

	// The target leaves no room, so a solver may fail by rounding. That costs little: under Keller's rule, or with the
	// budget used up, no improvement can be lowered anyway.
	if err == nil && cheaper.IsProved {
		best.Changes = cheaper.Changes
		best.Makespan = cheaper.Makespan
	} else if !o.keepsPath && p.effortOf(best.Changes...) < o.Budget*budgetUsedUp {
		best.Untrimmed = err
	}
	return best, nil
}

func leastEffortFor(makespan float64, keepsPath bool) Objective {
	o := Unconstrained()
	o.Target = &makespan
	o.keepsPath = keepsPath
	return o
}
