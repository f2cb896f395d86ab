package workflow

import "slices"

// snakemakeLog is what the log of one run says. The zero value stands for no log. Times are seconds since 1970.
type snakemakeLog struct {
	path  string
	began float64
	// cores is --cores for a run on one machine, and nodes is --jobs for a run on a cluster.
	cores int
	nodes int
	// limits has --resources.
	limits map[string]int
	// hasTouchFlag is set if the log has the command line, as newer versions do, and --touch is in it.
	hasTouchFlag bool

	// attempts are in the order in which they were logged.
	attempts []*jobAttempt
	// ruleJobs has how many jobs of each rule were known before any checkpoint.
	ruleJobs map[string]int
	// ruleThreads has the rules whose jobs all had the same number of threads, where the log has such a table.
	ruleThreads map[string]int
	expansions  []expansion
}

// jobAttempt is one attempt at a job, with all that the log and the metadata have of it.
type jobAttempt struct {
	jobID   int
	rule    string // empty if a message hides it
	inputs  []string
	outputs []string
	// streams are the outputs that are read while they are written: pipes and services.
	streams   []string
	threads   int // 0 if not known
	resources map[string]int
	benchmark string // a path
	status    status

	// hasMessage marks a rule with a message, which is logged in place of its name, files, threads and resources.
	hasMessage   bool
	isCheckpoint bool
	// isRemote marks a job that was submitted to a cluster.
	isRemote bool
	// group numbers the jobs that were submitted as one, from 1.
	group int
	// retry is the next attempt after one that failed.
	retry *jobAttempt

	// logged is nil for a job that only the metadata has, and metadata for one that only the log has.
	logged   *loggedTimes
	metadata *snakemakeJob
}

// loggedTimes are cut to whole seconds, so only their lines tell the order within a second.
type loggedTimes struct {
	log                *snakemakeLog
	start, end         float64
	startLine, endLine int
}

// madeFiles reports whether the attempt should have left metadata.
func (a *jobAttempt) madeFiles() bool {
	return a.status == completed && (a.outputs != nil || a.hasMessage)
}

func (l *snakemakeLog) madeFiles() bool {
	return slices.ContainsFunc(l.attempts, (*jobAttempt).madeFiles)
}

// shift moves all times of the log.
func (l *snakemakeLog) shift(seconds float64) {
	l.began += seconds
	for _, attempt := range l.attempts {
		attempt.logged.start += seconds
		attempt.logged.end += seconds
	}
}

// adopt joins an attempt with its metadata. That has its files whole, where the log's list splits a name with a comma.
func (a *jobAttempt) adopt(job *snakemakeJob) {
	a.metadata = job
	a.rule = job.Rule
	a.inputs = job.Input
	a.outputs = job.outputs
}
