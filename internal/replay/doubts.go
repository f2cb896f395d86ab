package replay

import (
	"math/rand/v2"

	"github.com/pathtune/pathtune/internal/base/units"
	"github.com/pathtune/pathtune/internal/warning"
)

// Backfilling is chaotic: a job that ends a moment sooner can let a different one in, and the run may even get longer
// (Graham, "Bounds on multiprocessing timing anomalies"). These values for finding that out are choices.
const (
	// disturbance is how far each job's time strays. Real runs repeat less well, so what shows here shows there too.
	disturbance = 0.01
	// disturbedTrials is how often the run is played so, before and after. It costs as much as a short search.
	disturbedTrials = 8
	// noteworthySpread is how far a gain must move to be warned of: twice what the disturbance alone could explain.
	noteworthySpread = 0.02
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
	if m.system.Len() > mostDisturbedJobs {
		return nil
	}

	gain := 1 - m.Makespan(x)/makespan
	least, most := gain, gain
	for seed := range uint64(disturbedTrials) {
		before := m.disturbedMakespan(nil, seed)
		after := m.disturbedMakespan(x, seed)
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
		100*disturbance, units.Percent(least), units.Percent(most))}
}

// disturbedMakespan is negative after a deadlock. The same seed disturbs each job alike, whatever the improvements.
func (m *queued) disturbedMakespan(x Shares, seed uint64) float64 {
	m.setDurations(x)
	random := rand.New(rand.NewPCG(seed, 0))
	for job, duration := range m.durations {
		held := duration - m.system.ClaimOf(int32(job)).Unheld
		m.durations[job] += held * disturbance * (2*random.Float64() - 1)
	}

	table := m.simulator.Run(m.durations)
	if !table.IsComplete() {
		return -1
	}
	return table.Makespan
}
