package reportdata

import (
	"cmp"
	"slices"

	"github.com/pathtune/pathtune/internal/diagnose"
)

// What the text says of waiting. JSON has more. Both are judgements.
const (
	mostWaitsShown = 3
	// leastPartShown is the share of the longest wait state that another must have, and of a state that a further cause must.
	leastPartShown = 0.1
)

// MainWaits returns the wait states that are worth a paragraph each. They must come longest first.
func MainWaits(waits []diagnose.WaitState) []diagnose.WaitState {
	isMinor := func(state diagnose.WaitState) bool { return state.Time < leastPartShown*waits[0].Time }
	return slices.DeleteFunc(slices.Clone(waits[:min(len(waits), mostWaitsShown)]), isMinor)
}

// MainCauses returns those that are worth naming.
func MainCauses(state diagnose.WaitState) []diagnose.WaitCause {
	isMinor := func(cause diagnose.WaitCause) bool { return cause.Time < leastPartShown*state.Time }
	return slices.DeleteFunc(slices.Clone(state.Causes), isMinor)
}

// MostRowsOfWaits is how many a page's table of causes has. It is a judgement.
const MostRowsOfWaits = 12

// CauseOfState is one of a wait state's causes. Without a Processor it stands for all that the state does not list.
type CauseOfState struct {
	diagnose.WaitCause
	State *diagnose.WaitState
}

// LargestCauses returns those of all wait states, the longest first. The states must come longest first too.
func LargestCauses(waits []diagnose.WaitState) []CauseOfState {
	const leastShare = 0.01 // of the longest state
	var causes []CauseOfState
	for i, state := range waits {
		others := state.Time
		for _, cause := range state.Causes {
			causes = append(causes, CauseOfState{WaitCause: cause, State: &waits[i]})
			others -= cause.Time
		}
		causes = append(causes, CauseOfState{WaitCause: diagnose.WaitCause{Time: others}, State: &waits[i]})
	}
	causes = slices.DeleteFunc(causes, func(cause CauseOfState) bool { return cause.Time < leastShare*waits[0].Time })
	slices.SortStableFunc(causes, func(a, b CauseOfState) int { return cmp.Compare(b.Time, a.Time) })
	return causes[:min(len(causes), MostRowsOfWaits)]
}
