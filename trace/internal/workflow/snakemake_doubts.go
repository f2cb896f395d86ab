package workflow

import (
	"slices"

	"github.com/pathtune/pathtune/internal/base/printable"
	"github.com/pathtune/pathtune/internal/base/units"
	"github.com/pathtune/pathtune/internal/warning"
)

// Under --touch Snakemake takes the jobs in turn, and sleeps a tenth of a second in place of each. Most versions log nothing else of it.
const (
	// touchTime is that sleep, less what the file times may hide of it.
	touchTime = 0.1*second - 2*fileClockStep
	// longestTouch is how long after the last start such a job may end. It is a choice, for a busy machine.
	longestTouch = 0.5 * second
	// longestUsualTouch is that for most jobs. Real ones took up to 0.14 s, and jobs of a few tenths must still count as code.
	longestUsualTouch = 0.18 * second
	// leastShareTouched is how many jobs must look so. It is a choice, which lets a slow file system delay a few.
	leastShareTouched = 0.9
)

const (
	// pollingInterval is how often Snakemake looks whether jobs on a cluster have ended. Some executors look less often.
	pollingInterval = 10 * second
	// mostDelayAsCode is the share of the code's time that may be delays before no gain is trusted, as for time that is not modelled.
	mostDelayAsCode = 0.1
)

// snakemakeDoubts counts the jobs of which the record says too little, or two things.
type snakemakeDoubts struct {
	// hasOtherMetadata is set if all the metadata is of another run than the log.
	hasOtherMetadata bool

	contradicted int // the log has other times than the metadata
	rounded      int // only the log has their times
	instant      int // the metadata gives them no time, and there is no log
	polled       int // their code cannot be told from a cluster's delays
	hidden       int // their times within a group are not known
	unlinked     int // a message hides their files, and there is no metadata
	threadless   int
	requestless  int // a message hides what they asked for of a limited resource

	// Of the time that counts as code in the polled jobs, delays is how much may be the cluster's.
	polledTime, delays float64
}

// checkCodeRan refuses a run that only touched its outputs, or whose jobs were too short for the record.
func (r *snakemakeReader) checkCodeRan() error {
	remedy := "run it with --forceall"
	if earlier, index := newestLog(r.earlierLogs); index >= 0 {
		remedy += ", or name the log of an earlier run, such as " + printable.Shell(earlier.path)
	}

	isTimeless := func(t *timedAttempt) bool { return t.logged == nil && t.end <= t.start }
	switch {
	case r.log.hasTouchFlag:
		return r.errorf("no job's code ran: the last run only touched the outputs (--touch); %s", remedy)
	case looksTouched(r.attempts):
		return r.errorf("no job's code ran, or too little to tune: each took the tenth of a second that --touch takes; %s", remedy)
	case isBelowRounding(r.attempts):
		return r.errorf("no job's code ran, as under --touch, or too little to show in the log's whole seconds; %s", remedy)
	case all(r.attempts, isTimeless):
		return r.errorf("the metadata gives no job a start before its end, as with Snakemake 9.17 to 9.23; " +
			"the run's log in .snakemake/log has the times, unless it ran with --quiet")
	}
	return nil
}

func all(attempts []*timedAttempt, holds func(*timedAttempt) bool) bool {
	return !slices.ContainsFunc(attempts, func(t *timedAttempt) bool { return !holds(t) })
}

// looksTouched takes the attempts in order of their starts. With several cores, a batch of them ends together.
func looksTouched(attempts []*timedAttempt) bool {
	starts := make([]float64, len(attempts))
	for i, t := range attempts {
		starts[i] = t.start
	}

	touched := 0
	prompt := 0
	for i, t := range attempts {
		if !t.hasExactStart || !t.hasExactEnd {
			continue
		}
		after, _ := slices.BinarySearch(starts, t.end-touchTime)
		inTurn := i == 0 || t.start-starts[i-1] >= touchTime
		if inTurn && after > i && t.end-starts[after-1] <= longestTouch && !t.outlastsItsBatch(starts[i:after]) {
			touched++
			if t.end-starts[after-1] <= longestUsualTouch {
				prompt++
			}
		}
	}
	return float64(touched) >= leastShareTouched*float64(len(attempts)) && 2*prompt > touched
}

// outlastsItsBatch reports whether the job took longer than touching those takes that started while it ran.
func (t *timedAttempt) outlastsItsBatch(starts []float64) bool {
	return t.end-t.start > float64(len(starts))*longestTouch
}

// isBelowRounding reports whether only the log times the jobs, and gives most of them no time at all.
func isBelowRounding(attempts []*timedAttempt) bool {
	total := 0.0
	for _, t := range attempts {
		if t.hasExactStart && t.hasExactEnd || t.logged.end-t.logged.start >= shortestLoggedJob {
			return false
		}
		total += t.logged.end - t.logged.start
	}
	return total < halfSecond*float64(len(attempts))
}

// count notes what is doubtful about an attempt's times and files.
func (d *snakemakeDoubts) count(t *timedAttempt) {
	isExact := t.hasExactStart && t.hasExactEnd
	switch {
	case t.metadata != nil && !isExact:
		d.contradicted++
	case t.metadata == nil && t.madeFiles():
		d.rounded++
	case t.logged == nil && t.metadata.StartTime != nil && t.end <= t.start:
		d.instant++
	}
	if t.hasMessage && t.metadata == nil && t.status == completed {
		d.unlinked++
	}
}

// countPolled notes a job on a cluster without a benchmark. Unless the metadata shows when it left the queue, all may be delay.
func (d *snakemakeDoubts) countPolled(t *timedAttempt) {
	time := t.end - t.codeStart
	d.polled++
	d.polledTime += time
	if t.hasExactStart && t.codeStart > t.logged.start+second {
		d.delays += min(time, pollingInterval)
	} else {
		d.delays += time
	}
}

func (r *snakemakeReader) warnOfDoubts() {
	d := r.doubts
	const benchmarkRemedy = "a benchmark file for each rule gives the time of its code"
	jobs := func(count int) string { return units.Count(count, "job") }
	if d.hasOtherMetadata {
		r.Warn(warning.MetadataIgnored, 1,
			"the metadata is of another run than the last log, as after --drop-metadata; the log is believed")
	}
	r.Warn(warning.MetadataIgnored, d.contradicted, "the metadata and the log disagree on the times of %s, as they do with "+
		"Snakemake 9.17 to 9.23; the log is believed, which is exact only to the second", jobs(d.contradicted))
	r.Warn(warning.RoundedTimes, d.rounded, "only the log has the times of %s, so each may be off by a second", jobs(d.rounded))
	if d.delays > mostDelayAsCode*d.polledTime {
		r.Distrust("a job's code cannot be told apart from the cluster's polling and queue, which may be much of its time")
		r.Warn(warning.PollingAsCode, d.polled, "the gains for %s are upper limits; %s", jobs(d.polled), benchmarkRemedy)
	} else {
		r.Warn(warning.PollingAsCode, d.polled, "code and polling cannot be told apart in %s on a cluster, so the gains are upper "+
			"limits; %s", jobs(d.polled), benchmarkRemedy)
	}
	r.Warn(warning.GroupsUntimed, d.hidden, "nothing shows when %s ran within their groups, so their time counts as fixed; "+
		"the run's metadata would show it", jobs(d.hidden))
	r.Warn(warning.ThreadsUnknown, d.threadless, "no log gives the threads of %s, as under --quiet or for a rule with a message; "+
		"each counts as one, and if it had more, its gain is too low", jobs(d.threadless))
	r.Warn(warning.RequestsUnknown, d.requestless, "a message hides the resources of %s in the log, so they count as asking for none, "+
		"and waits for them are not explained", jobs(d.requestless))

	if d.instant > 0 {
		r.Distrust("the metadata gives %s no time, as with Snakemake 9.17 to 9.23, and no log has the true starts", jobs(d.instant))
	}
	if loose := r.countLooseJobs(); loose > 0 {
		r.Distrust("a cached checkpoint may have brought %s of a later run, and no log shows that dependency", jobs(loose))
	}
	if d.unlinked > 0 {
		r.Distrust("a message hides the files of %s in the log, so dependencies may be missing; the metadata has them", jobs(d.unlinked))
	}
}
