package replay

import (
	"slices"

	"github.com/pathtune/pathtune/internal/base/units"
	"github.com/pathtune/pathtune/internal/replay/queueing"
	"github.com/pathtune/pathtune/internal/warning"
)

// These values for finding out whether a gain is luck are choices.
const (
	// disturbance is how far each job's time strays. Real runs repeat less well, so what shows here shows there too.
	disturbance = 0.01
	// DisturbedTrials is how often the run is played disturbed, before and after. It costs as much as a short search.
	DisturbedTrials = 8
	// noteworthySpread is how far a gain must move to be warned of: twice what the disturbance alone could explain.
	noteworthySpread = 2 * disturbance
	// mostDisturbedJobs spares large runs the trials. With so many jobs, luck evens out.
	mostDisturbedJobs = 50_000
)

func (m *queued) Doubts(x Shares) []warning.Warning {
	makespan := m.run.Graph.Makespan()
	if x == nil || makespan == 0 {
		return nil
	}
	if m.system.CanDeadlock() && !m.play(x).IsComplete() {
		return []warning.Warning{warning.Deadlock.New(1,
			"with these times, the queues would serve in an order in which some tasks wait for ever; "+
				"the prediction keeps the present order")}
	}
	return slices.Concat(m.doubtOrder(m, x), m.doubtWaits(x))
}

func (m *queued) gainOf(x Shares) float64 {
	return 1 - m.Makespan(x)/m.run.Graph.Makespan()
}

func (m *queued) doubtOrder(unchanged *queued, x Shares) []warning.Warning {
	if m.system.HasRecursion() {
		return m.doubtChance(unchanged, x)
	}
	if m.system.Len() > mostDisturbedJobs {
		return nil
	}

	gain := m.gainOf(x)
	least, most := gain, gain
	for trial := range DisturbedTrials {
		before := unchanged.DisturbedMakespan(nil, trial)
		after := m.DisturbedMakespan(x, trial)
		if before > 0 && after >= 0 {
			least = min(least, 1-after/before)
			most = max(most, 1-after/before)
		}
	}

	if max(gain-least, most-gain) <= noteworthySpread {
		return nil
	}
	return []warning.Warning{warning.OrderSensitive.New(1,
		"the gain hangs on the order in which tasks happen to start: with times that stray by %g%%, it lies between %s and %s",
		100*m.straying(), units.Percent(least), units.Percent(most))}
}

// straying is how far each job's time strays in a trial. With too little, a master would draw the same jobs in all of them.
func (m *queued) straying() float64 {
	if m.system.HasWorkingMaster() {
		return chaoticDisturbance
	}
	return disturbance
}

func (m *queued) DisturbedMakespan(x Shares, trial int) float64 {
	m.setDurations(x)
	table := m.playDisturbed(m.durations, m.straying(), trial)
	if !table.IsComplete() {
		return -1
	}
	return table.Makespan
}

// doubtWaits looks at the waits that a replay leaves out. Off the critical path they count nowhere else, but if they came
// again, their tasks might end the faster run. The longest chain with them shows how much can be gained then.
func (m *queued) doubtWaits(x Shares) []warning.Warning {
	hasWaits := slices.ContainsFunc(m.system.Claims, func(claim queueing.Claim) bool { return claim.Unheld > 0 })
	if !hasWaits || m.system.Len() > mostDisturbedJobs {
		return nil
	}
	gain := m.gainOf(x)
	m.setDurations(x)
	chain := m.system.Under(queueing.Unlimited(m.system.Len(), nil)).Makespan(m.durations)
	most := max(1-chain/m.run.Graph.Makespan(), 0)
	if gain-most <= noteworthySpread {
		return nil
	}
	return []warning.Warning{warning.UnexplainedWaits.New(1,
		"some tasks waited for no known reason; if each waits as long again, the gain is at most %s", units.Percent(most))}
}
