package advisor

import (
	"context"
	"math"
)

// solution is the outcome of one objective.
type solution struct {
	changes  []change
	makespan float64
	bound    float64 // on the makespan, where that is what is minimised
	proved   bool
	// untrimmed says why smaller improvements might do as well, or is nil.
	untrimmed error
}

// solve finds the best plan. When the context ends it returns the best so far, and no error.
func (p *pool) solve(ctx context.Context, o objective) (solution, error) {
	tunable := len(p.tunable())
	if o.top >= tunable {
		o.top = math.MaxInt
	}
	switch {
	case tunable == 0 || p.makespan == 0:
		return solution{makespan: p.makespan, bound: p.makespan, proved: true}, nil
	case o.target != nil:
		return p.reachTarget(ctx, o)
	case p.suitsPerTask(o):
		return p.solvePerTask(ctx, o)
	case o.keepsPath || o.hasBudget():
		return p.shortestByProgram(ctx, o)
	}
	return p.shortestByChoice(ctx, o), nil
}

// shortestByChoice serves when all that counts is which types are tuned: then each may as well go to its limit at first.
func (p *pool) shortestByChoice(ctx context.Context, o objective) solution {
	var best selection
	if o.malus > 0 {
		best = p.bestForMalus(ctx, o.top, o.malus)
	} else {
		best = p.bestTypes(ctx, o.top, p.makespan)
	}
	if best.proved && ctx.Err() == nil {
		best.types = p.breakTies(ctx, best.types, best.makespan)
	}
	s := solution{bound: best.bound, proved: best.proved}
	s.changes, s.untrimmed = p.trim(ctx, best.types)
	s.makespan = p.evaluate(s.changes).makespan
	return s
}

// reachTarget returns the least effort that reaches the target, or else the shortest run under the other rules.
func (p *pool) reachTarget(ctx context.Context, o objective) (solution, error) {
	shortest := o
	shortest.target = nil
	floor := p.floor()
	start := solution{changes: floor.changes, makespan: floor.makespan}
	if *o.target >= p.makespan {
		return solution{makespan: p.makespan, proved: true}, nil
	}
	if !shortest.isPlain() || o.keepsPath || floor.makespan > *o.target+p.tolerance {
		var err error
		if start, err = p.solve(ctx, shortest); err != nil || start.makespan > *o.target+p.tolerance {
			return start, err
		}
	}
	o.target, o.budget = new(max(*o.target, start.makespan)), math.Inf(1) // less effort than start's is within any budget
	if !o.keepsPath && p.suitsPerTask(o) {
		return p.solveOnWholeGraphOrPool(ctx, o, start)
	}
	return p.runProgram(ctx, o, start)
}

// shortestByProgram minimises the makespan where the size of each improvement matters, and then the effort for that.
func (p *pool) shortestByProgram(ctx context.Context, o objective) (solution, error) {
	best, err := p.runProgram(ctx, o, solution{makespan: p.makespan})
	if err != nil || !best.proved || len(best.changes) == 0 {
		return best, err
	}
	least := unconstrained
	if o.countsTypes() {
		least.top = len(best.changes)
	}
	least.target, least.keepsPath = &best.makespan, o.keepsPath
	// The target leaves no room, so a solver may fail by rounding. That costs little: under Keller's rule, or with the budget
	// used up, no improvement can be lowered anyway.
	if cheaper, err := p.runProgram(ctx, least, best); err == nil && cheaper.proved {
		best.changes, best.makespan = cheaper.changes, cheaper.makespan
	} else if !o.keepsPath && p.effortOf(best.changes) < o.budget*(1-1e-6) {
		best.untrimmed = err
	}
	return best, nil
}
