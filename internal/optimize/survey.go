package optimize

import (
	"context"
	"math"
	"slices"
)

// The budget of a survey. The sizes are judgements: together they keep it to about a second.
const (
	// surveyWork is the number of tasks that the replays and sweeps of one part of it may have together.
	surveyWork = 1_000_000
	// mostSurveyedTasks spares large runs, where one search is all that there is time for.
	mostSurveyedTasks = 5_000
	// mostGridPlans is how many plans may be tried one by one: all choices of 10 types, or 4 types in quarters of their limits.
	mostGridPlans = 1024
	// finestGrid is the number of steps from nothing to a type's limit, if the types are few enough.
	finestGrid = 4
	// budgetLevels halve the steps between the surveyed budgets so often, which makes 15 budgets.
	budgetLevels = 4
	// mostSurveyedCounts is the largest top that is surveyed.
	mostSurveyedCounts = 12
	// mostTypesToChooseFrom is up to how many types a choice is made exactly on the side. That can take exponential time.
	mostTypesToChooseFrom = 24
	// crossings is how often a goal is searched for as a budget, or a budget as a goal.
	crossings = 10
)

// queueSolver solves any objective on a run whose tasks wait in queues.
//
// An orderSearch is a heuristic, and finds different plans for different objectives. Left at that, a budget could reach a
// goal with half the effort that the goal itself asks for. So all objectives start from one survey of good plans, which
// depends on none of them. A goal and a budget are one question asked from two sides, so each is searched as the other too.
type queueSolver struct {
	*cachedReplay
	own *pool // on the run's own order

	// surveyed has the plans that no other one matches in time, effort and number of types at once.
	surveyed   []Solution
	isSurveyed bool
}

// prepare does first what is quick, so that there are good plans when the time is up. It returns those to start from.
func (q *queueSolver) prepare(ctx context.Context, o Objective) []Changes {
	if q.isHardChoice(o) {
		q.survey(ctx)
	}
	if q.isLarge() && o.Target != nil {
		return []Changes{q.aimAtTarget(ctx, o)}
	}
	return nil
}

// solve returns the best plan that it finds from the given starts.
func (q *queueSolver) solve(ctx context.Context, o Objective, starts ...Changes) Solution {
	s := newOrderSearch(ctx, q.cachedReplay, q.own, o)
	s.search(starts)
	if s.isProved() {
		return s.solution()
	}

	q.survey(ctx)
	before := s.best.Changes
	for _, plan := range q.surveyed {
		s.adapt(plan)
	}
	switch {
	case q.isLarge() || q.isHardChoice(o):
	case s.meetsTarget(s.best):
		q.searchGoalAsBudget(s)
	case o.hasBudget():
		q.searchBudgetAsGoal(s)
	}
	if !slices.Equal(before, s.best.Changes) {
		s.improve()
	}
	s.dropSlivers()
	return s.solution()
}

func (r *cachedReplay) isLarge() bool { return r.model.Types().Graph().Len() > mostSurveyedTasks }

// isHardChoice reports whether the objective may take all the time that there is, even in a fixed order.
func (q *queueSolver) isHardChoice(o Objective) bool {
	return o.CountsTypes() && len(q.own.utmost()) > mostTypesToChooseFrom
}

// searchGoalAsBudget bisects for the least budget that meets the target.
func (q *queueSolver) searchGoalAsBudget(s *orderSearch) {
	o := s.objective.withoutTarget()
	tooLittle := q.own.effortOf(s.ideal.Changes...)
	goesOn := q.allowance(s.ctx)
	for i := 0; i < crossings && !s.isProved() && goesOn(); i++ {
		o.Budget = (tooLittle + q.own.effortOf(s.best.Changes...)) / 2
		plan := q.searchOnce(s.ctx, o)
		s.adapt(plan)
		if !s.meetsTarget(plan) {
			tooLittle = o.Budget
		}
	}
}

// searchBudgetAsGoal bisects for the shortest target that the budget pays for.
func (q *queueSolver) searchBudgetAsGoal(s *orderSearch) {
	o := Unconstrained()
	o.Top = s.objective.Top
	tooShort := s.ideal.Makespan
	goesOn := q.allowance(s.ctx)
	for i := 0; i < crossings && !s.isProved() && goesOn(); i++ {
		o.Target = new((tooShort + s.best.Makespan) / 2)
		s.adapt(q.searchOnce(s.ctx, o))
		if s.best.Makespan > *o.Target {
			tooShort = *o.Target
		}
	}
}

// searchOnce runs an orderSearch from the best plan for the run's own order, and from those surveyed so far.
func (q *queueSolver) searchOnce(ctx context.Context, o Objective) Solution {
	s := newOrderSearch(ctx, q.cachedReplay, q.own, o)
	for _, plan := range q.surveyed {
		s.adapt(plan)
	}
	if q.isHardChoice(o) {
		s.exchange()
		return s.best
	}

	var starts []Changes
	if inOwnOrder, err := s.solveOn(q.own.onGraph(q.own.types)); err == nil {
		starts = append(starts, inOwnOrder.Changes)
	}
	s.search(starts)
	return s.best
}

// allowance returns a function that reports whether less than surveyWork has been done since.
func (q *queueSolver) allowance(ctx context.Context) (goesOn func() bool) {
	passes := func() int { return q.replays + q.own.sweeps }
	last := passes() + surveyWork/q.own.types.Graph().Len()
	return func() bool { return passes() < last && ctx.Err() == nil }
}

func (q *queueSolver) survey(ctx context.Context) {
	if q.isSurveyed || q.isLarge() {
		return
	}
	q.isSurveyed = true
	q.surveyGrid(ctx)
	q.surveyBudgets(ctx)
	q.surveyCounts(ctx)
	q.keep(q.searchOnce(ctx, Unconstrained()))
}

// surveyGrid tries every plan whose shares are whole steps towards their limits, if there are few enough.
func (q *queueSolver) surveyGrid(ctx context.Context) {
	types := q.own.tunable()
	affordable := float64(min(mostGridPlans, surveyWork/q.own.types.Graph().Len()/q.model.Plays()))
	steps := finestGrid
	for math.Pow(float64(steps+1), float64(len(types))) > affordable {
		steps /= 2
	}

	plans := []Changes{nil}
	for _, k := range types {
		for _, rest := range plans { // those without k, since the range is fixed at its start
			for step := 1; step <= steps; step++ {
				change := Change{Type: k, Share: q.own.limit[k] * float64(step) / float64(steps)}
				plans = append(plans, append(slices.Clip(rest), change))
			}
		}
	}
	for _, changes := range plans {
		if ctx.Err() != nil {
			return
		}
		plan := Solution{Changes: changes, Makespan: q.MakespanAt(changes)}
		if !q.isMatched(plan) && !q.hasLuck(changes) {
			q.keep(plan)
		}
	}
}

// surveyBudgets goes from coarse to fine, so that it has covered all budgets whenever it must stop.
// They are spaced as squares, since the first effort gains most.
func (q *queueSolver) surveyBudgets(ctx context.Context) {
	utmost := q.own.effortOf(q.own.utmost()...)
	goesOn := q.allowance(ctx)
	for level := 1; level <= budgetLevels; level++ {
		steps := 1 << level
		for step := 1; step < steps && goesOn(); step += 2 {
			part := float64(step) / float64(steps)
			o := Unconstrained()
			o.Budget = utmost * part * part
			q.keep(q.searchOnce(ctx, o))
		}
	}
}

func (q *queueSolver) surveyCounts(ctx context.Context) {
	most := min(mostSurveyedCounts, len(q.own.utmost())-1)
	goesOn := q.allowance(ctx)
	for count := 1; count <= most && goesOn(); count++ {
		o := Unconstrained()
		o.Top = count
		q.keep(q.searchOnce(ctx, o))
	}
}

func (q *queueSolver) keep(plan Solution) {
	if !q.isMatched(plan) {
		q.surveyed = slices.DeleteFunc(q.surveyed, func(other Solution) bool { return q.matches(plan, other) })
		q.surveyed = append(q.surveyed, plan)
	}
}

func (q *queueSolver) isMatched(plan Solution) bool {
	return slices.ContainsFunc(q.surveyed, func(other Solution) bool { return q.matches(other, plan) })
}

// matches reports whether a is as good as b under any objective.
func (q *queueSolver) matches(a, b Solution) bool {
	return a.Makespan <= b.Makespan && len(a.Changes) <= len(b.Changes) && q.own.effortOf(a.Changes...) <= q.own.effortOf(b.Changes...)
}
