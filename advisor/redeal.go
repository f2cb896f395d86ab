package advisor

import (
	"cmp"
	"context"
	"slices"

	"github.com/pathtune/pathtune/taskgraph"
)

// Under an engine the makespan is no longer convex in the improvements, so the search is a heuristic with a bound.
// Its budget is counted in work and not in time, so that the same input gives the same plan.
const (
	mostReorderings = 6
	exchangeWork    = 4_000_000 // tasks dealt
	fewestExchanges = 8
	mostToExchange  = 40 // types
)

// redeal is one search for a plan under an engine.
type redeal struct {
	*cachedReplay
	ctx  context.Context
	pool *pool // on the run's own order
	o    objective
	best solution
}

// revise takes the best plan for the run's own order as a start, and returns the best found under the engine.
func (d *cachedReplay) revise(ctx context.Context, p *pool, o objective, fixed solution, method Method) solution {
	if method == PathMethod { // which is about one critical path, so only its outcome changes
		return solution{changes: fixed.changes, makespan: d.makespanAt(fixed.changes), bound: poolOn(d.Relax(p.limit), p).floor().makespan}
	}
	return d.search(ctx, p, o, fixed.changes)
}

// poolOn returns a pool with another's costs, on types that number as its own do and may have a fixed one more.
func poolOn(types *taskgraph.Types, p *pool) *pool {
	padding := make([]float64, types.Len()-len(p.limit))
	return newPool(types, costs{limit: slices.Concat(p.limit, padding), effort: slices.Concat(p.effort, padding)}, p.solver)
}

func (d *cachedReplay) search(ctx context.Context, p *pool, o objective, starts ...[]change) solution {
	s := &redeal{cachedReplay: d, ctx: ctx, pool: p, o: o, best: solution{makespan: p.makespan}}
	relaxed := poolOn(d.Relax(p.limit), p)
	ideal, err := s.solveOn(relaxed)
	if err != nil || !ideal.proved {
		ideal.proved, ideal.bound = false, max(ideal.bound, relaxed.floor().makespan)
	}
	isProved := func() bool { return ideal.proved && !s.beats(ideal, s.best, solverSlack*p.makespan) }
	for _, changes := range append([][]change{ideal.changes}, starts...) {
		s.try(changes)
	}
	if !isProved() {
		s.reorder()
	}
	switch {
	case isProved():
	case o.target != nil && !s.meets(s.best):
		shortest := o
		shortest.target = nil
		next := d.search(ctx, p, shortest, append(starts, s.best.changes)...)
		if !s.meets(next) {
			return next
		}
		s.consider(next.changes)
		s.reorder()
		s.shrink()
	case o.target != nil:
		s.shrink()
	case !o.hasBudget():
		s.exchange()
	}
	if o.target == nil && !slices.Equal(s.best.changes, ideal.changes) {
		s.giveBack()
	}
	s.best.proved, s.best.bound = isProved(), ideal.bound
	if s.best.proved {
		s.best.bound = s.best.makespan
	}
	return s.best
}

// solveOn keeps the malus in terms of the run's own makespan.
func (s *redeal) solveOn(p *pool) (solution, error) {
	o := s.o
	o.malus *= shareOf(s.pool.makespan, p.makespan)
	defer func() { s.pool.sweeps += p.sweeps }()
	return p.solve(s.ctx, o)
}

func (s *redeal) meets(a solution) bool {
	return s.o.target != nil && a.makespan <= *s.o.target+solverSlack*s.pool.makespan
}

// beats reports whether a plan does better on the objective itself, by more than a time or a like share of effort.
func (s *redeal) beats(a, b solution, tolerance float64) bool {
	switch {
	case s.meets(a) && s.meets(b):
		return s.pool.effortOf(a.changes) < s.pool.effortOf(b.changes)*(1-solverSlack)
	case s.meets(a) || s.meets(b):
		return s.meets(a)
	}
	return a.makespan+s.o.malus*s.pool.makespan*float64(len(a.changes)-len(b.changes)) < b.makespan-tolerance
}

// consider keeps a plan that is better, or as good with fewer types or less effort.
func (s *redeal) consider(changes []change) bool {
	if !s.pool.affords(s.o, changes) || len(changes) > s.o.top {
		return false
	}
	next := solution{changes: changes, makespan: s.makespanAt(changes)}
	isLess := cmp.Or(len(changes)-len(s.best.changes), cmp.Compare(s.pool.effortOf(changes), s.pool.effortOf(s.best.changes)*(1-solverSlack))) < 0
	if s.beats(next, s.best, s.pool.tolerance) || isLess && !s.beats(s.best, next, s.pool.tolerance) {
		s.best = next
		return true
	}
	return false
}

// try considers a plan for some fixed order. In another order its types may be worth more, or more may be needed for a goal.
func (s *redeal) try(changes []change) bool {
	isBetter, utmost := s.consider(changes), s.pool.atLimits(typesOf(changes))
	if s.o.target == nil {
		return s.consider(utmost) || isBetter
	}
	if s.makespanAt(changes) > *s.o.target && s.makespanAt(utmost) <= *s.o.target {
		return s.consider(s.justEnough(changes, utmost)) || isBetter
	}
	return isBetter
}

func typesOf(changes []change) []int {
	types := make([]int, len(changes))
	for i, c := range changes {
		types[i] = c.typ
	}
	return types
}

// justEnough halves its way from a plan that misses the target to one of the same types that meets it.
func (s *redeal) justEnough(misses, meets []change) []change {
	const halvings = 16
	for i := 0; i < halvings && s.ctx.Err() == nil; i++ {
		middle := slices.Clone(meets)
		for j := range middle {
			middle[j].share = (middle[j].share + shareIn(misses, middle[j].typ)) / 2
		}
		if s.makespanAt(middle) <= *s.o.target {
			meets = middle
		} else {
			misses = middle
		}
	}
	return meets
}

func (s *redeal) shrink() { s.consider(s.justEnough(nil, s.best.changes)) }

// reorder solves again on the order that the best plan brings about, for as long as that helps.
func (s *redeal) reorder() {
	for round := 0; round < mostReorderings && s.ctx.Err() == nil; round++ {
		if next, err := s.solveOn(poolOn(s.frozenAt(s.best.changes), s.pool)); err != nil || !s.try(next.changes) {
			return
		}
	}
}

// giveBack lowers the improvements as far as the best plan's own order allows, if the engine then does as well.
func (s *redeal) giveBack() {
	if len(s.best.changes) == 0 || s.ctx.Err() != nil {
		return
	}
	p := poolOn(s.frozenAt(s.best.changes), s.pool)
	limit := make([]float64, len(p.limit))
	for _, c := range s.best.changes {
		limit[c.typ] = c.share
	}
	if least, err := p.withLimits(limit).solve(s.ctx, unconstrained); err == nil {
		s.consider(least.changes)
	}
}

// exchange adds, drops and swaps types at their limits, one at a time.
func (s *redeal) exchange() {
	p, lastDeal := s.pool, s.replays+max(fewestExchanges, exchangeWork/s.Types().Graph().Len())
	savingOf := func(k int) float64 { return p.limit[k] * p.types.Total(k) }
	candidates := largest(len(p.limit), mostToExchange, func(k int) float64 { return savingOf(k) + p.limit[k]*timeOn(p.rows[0].path, k) })
	goesOn := func() bool { return s.replays < lastDeal && s.ctx.Err() == nil }
	for isBetter := true; isBetter; {
		isBetter = false
		types := typesOf(s.best.changes)
		for dropped := len(types); dropped >= 0 && !isBetter && goesOn(); dropped-- {
			rest := slices.Delete(slices.Clone(types), dropped, min(dropped+1, len(types)))
			isBetter = s.consider(p.atLimits(rest))
			without := s.makespanAt(p.atLimits(rest))
			for _, k := range candidates {
				if slices.Contains(types, k) || len(rest) >= s.o.top || !goesOn() {
					continue
				}
				// A gain beyond the time that comes off is the luck of one order, and no reason to tune.
				if with := p.atLimits(append(slices.Clip(rest), k)); without-savingOf(k) < s.best.makespan && without-s.makespanAt(with) <= savingOf(k)+p.tolerance {
					isBetter = s.consider(with) || isBetter
				}
			}
		}
	}
}
