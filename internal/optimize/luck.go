package optimize

import (
	"slices"

	"github.com/pathtune/pathtune/internal/replay"
)

// survivingPart is how much of a gain beyond the time taken off must be left under disturbed times. It is a judgement.
const survivingPart = 0.5

// hasLuck reports whether any change of a plan is luck.
func (r *cachedReplay) hasLuck(plan Changes) bool {
	return slices.ContainsFunc(plan, func(change Change) bool { return r.isLuck(plan, change) })
}

// isLuck reports whether one change of a plan gains by an accident of the order, which is no reason to tune.
//
// A gain beyond the time that comes off is due to another order. That is real where a task now reaches a licence well
// before its rival, and then it is still there when all times stray a little. If tasks merely pack better, it is not.
func (r *cachedReplay) isLuck(plan Changes, change Change) bool {
	types := r.model.Types()
	rest := slices.DeleteFunc(slices.Clone(plan), func(other Change) bool { return other == change })
	takenOff := change.Share * types.Total(change.Type)
	excess := r.MakespanAt(rest) - r.MakespanAt(plan) - takenOff
	if excess <= SolverSlack*r.makespan {
		return false
	}

	for trial := range replay.DisturbedTrials {
		r.replays += 2
		without := r.model.DisturbedMakespan(rest.Shares(types), trial)
		with := r.model.DisturbedMakespan(plan.Shares(types), trial)
		if with < 0 || without-with < takenOff+survivingPart*excess {
			return true
		}
	}
	return false
}
