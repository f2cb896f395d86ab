package workflow

import "strings"

// nextflowTimes are the times of one row, each NaN if it is not known. Any of them may be missing, but they overlap:
//
//	submit        start                          complete
//	  |--- queue ---|-- staging and the script --|
//	  |----------------- duration ---------------|
//	                     |---- realtime ----|
//
// Only realtime, the time of the script, can be tuned.
type nextflowTimes struct {
	submit   float64
	start    float64
	complete float64
	duration float64
	realtime float64
}

func (n nextflowTimes) submitted() float64 {
	return firstKnown(n.submit, n.complete-n.duration, n.start, n.complete-n.realtime)
}

func (n nextflowTimes) ended() float64 {
	submit := n.submitted()
	return firstKnown(n.complete, submit+n.duration, n.start+n.realtime, submit+n.realtime)
}

// endRestsOnDuration reports whether the task's two ends are not both given, so that a rounded duration fills the gap.
func (n nextflowTimes) endRestsOnDuration() bool {
	return !isKnown(n.complete) || !isKnown(firstKnown(n.start, n.submit))
}

// applyTo has a task hold its cores from its start or, where that is not known, from its submission.
func (n nextflowTimes) applyTo(t *task, counts *outcomes) {
	submit := n.submitted()
	t.start = max(n.start, submit)
	if !isKnown(t.start) {
		t.start = submit
		t.overhead = queueingAndStaging
	}

	length := firstKnown(n.ended()-t.start, n.duration, n.realtime)
	if !isKnown(length) {
		counts.untimed++
		length = 0
	}
	// On Kubernetes the times are in whole seconds, so a start can come after its end.
	t.length = max(length, 0)
	t.code = counts.nonNegative(firstKnown(n.realtime, t.length))
}

// Nextflow's readable durations are rounded to their last digit, so each may be off by half of that.
// The points in time beside them add a millisecond.
const (
	roundingOfMilliseconds = millisecond        // "366ms", or a bare number
	roundingOfSeconds      = 0.05 + millisecond // "1.8s"
	roundingOfMinutes      = 0.5 + millisecond  // "4m 19s", and anything longer
)

// roundingOfDuration returns how far the duration in a cell may be above the true one.
func roundingOfDuration(cell string) float64 {
	switch {
	case strings.HasSuffix(cell, "ms") || !strings.ContainsAny(cell, "smhd"):
		return roundingOfMilliseconds
	case strings.ContainsAny(cell, "mhd"):
		return roundingOfMinutes
	}
	return roundingOfSeconds
}
