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
	// nearEnough is the share of a large run by which its plan may miss the bound. Gains are shown to a tenth of a point,
	// and each further replay of such a run takes long.
	nearEnough = 0.0005
	// sliver is the part of a type's limit below which a change is not worth a line of the plan, if the others can make up for it.
	sliver = 0.1
	// mostSlivers is how many of them are tried.
	mostSlivers = 8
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

func newOrderSearch(ctx context.Context, queues *cachedReplay, own *pool, o Objective) *orderSearch {
	return &orderSearch{ctx: ctx, queues: queues, own: own, objective: o, best: Solution{Makespan: own.makespan}}
}

// search looks for the best plan from the ideal one and the given starts.
func (s *orderSearch) search(starts []Changes) {
	s.findIdeal()
	s.try(s.ideal.Changes)
	for _, start := range starts {
		s.try(start)
	}
	if !s.isSettled() {
		s.reorder()
	}

	// The shortest run is either the answer to a target that is still missed, or a start that meets it.
	if s.objective.Target != nil && !s.meetsTarget(s.best) && !s.isProved() {
		shortest := newOrderSearch(s.ctx, s.queues, s.own, s.objective.withoutTarget())
		shortest.search(append(starts, s.best.Changes))
		s.consider(shortest.best.Changes)
	}
	s.improve()
}

// improve looks near the best plan.
func (s *orderSearch) improve() {
	if !s.isSettled() {
		s.reorder()
	}
	switch {
	case s.isSettled():
	case s.meetsTarget(s.best):
		s.scaleDown(s.best.Changes)
	case s.objective.Target == nil && !s.objective.hasBudget():
		s.exchange()
	}
	if !s.meetsTarget(s.best) && !slices.Equal(s.best.Changes, s.ideal.Changes) {
		s.giveBack()
	}
}

// solution returns the best plan, with what is known of all others.
func (s *orderSearch) solution() Solution {
	best := s.best
	best.IsProved = s.isProved()
	best.Bound = s.ideal.Bound
	if best.IsProved {
		best.Bound = best.Makespan
	}
	return best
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

// isSettled reports whether looking for a better plan no longer pays.
func (s *orderSearch) isSettled() bool {
	if s.queues.isLarge() {
		return s.ideal.IsProved && !s.beats(s.ideal, s.best, nearEnough*s.own.makespan)
	}
	return s.isProved()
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

// scaleDown lowers all shares of a plan alike, as far as the target allows.
func (s *orderSearch) scaleDown(meets Changes) { s.consider(s.justEnough(nil, meets)) }

// dropSlivers takes the smallest changes out of a plan that meets its target, where that costs no further effort.
func (s *orderSearch) dropSlivers() {
	if !s.meetsTarget(s.best) || s.queues.isLarge() || s.ctx.Err() != nil {
		return
	}
	slivers := slices.DeleteFunc(slices.Clone(s.best.Changes), func(c Change) bool { return c.Share >= sliver*s.own.limit[c.Type] })
	slices.SortStableFunc(slivers, func(a, b Change) int { return cmp.Compare(a.Share, b.Share) })
	for _, dropped := range slivers[:min(len(slivers), mostSlivers)] {
		s.try(slices.DeleteFunc(slices.Clone(s.best.Changes), func(c Change) bool { return c.Type == dropped.Type }))
	}
}

// adapt considers a plan that was made for another objective, also scaled down to this one's budget or target.
func (s *orderSearch) adapt(plan Solution) {
	if len(plan.Changes) > s.objective.Top || s.beats(s.best, plan, s.own.tolerance) && !s.meetsTarget(plan) {
		return
	}
	s.consider(plan.Changes)

	effort := s.own.effortOf(plan.Changes...)
	if !s.own.affords(s.objective, plan.Changes) {
		s.consider(plan.Changes.scaled(s.objective.Budget / effort))
	}
	if s.meetsTarget(plan) && effort > 0 {
		// One replay shows whether it still meets the target with the effort of the best plan, and so is worth bisecting.
		asCheap := plan.Changes.scaled(min(1, s.own.effortOf(s.best.Changes...)/effort))
		if s.own.reaches(s.objective, s.queues.MakespanAt(asCheap)) {
			s.scaleDown(asCheap)
		}
	}
}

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
