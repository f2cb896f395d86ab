package workflow

import (
	"cmp"
	"math"
	"slices"
)

// The metadata has each output from whichever run last made it, and a log has one run. This file finds the last run in both.

// A log has local times without a zone.
const (
	// zoneStep is what all time zones are multiples of.
	zoneStep = 15 * 60 * second
	// widestZone is the furthest that a zone is from UTC.
	widestZone = 14 * 3600 * second
	// longestLogDelay is how long after a job's output its end may be logged.
	// It is a choice: long enough for a slow file system, and well below half a zoneStep.
	longestLogDelay = 120 * second
)

// Without a log, a long pause is all that tells one run from the next. These three are choices.
const (
	// pauseInLongestJobs makes the pause long for this workflow: so many times its longest job.
	pauseInLongestJobs = 10
	// shortestPause keeps a wait in a batch queue from splitting a run of short jobs.
	shortestPause = 5 * 60 * second
	// longestPause lets a night split two runs of long jobs.
	longestPause = 6 * 3600 * second
)

// newestLog returns the last log in which a job made a file, and its index. Dry runs and quiet ones have none.
func newestLog(logs []folderFile) (*snakemakeLog, int) {
	for i, file := range slices.Backward(logs) {
		if log := parseLog(file); log.madeFiles() {
			return log, i
		}
	}
	return &snakemakeLog{}, -1
}

// findLastRun sets the log, and returns the attempts of the last run and the metadata of the earlier ones.
func (r *snakemakeReader) findLastRun(logs []folderFile, jobs []*snakemakeJob) (attempts []*jobAttempt, earlier []*snakemakeJob) {
	log, index := newestLog(logs)
	r.log = log
	r.earlierLogs = logs[:max(index, 0)]
	if len(jobs) == 0 {
		return log.attempts, nil
	}

	// The newest job's end is in both the metadata, in UTC, and the log, in local time. So in the right log the two differ
	// by a time zone and little else: 12:00:11.4 and 14:00:11 give UTC+2. In the log of another run they differ by any amount.
	lead := log.leadOf(jobs)
	zone := math.Round(lead/zoneStep) * zoneStep
	if math.Abs(zone) <= widestZone && math.Abs(lead-zone) < longestLogDelay {
		r.zone = zone
		log.shift(zone)
		unlogged := log.matchMetadata(jobs)
		first := countBefore(unlogged, log.began)
		return slices.Concat(log.attempts, attemptsOf(unlogged[first:])), unlogged[:first]
	}

	if index == len(logs)-1 && lead <= widestZone {
		r.doubts.hasOtherMetadata = true
		return log.attempts, nil
	}
	r.log = &snakemakeLog{}
	r.earlierLogs = nil
	first := firstJobAfterLastPause(jobs)
	return attemptsOf(jobs[first:]), jobs[:first]
}

// leadOf returns how much later the last job ends in the metadata than in the log. It is infinite for an empty log.
func (l *snakemakeLog) leadOf(jobs []*snakemakeJob) float64 {
	lastEnd := *slices.MaxFunc(jobs, byEnd).EndTime
	lead := math.Inf(1)
	for _, attempt := range l.attempts {
		if attempt.madeFiles() {
			lead = min(lead, lastEnd-attempt.logged.end)
		}
	}
	return lead
}

func byEnd(a, b *snakemakeJob) int { return cmp.Compare(*a.EndTime, *b.EndTime) }

// countBefore counts the jobs, which are in order of their ends, that ended before a moment.
func countBefore(jobs []*snakemakeJob, moment float64) int {
	count, _ := slices.BinarySearchFunc(jobs, moment, func(job *snakemakeJob, t float64) int { return cmp.Compare(*job.EndTime, t) })
	return count
}

func attemptsOf(jobs []*snakemakeJob) []*jobAttempt {
	attempts := make([]*jobAttempt, len(jobs))
	for i, job := range jobs {
		attempts[i] = &jobAttempt{}
		attempts[i].adopt(job)
	}
	return attempts
}

// firstJobAfterLastPause takes the jobs in order of their starts.
func firstJobAfterLastPause(jobs []*snakemakeJob) int {
	longestJob := 0.0
	for _, job := range jobs {
		longestJob = max(longestJob, *job.EndTime-job.start())
	}
	pause := min(max(pauseInLongestJobs*longestJob, shortestPause), longestPause)

	first := 0
	busyUntil := *jobs[0].EndTime
	for i, job := range jobs {
		if job.start()-busyUntil > pause {
			first = i
		}
		busyUntil = max(busyUntil, *job.EndTime)
	}
	return first
}

// matchMetadata gives the log's attempts their metadata, and returns the rest of that in order of the ends.
func (l *snakemakeLog) matchMetadata(jobs []*snakemakeJob) []*snakemakeJob {
	jobOf := map[string]*snakemakeJob{}
	for _, job := range jobs {
		for _, output := range job.outputs {
			jobOf[output] = job
		}
	}

	isTaken := map[*snakemakeJob]bool{}
	for _, attempt := range slices.Backward(l.attempts) { // a job that ran twice left the metadata of its second time
		if attempt.status != completed || attempt.outputs == nil {
			continue
		}
		if job := jobOf[attempt.outputs[0]]; job != nil && !isTaken[job] && attempt.mayBeOf(job) {
			attempt.adopt(job)
			isTaken[job] = true
		}
	}
	l.allowForSkew()

	wasTaken := func(job *snakemakeJob) bool { return isTaken[job] }
	rest := slices.DeleteFunc(slices.Clone(jobs), wasTaken)
	slices.SortStableFunc(rest, byEnd)
	for _, attempt := range l.attempts {
		if attempt.madeFiles() && attempt.metadata == nil {
			if job := attempt.nearestInTime(rest, isTaken); job != nil {
				attempt.adopt(job)
				isTaken[job] = true
			}
		}
	}
	l.nameFailedAttempts()
	return slices.DeleteFunc(rest, wasTaken)
}

func (a *jobAttempt) mayBeOf(job *snakemakeJob) bool { return a.rule == "" || a.rule == job.Rule }

// allowForSkew moves the log to the clock of the file server, if that runs ahead or behind.
func (l *snakemakeLog) allowForSkew() {
	var leads []float64
	for _, attempt := range l.attempts {
		if attempt.metadata != nil {
			leads = append(leads, *attempt.metadata.EndTime-attempt.logged.end-halfSecond)
		}
	}
	if len(leads) == 0 {
		return
	}
	slices.Sort(leads)
	if skew := leads[len(leads)/2]; math.Abs(skew) > second && math.Abs(skew) < longestLogDelay {
		l.shift(skew)
	}
}

// mostJobsAtOneEnd bounds the search among jobs that end together, which would otherwise be quadratic. It is a choice.
const mostJobsAtOneEnd = 1000

// nearestInTime finds the metadata of a job whose message hides its outputs. The jobs are in order of their ends.
func (a *jobAttempt) nearestInTime(jobs []*snakemakeJob, isTaken map[*snakemakeJob]bool) *snakemakeJob {
	candidates := jobs[countBefore(jobs, a.logged.end-logSlack):countBefore(jobs, a.logged.end+second+logSlack)]
	var nearest *snakemakeJob
	least := math.Inf(1)
	for _, job := range candidates[:min(len(candidates), mostJobsAtOneEnd)] {
		distance := math.Abs(math.Floor(*job.EndTime)-a.logged.end) + math.Abs(math.Floor(job.start())-a.logged.start)
		if distance < least && !isTaken[job] && a.mayBeOf(job) {
			nearest = job
			least = distance
		}
	}
	return nearest
}

// nameFailedAttempts gives an attempt with a message the rule and inputs that its retry is known to have.
func (l *snakemakeLog) nameFailedAttempts() {
	for _, attempt := range slices.Backward(l.attempts) {
		if attempt.hasMessage && attempt.retry != nil {
			attempt.rule = cmp.Or(attempt.rule, attempt.retry.rule)
			attempt.inputs = attempt.retry.inputs
		}
	}
}
