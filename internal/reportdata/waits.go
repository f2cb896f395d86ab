package reportdata

import (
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
