package replay

import (
	"slices"

	"github.com/pathtune/pathtune/internal/base/numeric"
	"github.com/pathtune/pathtune/internal/base/units"
	"github.com/pathtune/pathtune/internal/warning"
)

// The runs of recursive OpenMP tasks may differ by a tenth, so their mean needs many trials. That does not even out with more
// jobs, since the first few races count most. These values are choices.
const (
	fewestRecursiveTrials = 4
	mostRecursiveTrials   = 64
)

// affordableTrials is how many cost as much as those of the largest chaotic run.
func (m *queued) affordableTrials() int {
	return chaoticTrials * mostChaoticJobs / max(m.system.Len(), 1)
}

func (m *queued) recursiveChaos() chaos {
	return chaos{Trials: min(max(m.affordableTrials(), fewestRecursiveTrials), mostRecursiveTrials), Disturbance: chaoticDisturbance}
}

// doubtChance compares each trial before with each after, as a user does who times one run of either.
func (m *queued) doubtChance(unchanged *queued, x Shares) []warning.Warning {
	trials := m.recursiveChaos()
	unchanged.setDurations(nil)
	befores := unchanged.playTrials(unchanged.durations, trials)
	m.setDurations(x)
	var gains []float64
	for _, after := range m.playTrials(m.durations, trials) {
		for _, before := range befores {
			gains = append(gains, 1-numeric.Ratio(after, before))
		}
	}

	slices.Sort(gains)
	tenth := len(gains) / 10
	least := gains[tenth]
	most := gains[len(gains)-1-tenth]
	if most-least <= 2*noteworthySpread {
		return nil
	}
	return []warning.Warning{warning.OrderSensitive.New(1,
		"chance decides which thread gets which of the recursive tasks, so the gain may be off by several points; between two single "+
			"runs it is %s to %s in four cases of five, so check it with 'pathtune record --repeat'",
		units.Percent(least), units.Percent(most))}
}
