package clocks

import (
	"math"
	"slices"

	"github.com/pathtune/pathtune/trace/internal/mpi/timeline"
)

// disturbingShare is the part of the run that one thread's violations must add up to for a repair, which costs two more
// readings of the trace. It is a judgement: less than that cannot show in a gain that is given to a tenth of a point.
const disturbingShare = 0.001

// normalSkewSeconds is a violation that calls for no repair, however often it happens. It is a judgement: even clocks that a
// tracer has corrected disagree by a few microseconds.
const normalSkewSeconds = 20e-6

// leastImprovement is by what factor a repair must shrink the violations to be kept. It is a judgement: those that
// it does not halve are more likely to come from wrong matches than from the clocks.
const leastImprovement = 2

// Violations sums up the calls that returned before what they wait for began.
type Violations struct {
	Count int
	// Worst is by how many ticks one call was early at most, and WorstThread the same for all calls of one thread together.
	Worst       int64
	WorstThread int64
}

// Note adds a violation to those of a single thread.
func (v *Violations) Note(ticks int64) {
	v.Count++
	v.Worst = max(v.Worst, ticks)
	v.WorstThread += ticks
}

// Merge adds the violations of other threads.
func (v *Violations) Merge(other Violations) {
	v.Count += other.Count
	v.Worst = max(v.Worst, other.Worst)
	v.WorstThread = max(v.WorstThread, other.WorstThread)
}

// NeedRepair reports whether a run's clocks are worth aligning. Those of EZTrace always are.
func NeedRepair(run *timeline.Run, found Violations) bool {
	disturbing := disturbingShare * float64(run.Length())
	normal := min(run.Catalog.Clock.Ticks(normalSkewSeconds), int64(disturbing))
	isDisturbed := float64(found.WorstThread) > disturbing && found.Worst > normal
	return len(run.Ranks()) > 1 && (isDisturbed || run.Catalog.IsEZTrace)
}

// RepairHelps reports whether a repair is worth keeping.
func RepairHelps(before, after Violations) bool {
	return after.WorstThread <= before.WorstThread/leastImprovement
}

// Estimate returns what to add to each rank's times. The run must not have been matched, since that uses up its times.
func Estimate(run *timeline.Run) []timeline.Correction {
	collectives := synchronisingCollectives(run)
	// A message's two ways may differ in speed, so messages count only for ranks that no collective reaches.
	fitted := chain(len(run.Ranks()), collectiveReadings(collectives), messageReadings(run))

	causal := slices.Clone(fitted)
	if makeCausal(run, collectives, causal) {
		return causal
	}
	return fitted
}

// LargestCorrection returns how far the clocks of two ranks were apart at most, before they were corrected.
func LargestCorrection(run *timeline.Run) (ticks int64) {
	if run.Corrections == nil {
		return 0
	}
	// The corrections are lines, so they are furthest apart at one end of the run.
	for _, time := range []int64{run.Start, run.End} {
		least := int64(math.MaxInt64)
		most := int64(math.MinInt64)
		for _, correction := range run.Corrections {
			added := correction.At(time - correction.Shift)
			least = min(least, added)
			most = max(most, added)
		}
		ticks = max(ticks, most-least)
	}
	return ticks
}
