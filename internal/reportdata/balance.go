package reportdata

import (
	"slices"

	"github.com/pathtune/pathtune/advisor"
)

// ParallelEfficiency returns the share of all processor time that is spent in code, as the POP metrics define it.
func ParallelEfficiency(balance *advisor.Balance) float64 {
	return balance.LoadBalance * balance.Serialisation * balance.Transfer
}

// WorthEveningOut returns the functions whose imbalance costs enough to mention beside a plan. The balance may be nil.
func WorthEveningOut(balance *advisor.Balance) []advisor.UnevenFunction {
	if balance == nil {
		return nil
	}
	count := 0
	for count < len(balance.Functions) && balance.Functions[count].Gain >= NegligibleGain { // they come in order of gain
		count++
	}
	return balance.Functions[:count]
}

// VisiblyUneven returns the functions for which evening out shortens the run at all.
func VisiblyUneven(balance *advisor.Balance) []advisor.UnevenFunction {
	gainsNothing := func(uneven advisor.UnevenFunction) bool { return uneven.Gain < visibleShare }
	return slices.DeleteFunc(slices.Clone(balance.Functions), gainsNothing)
}

// BetterUneven returns those for which it makes the run visibly longer.
func BetterUneven(balance *advisor.Balance) []advisor.UnevenFunction {
	losesNothing := func(uneven advisor.UnevenFunction) bool { return uneven.Gain > -visibleShare }
	return slices.DeleteFunc(slices.Clone(balance.Functions), losesNothing)
}
