package diagnose

import (
	"github.com/pathtune/pathtune/internal/base/numeric"
	"github.com/pathtune/pathtune/internal/graph"
	"github.com/pathtune/pathtune/taskgraph"
)

const (
	// regionsTried is for how many of the regions whose forks cost most the gain is worked out. Each costs two replays.
	regionsTried = 3
	// fewestForks is a judgement: the first fork also creates the threads, so a mean over fewer says little of the others.
	fewestForks = 10
)

// ShortRegion is a parallel region whose fork and join cost more than each thread's work in it.
type ShortRegion struct {
	Function taskgraph.Function
	Count    int
	// Work, of all threads together, and the ForkCost with that of the join are means over its runs.
	Work, ForkCost float64
	// ShouldMerge is set if joining it to the region before gains more than running it on one thread. Gain is for the better.
	ShouldMerge bool
	Gain        float64
}

// regionTally has sums over the teams of one region.
type regionTally struct {
	count                         int
	work, workPerThread, forkCost float64
}

// shortRegion returns the one that costs the run most, or nil unless that is a noteworthy share.
func (a *analysis) shortRegion() *ShortRegion {
	t := a.findTeams()
	if t == nil {
		return nil
	}

	tallies := t.tallyByFunction()
	costIfShort := func(function int) float64 {
		tally := tallies[function]
		if a.perRun(tally.count) < fewestForks || tally.forkCost <= tally.workPerThread {
			return 0
		}
		return tally.forkCost
	}
	var worst *ShortRegion
	for _, function := range numeric.Largest(len(tallies), regionsTried, costIfShort) {
		found := t.describe(function, tallies[function])
		if found.Gain >= noteworthyGain && (worst == nil || found.Gain > worst.Gain) {
			worst = found
		}
	}
	return worst
}

// isPlain reports whether a team is seen from its fork to its join, and could run on one thread.
func (t *team) isPlain() bool {
	return !t.isMixed && t.body != taskgraph.None && t.join != graph.Source
}

func (t *teams) tallyByFunction() []regionTally {
	tallies := make([]regionTally, len(t.calls.Functions))
	for _, one := range t.list[noTeam+1:] {
		if !one.isPlain() {
			continue
		}
		tally := &tallies[one.body]
		tally.count++
		tally.work += one.work
		tally.workPerThread += one.work / float64(one.threads)
		tally.forkCost += one.start + one.lastBarrier + t.residualBefore(one.join)
	}
	return tallies
}

func (t *teams) describe(function int, tally regionTally) *ShortRegion {
	isChosen := func(index int32) bool {
		return index != noTeam && t.list[index].isPlain() && t.list[index].body == function
	}
	serialGain := t.gainFrom(func(times []float64) { t.runSerially(isChosen, times) })
	mergedGain := t.gainFrom(func(times []float64) { t.mergeWithEarlier(isChosen, times) })

	// A mean of several runs has all their teams, each shrunk to its share.
	perTeam := float64(graph.Of(t.graph).Runs()) / float64(tally.count)
	return &ShortRegion{
		Function:    t.calls.Functions[function],
		Count:       t.perRun(tally.count),
		Work:        tally.work * perTeam,
		ForkCost:    tally.forkCost * perTeam,
		ShouldMerge: mergedGain > serialGain,
		Gain:        max(serialGain, mergedGain),
	}
}

// runSerially empties some teams, and has their masters do all the work in the place of the join.
func (t *teams) runSerially(isChosen func(team int32) bool, times []float64) {
	for task, index := range t.ofTask {
		if isChosen(index) {
			first, end := t.work.Entries(int32(task))
			clear(times[first:end])
		}
	}
	for index, one := range t.list {
		if isChosen(int32(index)) {
			t.setResidual(one.join, one.work, times)
		}
	}
}

// mergeWithEarlier takes away the fork of some teams, and the join before it. The barrier between the two stays.
// That is only for a team that follows another with no call in between, and less work than its own.
func (t *teams) mergeWithEarlier(isChosen func(team int32) bool, times []float64) {
	for task, index := range t.ofTask {
		if !isChosen(index) {
			continue
		}
		one := &t.list[index]
		followsClosely := t.causeBy(graph.JoinEdge, one.fork) != graph.Source && t.timeWhere(one.fork, isWork) <= one.work
		isFirstOfThread := t.ofTask[t.previous(int32(task))] != index
		if followsClosely && isFirstOfThread {
			t.setResidual(int32(task), 0, times)
			t.setResidual(one.fork, 0, times)
		}
	}
}
