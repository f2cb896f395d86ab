package workflow

import (
	"cmp"
	"fmt"
	"math"
	"regexp"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/pathtune/pathtune/internal/base/textfile"
	"github.com/pathtune/pathtune/internal/replay/queueing"
	"github.com/pathtune/pathtune/trace/internal/ingest"
)

type tableReader struct {
	*record
	table        *textfile.Table
	numbers      textfile.Numbers
	durationUnit float64

	index taskIndex      // the latest attempt with each id, or leftOut
	rows  []textfile.Row // by task
}

// ReadTable reads a task table. The path is for messages.
func ReadTable(path string, text []byte, options Options) (*ingest.Result, error) {
	table := textfile.FindHeader(path, text, isTableHeader)
	if table == nil {
		return nil, fmt.Errorf("%s:1: no header line with the columns id and duration, or id, start and end", path)
	}
	// The rows are read under the header's own names, since that shows where it is repeated.
	if err := table.ReadRows(); err != nil {
		return nil, err
	}

	r := tableReader{record: newRecord(path), table: withOwnNames(table), index: taskIndex{}}
	r.options = options
	for _, step := range []func() error{r.readTasks, r.readStarts, r.readEdges} {
		if err := step(); err != nil {
			return nil, err
		}
	}
	r.warnOfColumns()
	if !r.hasStarts {
		r.declareWorkers()
	}
	makeIDsUnique(r.tasks)
	return r.build()
}

func (r *tableReader) value(row textfile.Row, column string) string {
	return valueOf(r.table.Cell(row, column))
}

func (r *tableReader) readTasks() error {
	unit, err := r.table.Unit("duration", second)
	if err != nil {
		return err
	}
	r.durationUnit = unit
	r.numbers = r.table.Numbers("duration", "start", "end", "cores", "memory", "peak_memory")

	rows := r.table.Rows
	for i, row := range rows {
		if i > 0 && i == len(rows)-1 && r.isTotal(row) {
			break
		}
		if err := r.readRow(row); err != nil {
			return r.table.Errorf(row, "%w", err)
		}
	}
	return checkSomethingRan(r.record, len(rows))
}

var totalLabel = regexp.MustCompile(`(?i)^((grand )?totals?|sum)?:?$`)

// totalTolerance is the share by which a total may miss the sum. It is a choice, since a spreadsheet saves both rounded.
const totalTolerance = 0.001

// isTotal reports whether a row only adds up those above, as the last of a spreadsheet often does.
func (r *tableReader) isTotal(row textfile.Row) bool {
	if !totalLabel.MatchString(r.table.Cell(row, "id")) || r.table.Cell(row, "depends_on") != "" {
		return false
	}
	if !r.table.Has("duration") {
		// Starts and ends have no one total to check, so only the label tells. A task may well be called "sum".
		return strings.Contains(strings.ToLower(r.table.Cell(row, "id")), "total") || !r.hasTime(row)
	}
	sum := 0.0
	for _, t := range r.tasks {
		sum += t.length
	}
	total, err := r.numbers.Span(r.table.Cell(row, "duration"), r.durationUnit)
	return err == nil && math.Abs(total-sum) <= totalTolerance*sum
}

func (r *tableReader) readRow(row textfile.Row) error {
	id := r.table.Cell(row, "id")
	if id == "" {
		return errNoID
	}
	status, isStatus := parseStatus(r.table.Cell(row, "status"))
	if !isStatus {
		return fmt.Errorf("the status %q is none of completed, failed, aborted and cached", r.table.Cell(row, "status"))
	}

	if !r.admit(status, r.hasTime(row)) {
		r.leaveOut(id, row)
		return nil
	}

	t, err := r.taskOf(id, row)
	if err != nil {
		return err
	}
	if !status.succeeded() {
		t.fail()
	}
	if err := r.linkToEarlierAttempt(id); err != nil {
		return err
	}
	r.index[id] = r.add(t)
	r.rows = append(r.rows, row)
	return nil
}

// leaveOut deals with a row that took no time in this run.
// If it has dependencies, it stays as a join: what follows it must still follow those.
func (r *tableReader) leaveOut(id string, row textfile.Row) {
	switch {
	case r.index.has(id):
		// An earlier attempt stands for it.
	case r.value(row, "depends_on") == "" && !r.table.Has("successors"):
		r.index[id] = leftOut
	default:
		r.index[id] = r.addJoin(id)
		r.rows = append(r.rows, row)
	}
}

func (r *tableReader) hasTime(row textfile.Row) bool {
	return r.value(row, "duration") != "" || r.value(row, "start") != "" && r.value(row, "end") != ""
}

// taskOf leaves a task without a duration at no length, until its start and end are read.
func (r *tableReader) taskOf(id string, row textfile.Row) (task, error) {
	if !r.hasTime(row) {
		return task{}, fmt.Errorf("task %q has no duration", id)
	}
	length, err := r.numbers.Span(cmp.Or(r.value(row, "duration"), "0"), r.durationUnit)
	if err != nil {
		return task{}, fmt.Errorf("the duration %w", err)
	}
	cores, err := r.numbers.Parse(cmp.Or(r.value(row, "cores"), "0"))
	if err != nil || cores < 0 {
		return task{}, fmt.Errorf("%q is not a number of cores", r.table.Cell(row, "cores"))
	}
	requested, err := r.readMemory(row, "memory")
	if err != nil {
		return task{}, err
	}
	peak, err := r.readMemory(row, "peak_memory")
	if err != nil {
		return task{}, err
	}

	length = r.outcomes.nonNegative(length)
	t := task{
		id:      id,
		kind:    cmp.Or(r.value(row, "type"), id),
		length:  length,
		code:    length,
		cores:   wholeCores(cores),
		machine: r.value(row, "processor"),
	}
	t.requestMemory(requested)
	t.usage.PeakMemory = peak
	return t, nil
}

// leastBytes is the bare number from which memory counts as bytes. As megabytes it would be 16 TB, more than nearly any node has.
const leastBytes = 1 << 24

// readMemory returns mebibytes. Without a unit in the cell or the header, that is what Slurm and Snakemake mean too.
func (r *tableReader) readMemory(row textfile.Row, column string) (float64, error) {
	cell := r.value(row, column)
	if cell == "" {
		return 0, nil
	}
	unit := "mb"
	if number, err := r.numbers.Parse(cell); err == nil && number >= leastBytes {
		unit = "bytes"
	}
	return parseMemory(r.numbers, cell, cmp.Or(r.table.Units[slices.Index(r.table.Columns, column)], unit))
}

// linkToEarlierAttempt makes the task that is added next the retry of an earlier one with its id, which must have failed.
func (r *tableReader) linkToEarlierAttempt(id string) error {
	earlier, isRepeated := r.index[id]
	if !isRepeated || earlier == leftOut || r.tasks[earlier].isJoin {
		return nil
	}
	if status, _ := parseStatus(r.table.Cell(r.rows[earlier], "status")); status == failed {
		r.retry(earlier, len(r.tasks))
		return nil
	}

	remedy := "only a failed task may come again"
	// Ids that differ in a letter of another encoding become the same when that letter is replaced.
	if strings.ContainsRune(id, utf8.RuneError) {
		remedy = "save the file as UTF-8"
	}
	return fmt.Errorf("the id %q is on line %d too; %s", id, r.rows[earlier].Line, remedy)
}

// declareWorkers takes each processor to run one task at a time, for want of starts that would show more.
// So it gets the cores of its widest task. The tasks that name no processor share a machine without a declared size.
func (r *tableReader) declareWorkers() {
	indexOf := map[string]int{}
	for _, t := range r.tasks {
		if t.isJoin {
			continue
		}
		if _, isKnown := indexOf[t.machine]; !isKnown {
			indexOf[t.machine] = len(r.machines)
			r.machines = append(r.machines, queueing.Host{Name: t.machine})
		}
		if t.machine != "" {
			worker := &r.machines[indexOf[t.machine]]
			worker.Cores = max(worker.Cores, t.cores, 1)
		}
	}
}
