package workflow

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/pathtune/pathtune/internal/base/textfile"
	"github.com/pathtune/pathtune/trace/internal/ingest"
)

// nextflowMoments are the columns with points in time.
var nextflowMoments = []string{"submit", "start", "complete"}

// Users choose the columns of a trace, so no single one can be relied on.
func isNextflowTrace(table *textfile.Table) bool {
	hasNames := table.Has("name", "process")
	// Other tables have a task_id too, and Nextflow calls no column end.
	hasOwnColumn := table.Has("hash", "native_id", "realtime", "submit", "complete") ||
		table.Has("task_id") && !withOwnNames(table).Has("end")
	return hasNames && hasOwnColumn && !isTaskTable(table)
}

// IsNextflow reports whether a text begins like a Nextflow trace or report.
// A trace that lacks the names counts too, so that its reader can say so.
func IsNextflow(head []byte) bool {
	resembles := func(table *textfile.Table) bool {
		hasIDsAndTimes := table.Has("task_id", "hash") && table.Has("realtime", "submit")
		return isNextflowTrace(table) || hasIDsAndTimes && !isTaskTable(table)
	}
	return isNextflowReport(head) || textfile.FindHeader("", head, resembles) != nil
}

// nextflowAttempt is what a row says beyond its task. It serves to infer the edges.
type nextflowAttempt struct {
	name      string // the process and the tag, which a retry repeats
	tag       string // usually the sample; empty if there is none
	status    status
	number    int // 1 for the first attempt; 0 if not known
	submit    float64
	isRetried bool
	isRetry   bool
}

type nextflowReader struct {
	*record
	table    *textfile.Table
	numbers  textfile.Numbers
	attempts []nextflowAttempt // by task
}

// ReadNextflow reads a trace or a report. Its DAG lies beside it, unless the options name one.
//
// The trace has a row for each attempt at a task, but no edges. The DAG has edges, but only between processes.
// So the edges between tasks are inferred from the two.
func ReadNextflow(path string, text []byte, options Options) (*ingest.Result, error) {
	r := nextflowReader{record: newRecord(path)}
	r.options = options
	if err := r.readTable(text); err != nil {
		return nil, err
	}
	if err := r.readTasks(); err != nil {
		return nil, err
	}
	if err := checkSomethingRan(r.record, len(r.table.Rows)); err != nil {
		return nil, err
	}

	r.warnOfUnknownCores()
	r.linkRetries()
	if err := r.inferEdges(); err != nil {
		return nil, err
	}
	makeIDsUnique(r.tasks)
	return r.build()
}

// readTable takes the rows from a report wherever it can, since that has every column, and exact times.
func (r *nextflowReader) readTable(text []byte) (err error) {
	if isNextflowReport(text) {
		r.table, err = readNextflowReport(r.path, text)
		return err
	}

	r.table = textfile.FindHeader(r.path, text, isNextflowTrace)
	if r.table == nil {
		return fmt.Errorf("%s:1: no header line of a Nextflow trace, with name or process and realtime", r.path)
	}
	if err := r.readWholeRows(text); err != nil {
		return err
	}
	r.table = cmp.Or(reportBeside(r.table), r.table)

	hasTimes := r.table.Has("realtime", "duration") || r.table.Has("start") && r.table.Has("complete")
	if !hasTimes {
		return r.errorf("the trace has no times: add realtime, submit, start and complete to trace.fields")
	}
	return nil
}

func (r *nextflowReader) value(row textfile.Row, column string) string {
	return valueOf(r.table.Cell(row, column))
}

func (r *nextflowReader) readTasks() error {
	r.numbers = r.table.Numbers("duration", "realtime", "memory", "peak_rss", "%cpu")
	rows, err := r.rowsThatTookTime()
	if err != nil || len(rows) == 0 {
		return err
	}
	moments, err := readMoments(r.table, rows, r.numbers, millisecond, nextflowMoments...)
	if err != nil {
		return err
	}

	firstSubmit := math.Inf(1)
	withoutStart := 0
	for i, row := range rows {
		times := nextflowTimes{submit: moments[0][i], start: moments[1][i], complete: moments[2][i]}
		t, err := r.readTask(row, &r.attempts[i], times)
		if err != nil {
			return r.table.Errorf(row, "%w", err)
		}
		r.add(t)
		if isKnown(t.start) {
			firstSubmit = min(firstSubmit, r.attempts[i].submit)
		} else {
			withoutStart++
		}
	}
	r.origin = &firstSubmit
	useStartsIfComplete(r.record, withoutStart, len(rows))
	return nil
}

// rowsThatTookTime counts the status of every row, and begins an attempt for each row that it returns.
func (r *nextflowReader) rowsThatTookTime() ([]textfile.Row, error) {
	var rows []textfile.Row
	for _, row := range r.table.Rows {
		cell := r.table.Cell(row, "status")
		status, isStatus := parseStatus(cell)
		if !isStatus {
			return nil, r.table.Errorf(row, "%q is no status of Nextflow's", cell)
		}
		// Nextflow always writes a status, so the line was cut off.
		if cell == "" && r.table.Has("status") {
			status = aborted
		}

		if r.admit(status, r.hasTime(row)) {
			rows = append(rows, row)
			r.attempts = append(r.attempts, nextflowAttempt{status: status})
		}
	}
	return rows, nil
}

// hasTime reports whether a row shows how long it took and, in a trace with such columns, when.
func (r *nextflowReader) hasTime(row textfile.Row) bool {
	hasAny := func(columns ...string) bool {
		return slices.ContainsFunc(columns, func(column string) bool { return r.value(row, column) != "" })
	}
	hasLength := hasAny("duration", "realtime") || hasAny("complete") && hasAny("submit", "start")
	lacksMoment := r.table.Has(nextflowMoments...) && !hasAny(nextflowMoments...)
	return hasLength && !lacksMoment
}

// readTask fills in the attempt too. Of the times, it is given the points in time, and reads the lengths itself.
func (r *nextflowReader) readTask(row textfile.Row, attempt *nextflowAttempt, times nextflowTimes) (task, error) {
	process, err := r.readName(row, attempt)
	if err != nil {
		return task{}, err
	}
	times.duration, err = r.readSpan(row, "duration")
	if err != nil {
		return task{}, err
	}
	times.realtime, err = r.readSpan(row, "realtime")
	if err != nil {
		return task{}, err
	}

	// The attempt's number only refines the model, so a cell without a number counts as 0.
	attempt.number, _ = strconv.Atoi(r.table.Cell(row, "attempt"))
	attempt.submit = times.submitted()

	t := task{id: attempt.name, kind: process, machine: r.value(row, "hostname")}
	r.readResources(row, &t)
	times.applyTo(&t, &r.outcomes)
	if times.endRestsOnDuration() {
		t.rounding = roundingOfDuration(r.table.Cell(row, "duration"))
	}
	if !attempt.status.succeeded() {
		t.fail()
	}
	return t, nil
}

// readName sets the attempt's name and tag, and returns its process.
// Where those have no columns of their own, they come from the column name, as in "ALIGN (liver)".
func (r *nextflowReader) readName(row textfile.Row, attempt *nextflowAttempt) (string, error) {
	beforeBracket, inBrackets, _ := strings.Cut(r.table.Cell(row, "name"), " (")
	process := cmp.Or(r.value(row, "process"), beforeBracket)
	if process == "" {
		return "", errors.New("the row has neither a name nor a process")
	}

	statedTag := r.value(row, "tag")
	attempt.tag = cmp.Or(statedTag, strings.TrimSuffix(inBrackets, ")"))
	attempt.name = process
	if attempt.tag != "" {
		attempt.name += " (" + attempt.tag + ")"
	}
	// A process without a tag has a running number in the brackets, which says nothing of the sample.
	if _, err := strconv.Atoi(attempt.tag); err == nil && statedTag == "" {
		attempt.tag = ""
	}
	return process, nil
}

// readSpan returns NaN for a cell without a value. A bare number is in milliseconds.
func (r *nextflowReader) readSpan(row textfile.Row, column string) (float64, error) {
	cell := r.value(row, column)
	if cell == "" {
		return math.NaN(), nil
	}
	seconds, err := r.numbers.Span(cell, millisecond)
	if err != nil {
		return 0, fmt.Errorf("%s: %w", column, err)
	}
	return seconds, nil
}
