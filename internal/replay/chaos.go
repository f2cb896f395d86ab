package replay

import (
	"cmp"
	"math"
	"slices"

	"github.com/pathtune/pathtune/internal/base/numeric"
	"github.com/pathtune/pathtune/internal/replay/queueing"
	"github.com/pathtune/pathtune/taskgraph"
)

// Backfilling can be chaotic: a job that ends a moment sooner lets a different one in, and the run may even get longer
// (Graham, "Bounds on multiprocessing timing anomalies"). One replay of such a run is luck, so its predictions are the
// mean of several disturbed ones. A median would not do: where there are two likely orders, it jumps from one to the other.
// These values are choices.
const (
	// chaoticDisturbance is how far each job's time strays. It must be several times a change for the mean to follow that smoothly.
	chaoticDisturbance = 0.05
	// chaoticTrials is how many replays the mean has. Each costs as much as a whole prediction of another run.
	chaoticTrials = 21
	// mostChaoticJobs spares larger runs the trials. With so many jobs, luck evens out.
	mostChaoticJobs = 5000
	// mostProbedJobs limits the search for chaos to about a tenth of a second. It counts the jobs of all its replays.
	mostProbedJobs = 500_000
	// leastJump is how much further than a change can explain the makespan must move, as a share of it.
	leastJump = 0.01
)

// probedShares are taken off each function in turn, to see whether the makespan jumps.
var probedShares = []float64{0.01, 0.03}

// chaos says how a model predicts. Without trials it plays the run once.
type chaos struct {
	Trials      int     `json:"trials,omitempty"`
	Disturbance float64 `json:"disturbance,omitempty"`
	// Luck is what the unchanged run takes beyond the mean of its trials.
	Luck float64 `json:"luck,omitempty"`
}

// findChaos looks at the run as it is, so that the answer holds for any types and any variant.
func (m *queued) findChaos() chaos {
	if m.system.HasRecursion() && m.affordableTrials() >= fewestRecursiveTrials {
		return m.recursiveChaos()
	}
	// A master that computes holds up all its workers, for as long as the job takes that it happens to draw. With less
	// disturbance, the unchanged run would keep the luck of the record, and the changed one would not.
	if m.system.HasWorkingMaster() && m.system.Len() <= mostChaoticJobs {
		return chaos{Trials: chaoticTrials, Disturbance: chaoticDisturbance}
	}
	if !m.system.HasHosts() || m.system.CanDeadlock() || m.system.Len() > mostChaoticJobs {
		return chaos{}
	}
	workload, _ := m.run.Workload()
	durations := queueing.Durations(workload)
	makespan := m.simulator.Run(durations).Makespan
	if !m.jumps(workload, makespan) {
		return chaos{}
	}
	found := chaos{Trials: chaoticTrials, Disturbance: chaoticDisturbance}
	found.Luck = makespan - m.meanOfTrials(durations, found)
	return found
}

// jumps reports whether a little off one function moves the makespan by more than that.
func (m *queued) jumps(workload *taskgraph.Workload, makespan float64) bool {
	functions := longestCodeFirst(workload)
	affordable := mostProbedJobs / max(len(workload.Jobs), 1) / len(probedShares)
	for _, function := range functions[:min(len(functions), affordable)] {
		for _, share := range probedShares {
			moved := m.simulator.Run(durationsWithout(workload, function, share)).Makespan - makespan
			if math.Abs(moved) > (share+leastJump)*makespan {
				return true
			}
		}
	}
	return false
}

// longestCodeFirst returns the indices of the functions that can be tuned.
func longestCodeFirst(workload *taskgraph.Workload) []int {
	totals := make([]float64, len(workload.Calls.Functions))
	for _, job := range workload.Jobs {
		for _, work := range job.Work {
			totals[workload.Calls.Sites[work.Site].Function] += work.Time
		}
	}

	var functions []int
	for index, function := range workload.Calls.Functions {
		if function.Kind == taskgraph.Code {
			functions = append(functions, index)
		}
	}
	slices.SortStableFunc(functions, func(a, b int) int { return cmp.Compare(totals[b], totals[a]) })
	return functions
}

// durationsWithout returns the time of each job, less a share of what it spends in one function.
func durationsWithout(workload *taskgraph.Workload, function int, share float64) []float64 {
	durations := queueing.Durations(workload)
	for i, job := range workload.Jobs {
		for _, work := range job.Work {
			if workload.Calls.Sites[work.Site].Function == function {
				durations[i] -= share * work.Time
			}
		}
	}
	return durations
}

// typicalMakespan is the prediction for a chaotic run.
func (m *queued) typicalMakespan(x Shares) float64 {
	m.setDurations(x)
	typical := m.meanOfTrials(m.durations, m.chaos()) + m.chaos().Luck
	return max(typical, m.simulator.Floor(m.durations)) * m.stretch
}

func (m *queued) meanOfTrials(durations []float64, how chaos) float64 {
	return numeric.Mean(m.playTrials(durations, how))
}

func (m *queued) playTrials(durations []float64, how chaos) (makespans []float64) {
	for trial := range how.Trials {
		table := m.playDisturbed(durations, how.Disturbance, trial)
		if !table.IsComplete() {
			table = m.simulator.Run(durations)
		}
		makespans = append(makespans, table.Makespan)
	}
	return makespans
}

// playDisturbed lets each job's time stray by up to a share of it. The same trial disturbs a job alike, whatever the durations.
func (m *queued) playDisturbed(durations []float64, share float64, trial int) *queueing.Timetable {
	disturbed := make([]float64, len(durations))
	for job, duration := range durations {
		held := duration - m.system.ClaimOf(int32(job)).Unheld
		// The conversion rounds the product before the sum, as the page's script does.
		disturbed[job] = duration + float64(held*share*queueing.Noise(uint32(trial*len(durations)+job)))
	}
	return m.simulator.RunTrial(disturbed, trial)
}
