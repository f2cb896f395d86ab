package optimize

import (
	"math"
	"slices"

	"github.com/pathtune/pathtune/internal/base/numeric"
)

// The budget of the local search. The sizes are judgements; docs/performance.md has the times that follow from them.
const (
	// exchangeWork is the number of tasks that all its replays together may have.
	exchangeWork = 4_000_000
	// fewestExchanges is how many replays even the largest run gets.
	fewestExchanges = 8
	// mostToExchange is how many types are candidates.
	mostToExchange = 40
)

// exchanger is a local search that adds, drops and swaps types at their limits, one at a time.
type exchanger struct {
	*orderSearch
	candidates []int
	maxReplays int
	// hopesForOrder also tries types that could only win by bringing about another order.
	hopesForOrder bool
}

func (s *orderSearch) exchange() {
	p := s.own
	budget := max(fewestExchanges*s.queues.model.Plays(), exchangeWork/p.types.Graph().Len())
	e := exchanger{orderSearch: s, maxReplays: s.queues.replays + budget}
	// A type is promising for the room that it frees in the queues, and again for its time on the critical path.
	e.candidates = numeric.Largest(len(p.limit), mostToExchange, func(k int) float64 {
		return e.savingOf(k) + p.limit[k]*p.criticalTime(k)
	})
	for isBetter := true; isBetter; {
		isBetter = e.step()
	}
	e.hopesForOrder = true // last, since it seldom pays and a large run has few replays
	for isBetter := true; isBetter; {
		isBetter = e.step()
	}
}

// savingOf returns the time that comes off all tasks with type k at its limit.
func (e exchanger) savingOf(k int) float64 { return e.own.limit[k] * e.own.types.Total(k) }

func (e exchanger) goesOn() bool { return e.queues.replays < e.maxReplays && e.ctx.Err() == nil }

// step drops no type of the best plan, and then each in turn, until that and some addition give a better plan.
func (e exchanger) step() (isBetter bool) {
	types := e.best.Changes.types()
	for dropped := len(types); dropped >= 0 && !isBetter && e.goesOn(); dropped-- {
		rest := slices.Delete(slices.Clone(types), dropped, min(dropped+1, len(types)))
		isBetter = e.tryRest(e.own.atLimits(rest))
		makespanOfRest := e.queues.MakespanAt(e.own.atLimits(rest))
		for _, k := range e.candidates {
			if !slices.Contains(types, k) && len(rest) < e.objective.Top && e.goesOn() {
				isBetter = e.tryAdding(k, rest, makespanOfRest) || isBetter
			}
		}
	}
	return isBetter
}

// tryRest considers the best plan without one of its types, unless that leaves the others a gain by luck.
// Finding that out takes a replay for each, so it is done only for plans as small as the surveyed ones.
func (e exchanger) tryRest(rest Changes) bool {
	plan := Solution{Changes: rest, Makespan: e.queues.MakespanAt(rest)}
	isBetter := e.beats(plan, e.best, e.own.tolerance)
	isAsLong := math.Abs(plan.Makespan-e.best.Makespan) <= e.own.tolerance
	if isBetter && !isAsLong && len(rest) <= mostSurveyedCounts && e.queues.hasLuck(rest) {
		return false
	}
	return e.consider(rest)
}

// tryAdding considers type k beside the rest, unless what it adds is luck.
func (e exchanger) tryAdding(k int, rest []int, makespanOfRest float64) bool {
	if !e.hopesForOrder && makespanOfRest-e.savingOf(k) >= e.best.Makespan {
		return false
	}
	changes := e.own.atLimits(append(slices.Clip(rest), k))
	plan := Solution{Changes: changes, Makespan: e.queues.MakespanAt(changes)}
	if e.beats(e.best, plan, e.own.tolerance) {
		return false
	}
	return !e.queues.isLuck(changes, Change{Type: k, Share: e.own.limit[k]}) && e.consider(changes)
}
