package workflow

import "slices"

// addCachedJobs counts the jobs whose outputs are from earlier runs, and on request puts them before the last run's.
func (r *snakemakeReader) addCachedJobs(metadata []*snakemakeJob) {
	var earlier []*timedAttempt
	if len(metadata) > 0 && !r.options.WithCached {
		earlier = timeRun(attemptsOf(metadata), 0) // to count them needs no log
	} else {
		earlier = r.earlierJobs(metadata)
	}

	isLeftOut := func(t *timedAttempt) bool { return !r.admit(cached, t.logged != nil || t.metadata.isTimed()) }
	r.attempts = append(slices.DeleteFunc(earlier, isLeftOut), r.attempts...)
}

// earlierJobs returns, for each output that the last run did not make, the last job that did.
// The log of its own run checks its times, and has its threads and requests.
func (r *snakemakeReader) earlierJobs(metadata []*snakemakeJob) []*timedAttempt {
	isMade := map[string]bool{}
	var jobs []*timedAttempt
	addNew := func(run []*timedAttempt) {
		for _, t := range slices.Backward(run) {
			if t.status != completed || t.outputs == nil || isMade[t.outputs[0]] {
				continue
			}
			for _, output := range t.outputs {
				isMade[output] = true
			}
			jobs = append(jobs, t)
		}
	}
	addNew(r.attempts)
	lastRun := len(jobs)

	for _, file := range slices.Backward(r.earlierLogs) {
		log := parseLog(file)
		log.shift(r.zone)
		metadata = log.matchMetadata(metadata)
		run := timeRun(log.attempts, log.began)
		if len(run) > 0 && !log.hasTouchFlag && !looksTouched(run) {
			addNew(run)
			r.logsOfCached = append(r.logsOfCached, log)
		}
	}
	addNew(timeRun(attemptsOf(metadata), 0))

	jobs = jobs[lastRun:]
	slices.Reverse(jobs)
	return jobs
}
