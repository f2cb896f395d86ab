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
	"github.com/pathtune/pathtune/internal/warning"
	"github.com/pathtune/pathtune/trace/internal/ingest"
)

const millisecond = 1e-3

func isNextflowTrace(t *textfile.Table) bool {
	return t.Has("name", "process") && t.Has("task_id", "hash", "native_id", "realtime", "submit", "complete") && !isTaskTable(t)
}

// IsNextflow reports whether a text begins like a Nextflow trace, if perhaps one that lacks a column.
func IsNextflow(head []byte) bool {
	return textfile.FindHeader("", head, func(t *textfile.Table) bool {
		return isNextflowTrace(t) || t.Has("task_id", "hash") && t.Has("realtime", "submit") && !isTaskTable(t)
	}) != nil
}

// attempt is what a row says beyond its task.
type attempt struct {
	name, tag string
	status    status
	number    int // 0 if not known
	submit    float64
	isRetried bool
}

type nextflowReader struct {
	*record
	*textfile.Table
	attempts []attempt // by task
}

// ReadNextflow reads a trace. Its DAG is at dagPath or, if that is empty, beside it.
func ReadNextflow(path string, text []byte, dagPath string) (*ingest.Result, error) {
	r := nextflowReader{record: newRecord(path), Table: textfile.FindHeader(path, text, isNextflowTrace)}
	if r.Table == nil {
		return nil, fmt.Errorf("%s:1: no header line of a Nextflow trace, with name or process and realtime", path)
	}
	if !r.Has("realtime", "duration") && (!r.Has("start") || !r.Has("complete")) {
		return nil, r.errorf("the trace has no times: add realtime, submit, start and complete to trace.fields")
	}
	if err := r.ReadMendedRows(r.mend); err != nil {
		return nil, err
	}
	if err := r.readRows(); err != nil {
		return nil, err
	}
	r.linkRetries()
	if err := r.inferEdges(dagPath); err != nil {
		return nil, err
	}
	r.makeIDsUnique()
	return r.build()
}

// mend joins what Nextflow's lack of quoting has split: a script over several lines, and a tag with the separator in it.
func (r *nextflowReader) mend(lines []textfile.Row) (rows []textfile.Row) {
	script := max(slices.Index(r.Columns, "script"), slices.Index(r.Columns, "env"))
	for _, line := range lines {
		if last := len(rows) - 1; script >= 0 && last >= 0 && r.continues(rows[last], line, script) {
			rows[last].Cells = append(rows[last].Cells, line.Cells[1:]...)
		} else {
			rows = append(rows, line)
		}
	}
	for i, row := range rows {
		if len(row.Cells) > len(r.Columns) {
			rows[i].Cells = r.rejoin(row.Cells, script)
		}
	}
	return rows
}

// continues reports whether a line is more of the row's script. The next row shows by its status.
func (r *nextflowReader) continues(row, line textfile.Row, script int) bool {
	if at := slices.Index(r.Columns, "status"); at >= 0 && at < script {
		return !slices.ContainsFunc(line.Cells[min(at, len(line.Cells)):], func(cell string) bool {
			return slices.Contains([]string{"COMPLETED", "FAILED", "ABORTED", "CACHED"}, cell)
		})
	}
	return len(row.Cells) < len(r.Columns) || script == len(r.Columns)-1 && len(line.Cells) < len(r.Columns)
}

// rejoin puts a row's surplus cells back into its script, or else into its tag, which may stand both alone and in the name.
func (r *nextflowReader) rejoin(cells []string, script int) []string {
	var holders []int
	for i, column := range r.Columns {
		if script < 0 && (column == "tag" || column == "name") || i == script {
			holders = append(holders, i)
		}
	}
	surplus := len(cells) - len(r.Columns)
	if len(holders) == 0 || surplus%len(holders) != 0 {
		return cells
	}
	mended := slices.Clone(cells)
	for _, at := range holders {
		end := at + 1 + surplus/len(holders)
		whole := strings.Join(mended[at:end], string(r.Separator))
		if r.Columns[at] == "name" && !strings.HasSuffix(whole, ")") {
			return cells
		}
		mended = slices.Replace(mended, at, end, whole)
	}
	return mended
}

func (r *nextflowReader) readRows() error {
	numbers := r.Numbers("duration", "realtime")
	var rows []textfile.Row
	for _, row := range r.Rows {
		cell := r.Cell(row, "status")
		s, known := statusOf(cell)
		if !known {
			return r.Errorf(row, "%q is no status of Nextflow's", cell)
		} else if cell == "" && r.Has("status") { // the line was cut off
			s = aborted
		}
		hasAny := func(columns ...string) bool {
			return slices.ContainsFunc(columns, func(column string) bool { return given(r.Cell(row, column)) != "" })
		}
		hasTime := hasAny("duration", "realtime") || hasAny("complete") && hasAny("submit", "start")
		hasTime = hasTime && (hasAny("submit", "start", "complete") || !r.Has("submit", "start", "complete"))
		if r.outcomes.keeps(s, hasTime) {
			rows, r.attempts = append(rows, row), append(r.attempts, attempt{status: s})
		}
	}
	if len(rows) == 0 {
		return r.checkSomethingRan(len(r.Rows))
	}
	moments, err := readMoments(r.Table, rows, numbers, millisecond, "submit", "start", "complete")
	if err != nil {
		return err
	}
	unstarted := 0
	r.origin = new(math.Inf(1))
	for i, row := range rows {
		t, err := r.readTask(row, &r.attempts[i], numbers, nextflowTimes{submit: moments[0][i], start: moments[1][i], complete: moments[2][i]})
		if err != nil {
			return r.Errorf(row, "%w", err)
		}
		if r.tasks = append(r.tasks, t); isKnown(t.start) {
			*r.origin = min(*r.origin, r.attempts[i].submit)
		} else {
			unstarted++
		}
	}
	if r.hasStarts = unstarted == 0; unstarted < len(rows) {
		r.Warn(warning.TimesIgnored, unstarted, "the start times are not used: %d of the %d tasks have none", unstarted, len(rows))
	}
	return r.checkSomethingRan(len(r.Rows))
}

// nextflowTimes are NaN where they are not known.
type nextflowTimes struct{ submit, start, complete, duration, realtime float64 }

func firstKnown(times ...float64) float64 {
	if i := slices.IndexFunc(times, isKnown); i >= 0 {
		return times[i]
	}
	return math.NaN()
}

func (r *nextflowReader) readTask(row textfile.Row, a *attempt, numbers textfile.Numbers, times nextflowTimes) (t task, err error) {
	process, bracketed, _ := strings.Cut(r.Cell(row, "name"), " (")
	t.kind, a.tag = cmp.Or(given(r.Cell(row, "process")), process), cmp.Or(given(r.Cell(row, "tag")), strings.TrimSuffix(bracketed, ")"))
	if t.kind == "" {
		return t, errors.New("the row has neither a name nor a process")
	}
	if a.name = t.kind; a.tag != "" {
		a.name += " (" + a.tag + ")"
	}
	// Without a tag, the brackets hold a running number, which pairs nothing.
	if _, err := strconv.Atoi(a.tag); err == nil && given(r.Cell(row, "tag")) == "" {
		a.tag = ""
	}
	a.number, _ = strconv.Atoi(r.Cell(row, "attempt")) // these two only refine, so they may be missing
	cores, _ := numbers.Parse(r.Cell(row, "cpus"))
	t.id, t.cores, t.machine = a.name, coresOf(cores), given(r.Cell(row, "hostname"))
	for column, time := range map[string]*float64{"duration": &times.duration, "realtime": &times.realtime} {
		if *time = math.NaN(); given(r.Cell(row, column)) != "" {
			if *time, err = numbers.Span(r.Cell(row, column), millisecond); err != nil {
				return t, fmt.Errorf("%s: %w", column, err)
			}
		}
	}
	if !isKnown(times.complete) || !isKnown(firstKnown(times.start, times.submit)) {
		t.rounding = roundingOf(r.Cell(row, "duration"))
	}
	r.setTimes(&t, a, times)
	if a.status != completed {
		t.fail()
	}
	return t, nil
}

// setTimes has a task hold its slot from its start or, where that is not known, from its submission.
func (r *nextflowReader) setTimes(t *task, a *attempt, times nextflowTimes) {
	a.submit = firstKnown(times.submit, times.complete-times.duration, times.start, times.complete-times.realtime)
	end := firstKnown(times.complete, a.submit+times.duration, times.start+times.realtime, a.submit+times.realtime)
	if t.start = max(times.start, a.submit); !isKnown(t.start) {
		t.start, t.fixedAs = a.submit, queueAndStage
	}
	length := firstKnown(end-t.start, times.duration, times.realtime)
	if !isKnown(length) {
		r.outcomes.untimed++
	}
	t.length = max(firstKnown(length, 0), 0) // a start in whole seconds can come after its end
	t.code = r.seconds(firstKnown(times.realtime, t.length))
}

// roundingOf returns how far a readable duration may be above the true one.
func roundingOf(duration string) float64 {
	switch {
	case strings.HasSuffix(duration, "ms") || !strings.ContainsAny(duration, "smhd"):
		return millisecond
	case strings.ContainsAny(duration, "mhd"):
		return 0.5 + millisecond
	}
	return 0.05 + millisecond
}
