package optimize

import "context"

// These sizes are judgements.
const (
	// mostAims is how often the target is moved.
	mostAims = 8
	// overshoot moves it a little further than the replay has missed, or the plans would only creep up to the target.
	overshoot = 1.1
)

// aimAtTarget returns a plan that meets the objective's target at little cost in time, or else the nearest that it finds.
//
// In a fixed order, a large run has so many paths of nearly equal length that solving for a target may take all the time
// that there is. The graph that no order beats has few, but is too kind. So its target is moved by what each replay misses.
func (q *queueSolver) aimAtTarget(ctx context.Context, o Objective) Changes {
	s := newOrderSearch(ctx, q.cachedReplay, q.own, o)
	relaxed := q.relaxedPool(q.own)
	aim := *o.Target
	for range mostAims {
		aiming := *s
		aiming.objective.Target = &aim
		plan, err := aiming.solveOn(relaxed)
		if err != nil {
			break
		}
		s.consider(plan.Changes)

		isOutOfReach := !relaxed.reaches(aiming.objective, plan.Makespan)
		if s.meetsTarget(s.best) || isOutOfReach || ctx.Err() != nil {
			break
		}
		aim = min(aim, plan.Makespan) - overshoot*(q.MakespanAt(plan.Changes)-*o.Target)
	}
	if s.meetsTarget(s.best) {
		s.scaleDown(s.best.Changes)
	}
	return s.best.Changes
}
