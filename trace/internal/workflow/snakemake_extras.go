package workflow

import (
	"cmp"
	"slices"

	"github.com/pathtune/pathtune/internal/base/units"
	"github.com/pathtune/pathtune/internal/replay/queueing"
	"github.com/pathtune/pathtune/internal/warning"
)

// This file adds to Snakemake's metadata what only its log has. The log's times are cut to whole seconds.
const (
	// halfSecond puts a logged time into the middle of its second.
	halfSecond = 0.5
	// shortestLoggedJob is the least logged length that is more than rounding: a job of no length can show as 1 s.
	shortestLoggedJob = 2 * second
)

// addThreads gives the tasks of the metadata their threads, and the run its cores.
func (r *snakemakeReader) addThreads() {
	threadsByOutput := map[string]int{}
	for _, attempt := range r.log.attempts {
		if len(attempt.outputs) > 0 && !attempt.hasMessage {
			// The log names the threads only if there are several.
			threadsByOutput[attempt.outputs[0]] = max(attempt.threads, 1)
		}
	}

	unknown := 0
	for i := range r.tasks {
		t := &r.tasks[i]
		for _, output := range t.outputs {
			t.cores = max(t.cores, threadsByOutput[r.files.list[output.file].Name])
		}
		t.cores = cmp.Or(t.cores, r.log.ruleThreads[t.kind])
		if t.cores == 0 {
			unknown++
		}
	}
	r.Warn(warning.ThreadsUnknown, unknown, "no log gives the threads of %s, as under --quiet or for a rule with a message; "+
		"each counts as one, and if it had more, its gain is too low", units.Count(unknown, "job"))

	if r.log.cores > 0 && r.log.cores <= queueing.MaxCores {
		r.machines = []queueing.Host{{Cores: r.log.cores}}
	}
}

// isOnlyInLog reports whether an attempt took time but left no metadata: it failed, or has no output.
func (a *loggedAttempt) isOnlyInLog() bool {
	hasNoOutput := a.outputs == nil && !a.hasMessage
	return a.status == failed || a.status == completed && hasNoOutput && a.end-a.start >= shortestLoggedJob
}

// addLoggedAttempts adds the attempts that are only in the log, and links those that failed to their retries.
func (r *snakemakeReader) addLoggedAttempts() {
	ends := []float64{r.log.began}
	writerOf := map[int]int{} // by file
	for i, t := range r.tasks {
		ends = append(ends, t.end())
		for _, output := range t.outputs {
			writerOf[output.file] = i
		}
	}
	slices.Sort(ends)

	taskOf := map[*loggedAttempt]int{}
	for _, attempt := range r.log.attempts {
		if attempt.isOnlyInLog() {
			taskOf[attempt] = r.add(r.loggedTask(attempt, ends))
		}
	}

	for _, attempt := range r.log.attempts {
		if attempt.retry == nil {
			continue
		}
		next, isKnown := taskOf[attempt.retry]
		// A retry that succeeded is in the metadata, under the output that the failure did not make.
		if !isKnown && attempt.outputs != nil {
			next, isKnown = writerOf[r.files.use(attempt.outputs[0], 0).file]
		}
		if isKnown {
			r.retry(taskOf[attempt], next)
		}
	}
}

func (r *snakemakeReader) loggedTask(attempt *loggedAttempt, ends []float64) task {
	start := likelyStart(attempt.start, ends)
	length := max(0, attempt.end+halfSecond-start)
	t := task{
		id:       attempt.rule,
		kind:     attempt.rule,
		start:    start,
		length:   length,
		code:     length,
		rounding: halfSecond,
		cores:    cmp.Or(attempt.threads, r.log.ruleThreads[attempt.rule]),
		inputs:   r.useInputs(attempt.inputs),
	}
	if attempt.status == failed {
		r.outcomes.failed++
		t.id += " (failed)"
		t.fail()
	}
	return t
}

// likelyStart refines a start that is known only to the second. Snakemake starts a job when another ends,
// so it takes the last of the sorted ends that fall into that second, or else the second's middle.
func likelyStart(logged float64, ends []float64) float64 {
	after, _ := slices.BinarySearch(ends, logged+second)
	if after > 0 && ends[after-1] >= logged {
		return ends[after-1]
	}
	return logged + halfSecond
}
