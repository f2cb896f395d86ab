package optimize

import (
	"cmp"
	"context"
	"slices"

	"github.com/pathtune/pathtune/internal/base/numeric"
)

// The budget of a search through queues is counted in work and not in time, so that the same input gives the same plan.
// The sizes are judgements.
const (
	// mostReorderings is how often the problem is solved again in the order that the best plan brings about.
	mostReorderings = 6
	// halvings find the least plan that meets a target to 1/65,536 of its shares.
	halvings = 16
)

// orderSearch looks for a plan where tasks wait in queues, so that their order changes with the plan.
//
// The makespan is then no longer convex in the improvements, and the search is a heuristic with a bound. It solves the
// problem exactly in several fixed orders, and judges each answer by a replay. The bound comes from a graph that no
// order beats: a plan that does as well as the best one there is proved.
type orderSearch struct {
	ctx       context.Context
	queues    *cachedReplay
	own       *pool // on the run's own order
	objective Objective

	ideal Solution // on the graph that no order beats
	best  Solution
}

// searchOrders returns the best plan that it finds from the given starts.
func searchOrders(ctx context.Context, queues *cachedReplay, own *pool, o Objective, starts ...Changes) Solution {
	s := &orderSearch{ctx: ctx, queues: queues, own: own, objective: o, best: Solution{Makespan: own.makespan}}
	s.findIdeal()
	s.try(s.ideal.Changes)
	for _, start := range starts {
		s.try(start)
	}
	if !s.isProved() {
		s.reorder()
	}

	switch {
	case s.isProved():
	case s.meetsTarget(s.best):
		s.scaleDown()
	case o.Target != nil: // the shortest run is then either the answer, or a start that meets the target
		shortest := searchOrders(ctx, queues, own, o.withoutTarget(), append(starts, s.best.Changes)...)
		if !s.meetsTarget(shortest) {
			return shortest
		}
		s.consider(shortest.Changes)
		s.reorder()
		s.scaleDown()
	case !o.hasBudget():
		s.exchange()
	}
	if o.Target == nil && !slices.Equal(s.best.Changes, s.ideal.Changes) {
		s.giveBack()
	}

	s.best.IsProved = s.isProved()
	s.best.Bound = s.ideal.Bound
	if s.best.IsProved {
		s.best.Bound = s.best.Makespan
	}
	return s.best
}

func (s *orderSearch) findIdeal() {
	relaxed := s.queues.relaxedPool(s.own)
	ideal, err := s.solveOn(relaxed)
	if err != nil || !ideal.IsProved {
		ideal.IsProved = false
		ideal.Bound = max(ideal.Bound, relaxed.floor().makespan)
	}
	s.ideal = ideal
}

func (s *orderSearch) isProved() bool {
	return s.ideal.IsProved && !s.beats(s.ideal, s.best, SolverSlack*s.own.makespan)
}

// solveOn keeps the malus in terms of the run's own makespan, and counts the sweeps as the run's.
func (s *orderSearch) solveOn(p *pool) (Solution, error) {
	o := s.objective
	o.Malus *= numeric.Ratio(s.own.makespan, p.makespan)
	solution, err := p.solve(s.ctx, o)
	s.own.sweeps += p.sweeps
	return solution, err
}

// inOrderOfBest returns a pool on the order that the best plan brings about.
func (s *orderSearch) inOrderOfBest() *pool { return s.own.onGraph(s.queues.freeze(s.best.Changes)) }

func (s *orderSearch) meetsTarget(plan Solution) bool {
	return s.own.reaches(s.objective, plan.Makespan)
}

// compareEffort is below 0 if a takes less effort than b, by more than rounding.
func (s *orderSearch) compareEffort(a, b Solution) int {
	return cmp.Compare(s.own.effortOf(a.Changes...), s.own.effortOf(b.Changes...)*(1-SolverSlack))
}

// beats reports whether a does better than b on the objective itself. Makespans within the tolerance are equal.
func (s *orderSearch) beats(a, b Solution, tolerance float64) bool {
	switch {
	case s.meetsTarget(a) && s.meetsTarget(b):
		return s.compareEffort(a, b) < 0
	case s.meetsTarget(a) || s.meetsTarget(b):
		return s.meetsTarget(a)
	}
	furtherTypes := float64(len(a.Changes) - len(b.Changes))
	return a.Makespan+s.objective.Malus*s.own.makespan*furtherTypes < b.Makespan-tolerance
}

// consider keeps a plan that is better, or as good with fewer types or less effort. It reports whether it did.
func (s *orderSearch) consider(changes Changes) bool {
	if !s.own.affords(s.objective, changes) || len(changes) > s.objective.Top {
		return false
	}

	next := Solution{Changes: changes, Makespan: s.queues.MakespanAt(changes)}
	isSmaller := cmp.Or(len(changes)-len(s.best.Changes), s.compareEffort(next, s.best)) < 0
	isAsGood := !s.beats(s.best, next, s.own.tolerance)
	if s.beats(next, s.best, s.own.tolerance) || isSmaller && isAsGood {
		s.best = next
		return true
	}
	return false
}

// try considers a plan that was made for some fixed order. In another order its types may be worth more, or more may be
// needed for a target, so it considers larger shares too.
func (s *orderSearch) try(changes Changes) bool {
	isBetter := s.consider(changes)
	utmost := s.own.atLimits(changes.types())
	target := s.objective.Target
	if target == nil {
		return s.consider(utmost) || isBetter
	}
	if s.queues.MakespanAt(changes) > *target && s.queues.MakespanAt(utmost) <= *target {
		return s.consider(s.justEnough(changes, utmost)) || isBetter
	}
	return isBetter
}

// justEnough bisects between a plan that misses the target and one of the same types that meets it.
func (s *orderSearch) justEnough(misses, meets Changes) Changes {
	for i := 0; i < halvings && s.ctx.Err() == nil; i++ {
		middle := slices.Clone(meets)
		for j, change := range middle {
			middle[j].Share = (change.Share + misses.ShareOf(change.Type)) / 2
		}
		if s.queues.MakespanAt(middle) <= *s.objective.Target {
			meets = middle
		} else {
			misses = middle
		}
	}
	return meets
}

// scaleDown lowers all shares of the best plan alike, as far as the target allows.
func (s *orderSearch) scaleDown() { s.consider(s.justEnough(nil, s.best.Changes)) }

// reorder solves again in the order of the best plan, for as long as that helps.
func (s *orderSearch) reorder() {
	for round := 0; round < mostReorderings && s.ctx.Err() == nil; round++ {
		next, err := s.solveOn(s.inOrderOfBest())
		if err != nil || !s.try(next.Changes) {
			return
		}
	}
}

// giveBack lowers the improvements as far as the best plan's own order allows, if the replay then does as well.
func (s *orderSearch) giveBack() {
	if len(s.best.Changes) == 0 || s.ctx.Err() != nil {
		return
	}
	p := s.inOrderOfBest()
	least, err := p.withLimits(s.best.Changes.Shares(p.types)).solve(s.ctx, Unconstrained())
	if err == nil {
		s.consider(least.Changes)
	}
}
