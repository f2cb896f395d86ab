package workflow

import (
	"slices"
	"strings"

	"github.com/pathtune/pathtune/internal/base/units"
	"github.com/pathtune/pathtune/internal/warning"
	"github.com/pathtune/pathtune/trace/internal/ingest"
)

// status is how an attempt at a job ended.
type status uint8

const (
	completed status = iota
	failed
	aborted // it was stopped, or had not ended when the record was written
	cached  // its result is from an earlier run
)

// parseStatus knows the words of Nextflow and of common batch systems. An empty cell means completed.
func parseStatus(cell string) (_ status, isKnown bool) {
	switch strings.ToLower(valueOf(cell)) {
	case "", "completed", "complete", "ok", "done", "success", "succeeded", "finished":
		return completed, true
	case "failed", "error", "timeout":
		return failed, true
	case "aborted", "cancelled", "canceled", "killed", "new", "submitted", "running", "pending":
		return aborted, true
	case "cached", "skipped":
		return cached, true
	}
	return aborted, false
}

// succeeded reports whether an attempt ran its code to the end, in this run or an earlier one.
func (s status) succeeded() bool { return s == completed || s == cached }

// outcomes counts the tasks that did not simply run once, for the warnings.
type outcomes struct {
	failed     int // for good
	retried    int // failed, and had another attempt
	aborted    int
	cached     int // and left out
	restorable int // those of the cached that have their times
	restored   int // cached, but kept with their times
	negative   int // times below 0
	untimed    int
}

func (o *outcomes) count(s status) {
	switch s {
	case failed:
		o.failed++
	case aborted:
		o.aborted++
	}
}

// nonNegative returns a recorded time. A negative one is counted, and becomes 0.
func (o *outcomes) nonNegative(time float64) float64 {
	if time < 0 {
		o.negative++
	}
	return max(time, 0)
}

func (o *outcomes) warn(result *ingest.Result) {
	warn := func(code warning.Code, count int, noun, consequence string) {
		result.Warn(code, count, "%s %s", units.Count(count, noun), consequence)
	}
	warn(warning.RetriedTasks, o.retried, "attempt", "failed and had a retry; the time lost is fixed overhead")
	warn(warning.FailedTasks, o.failed, "task", "failed for good; the time lost is fixed overhead")
	warn(warning.AbortedTasks, o.aborted, "task", "did not finish, so the advice holds only for the part that ran")
	warn(warning.NegativeTimes, o.negative, "time", "below 0 counted as 0")
	warn(warning.MissingTimes, o.untimed, "task", "without a recorded time counted as 0")
}

// checkSomethingRan refuses a table of so many rows if none of them is a task that completed.
func checkSomethingRan(r *record, rows int) error {
	hasCompleted := func(t task) bool { return t.overhead != failedAttempt && !t.isJoin }
	o := r.outcomes
	switch {
	case rows == 0:
		return r.errorf("the file has a header and no rows")
	case o.restorable == rows:
		return r.errorf("every task is cached, so nothing ran; --with-cached advises on the whole pipeline, with their recorded times")
	case o.cached == rows:
		return r.errorf("every task is cached, so nothing ran; use the trace of the first run")
	case !slices.ContainsFunc(r.tasks, hasCompleted):
		return r.errorf("no task completed: %d failed, %d aborted, %d cached", o.failed+o.retried, o.aborted, o.cached)
	}
	return nil
}
