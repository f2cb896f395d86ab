package workflow

import (
	"math"
	"regexp"
	"slices"
	"strings"

	"github.com/pathtune/pathtune/internal/base/textfile"
)

// given returns nothing for the ways to write that a cell has no value.
func given(cell string) string {
	switch cell {
	case "-", "NA", "N/A", "n/a", "null", "NULL", "None":
		return ""
	}
	return cell
}

func isKnown(time float64) bool { return !math.IsNaN(time) }

type status uint8

const (
	completed status = iota
	failed
	aborted
	cached
)

func statusOf(cell string) (_ status, known bool) {
	switch strings.ToLower(given(cell)) {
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

// keeps counts a task's status, and reports whether it took time in this run.
func (o *outcomes) keeps(s status, hasTime bool) bool {
	switch s {
	case cached:
		o.cached++
		return false
	case failed:
		o.failed++
	case aborted:
		o.aborted++
	}
	return hasTime || s == completed
}

// retry makes a task the next attempt at a failed one.
func (r *record) retry(failed, next int) {
	r.link(failed, next)
	r.outcomes.failed, r.outcomes.retried = r.outcomes.failed-1, r.outcomes.retried+1
}

func (r *record) checkSomethingRan(rows int) error {
	switch {
	case rows == 0:
		return r.errorf("the file has a header and no rows")
	case r.outcomes.cached == rows:
		return r.errorf("every task is cached, so nothing ran; use the trace of the first run")
	case !slices.ContainsFunc(r.tasks, func(t task) bool { return t.fixedAs != failedAttempts && !t.isJoin }):
		return r.errorf("no task completed: %d failed, %d aborted, %d cached", r.outcomes.failed+r.outcomes.retried, r.outcomes.aborted, r.outcomes.cached)
	}
	return nil
}

var (
	dateLike = regexp.MustCompile(`^\d+([-/]\d+[-/]\d|\.\d+\.\d+[ T])|^\d{8}T|\d:\d\d|\pL{3}.*\d{4}`)
	// A spreadsheet saves a long number so, and its last digits are gone.
	roundedEpoch = regexp.MustCompile(`^\d[.,]\d{1,8}[eE]\+(09|1\d)$`)
)

// readMoments returns the cells of each column in seconds from a common origin, and NaN for those that are not given.
// They are dates, or numbers in the given unit.
func readMoments(t *textfile.Table, rows []textfile.Row, numbers textfile.Numbers, unit float64, columns ...string) ([][]float64, error) {
	texts := make([]string, 0, len(rows)*len(columns))
	for _, column := range columns {
		for _, row := range rows {
			texts = append(texts, given(t.Cell(row, column)))
		}
	}
	first := slices.IndexFunc(texts, func(text string) bool { return text != "" })
	seconds, isDates := make([]float64, len(texts)), first >= 0 && dateLike.MatchString(texts[first])
	if isDates {
		var fault *textfile.MomentError
		if seconds, fault = textfile.Moments(texts); fault != nil {
			return nil, t.Errorf(rows[fault.Index%len(rows)], "%s: %w", columns[fault.Index/len(rows)], fault)
		}
	}
	for i, text := range texts {
		var err error
		switch {
		case text == "":
			seconds[i] = math.NaN()
		case strings.Contains(text, "+") && roundedEpoch.MatchString(text):
			return nil, t.Errorf(rows[i%len(rows)], "%s: a spreadsheet has rounded the time to %s; use the file as it was written", columns[i/len(rows)], text)
		case !isDates:
			seconds[i], err = numbers.Span(text, unit)
		}
		if err != nil {
			return nil, t.Errorf(rows[i%len(rows)], "%s: %w", columns[i/len(rows)], err)
		}
	}
	if !isDates && first >= 0 {
		const secondsBy2100 = 4.1e9
		if seconds[first] > secondsBy2100 && !t.HasUnit(columns[0]) {
			return nil, t.Errorf(rows[first%len(rows)], "%s: %s is too late for seconds since 1970; give the unit in the header, as in \"start (ms)\"", columns[first/len(rows)], texts[first])
		}
		for i, origin := 0, seconds[first]; i < len(seconds); i++ {
			seconds[i] = sinceOrigin(seconds[i], origin)
		}
	}
	return slices.Collect(slices.Chunk(seconds, len(rows))), nil
}
