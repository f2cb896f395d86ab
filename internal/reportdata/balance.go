package reportdata

import (
	"math"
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

// VisiblyUneven returns the functions for which evening out changes the run at all, for better or worse.
func VisiblyUneven(balance *advisor.Balance) []advisor.UnevenFunction {
	changesNothing := func(uneven advisor.UnevenFunction) bool { return math.Abs(uneven.Gain) < visibleShare }
	return slices.DeleteFunc(slices.Clone(balance.Functions), changesNothing)
}
