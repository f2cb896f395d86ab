package workflow

import "slices"

// The metadata's times are exact, but not always true: versions 9.17 to 9.23 store a job's end as its start, or keep the start of
// an earlier run. The log's are true, but cut to whole seconds. So a time comes from the metadata only where the log agrees.
const (
	// fileClockStep is how coarse the file times are that Snakemake takes for a job's start and end.
	// Linux stamps files with the time of its last tick, and ticks at least 100 times a second.
	fileClockStep = 0.01
	// halfSecond puts a logged time into the middle of its second.
	halfSecond = 0.5
	// logSlack is how far outside its logged second a time still agrees with it. It is a choice, for a busy machine.
	logSlack = 1 * second
	// shortestLoggedJob is the least logged length that is more than rounding: a job of no length can show as 1 s.
	shortestLoggedJob = 2 * second
)

// timedAttempt is an attempt with the best times that are known of it.
type timedAttempt struct {
	*jobAttempt
	// start is when it was launched or submitted, and codeStart when its code began.
	start, codeStart, end float64
	// hasExactStart, which is of codeStart, and hasExactEnd are set if that time is the metadata's.
	hasExactStart, hasExactEnd bool
	// holdsSlot marks a job that counts against --jobs.
	holdsSlot bool
	// hidesCode marks a job of which it is not known when it ran within its group.
	hidesCode bool
}

// tookTime leaves out what did not end, and targets such as the rule all, which only name files.
func (a *jobAttempt) tookTime() bool {
	isLong := a.logged != nil && a.logged.end-a.logged.start >= shortestLoggedJob
	return a.status == failed || a.madeFiles() || a.status == completed && isLong
}

// timeAttempts returns the attempts that took time. The run began at the given moment.
func timeAttempts(attempts []*jobAttempt, began float64) []*timedAttempt {
	var timed []*timedAttempt
	var ends []float64
	for _, attempt := range attempts {
		if attempt.tookTime() {
			t := attempt.withAgreedTimes()
			timed = append(timed, t)
			ends = append(ends, t.end)
		}
	}
	slices.Sort(ends)

	for _, t := range timed {
		t.start = t.codeStart
		if t.logged != nil && (!t.hasExactStart || t.hasLateCode()) {
			t.start = min(max(t.likelyStart(ends), began), t.end)
		}
		if !t.hasExactStart {
			t.codeStart = t.start
		}
		t.start = min(t.start, t.codeStart)
	}
	return timed
}

// withAgreedTimes has the attempt's end, and the start of its code if that is exact.
func (a *jobAttempt) withAgreedTimes() *timedAttempt {
	t := &timedAttempt{jobAttempt: a, holdsSlot: a.isRemote}
	if a.logged == nil {
		t.codeStart = a.metadata.start()
		t.end = *a.metadata.EndTime
		t.hasExactStart = true
		t.hasExactEnd = true
		return t
	}

	t.end = max(a.logged.end, a.logged.start) + halfSecond
	if a.metadata == nil {
		return t
	}
	a.allowForSummerTime()
	start := a.metadata.start()
	end := *a.metadata.EndTime

	// A checkpoint's end may be logged only once the DAG is updated.
	endedBeforeUpdate := a.isCheckpoint && end > a.logged.start && end < a.logged.end && a.logged.end-end < longestLogDelay
	t.hasExactEnd = agrees(end, a.logged.end) || endedBeforeUpdate
	if t.hasExactEnd {
		t.end = end
	}

	startsLate := a.hasLateCode() && start > a.logged.start
	seemsInstant := end-start < fileClockStep && a.logged.end > a.logged.start
	t.hasExactStart = (agrees(start, a.logged.start) || startsLate) && !seemsInstant && start <= t.end+fileClockStep
	t.codeStart = start
	return t
}

// hasLateCode reports whether the metadata's start may rightly come long after the log's: once the job has left a cluster's
// queue, or once the copy of Snakemake for its run block is up.
func (a *jobAttempt) hasLateCode() bool {
	if a.isRemote || a.metadata == nil {
		return a.isRemote
	}
	hasLength := *a.metadata.EndTime-a.metadata.start() > halfSecond // which a false start has not
	return a.metadata.runsPython() && hasLength && a.metadata.start() > a.logged.start+second
}

func agrees(exact, logged float64) bool {
	return exact >= logged-logSlack && exact < logged+second+logSlack
}

// allowForSummerTime mends the logged times of a job from before the clocks changed, which are in another zone than the last job's.
func (a *jobAttempt) allowForSummerTime() {
	for _, change := range []float64{clockChange, -clockChange} {
		endIsOff := agrees(*a.metadata.EndTime, a.logged.end+change)
		if endIsOff {
			a.logged.end += change
		}
		if endIsOff || !a.isRemote && agrees(a.metadata.start(), a.logged.start+change) && a.logged.start+change < a.logged.end {
			a.logged.start += change
		}
	}
}

// likelyStart refines a start that is known only to the second. Snakemake starts a job when another ends, so it takes the last
// of the sorted ends that fall into that second, or just before it. Failing that, the job keeps the length that the log gives.
func (t *timedAttempt) likelyStart(ends []float64) float64 {
	after, _ := slices.BinarySearch(ends, min(t.logged.start+second, t.end))
	if after > 0 && ends[after-1] > t.logged.start-halfSecond {
		return max(ends[after-1], t.logged.start)
	}
	return t.end - max(t.logged.end-t.logged.start, 0)
}

// closeRoundingGaps takes out each single second in which nothing runs, for a run with no exact time. The log shows one
// whenever a job ends late in a second and the next starts early in the following. The attempts are in order of their starts.
func closeRoundingGaps(attempts []*timedAttempt) {
	closed := 0.0
	busyUntil := attempts[0].start
	for _, t := range attempts {
		if gap := t.start - busyUntil; gap > 0 && gap <= second {
			closed += gap
		}
		busyUntil = max(busyUntil, t.end)
		t.start -= closed
		t.codeStart -= closed
		t.end -= closed
	}
}
