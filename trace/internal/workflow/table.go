package workflow

import (
	"cmp"
	"fmt"
	"maps"
	"math"
	"regexp"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/pathtune/pathtune/internal/base/suggest"
	"github.com/pathtune/pathtune/internal/base/textfile"
	"github.com/pathtune/pathtune/internal/base/units"
	"github.com/pathtune/pathtune/internal/dispatch"
	"github.com/pathtune/pathtune/internal/warning"
	"github.com/pathtune/pathtune/trace/internal/ingest"
)

func isTaskTable(t *textfile.Table) bool { return t.Has("id") && t.Has("duration") }

// IsTable reports whether a text begins like a task table, if perhaps one that lacks a column.
func IsTable(head []byte) bool {
	return textfile.FindHeader("", head, func(t *textfile.Table) bool {
		return t.Has("id", "duration", "depends_on") && len(t.Columns) > 1 && t.Separator != ' ' || isTaskTable(t)
	}) != nil
}

var tableColumns = []string{"id", "duration", "type", "start", "processor", "depends_on", "cores", "status"}

type tableReader struct {
	*record
	*textfile.Table
	index names // the latest attempt with each id, or dropped
	rows  []textfile.Row
}

const dropped = -1

// ReadTable reads a task table. The path is for messages.
func ReadTable(path string, text []byte) (*ingest.Result, error) {
	r := tableReader{record: newRecord(path), Table: textfile.FindHeader(path, text, isTaskTable), index: names{}}
	if r.Table == nil {
		return nil, fmt.Errorf("%s:1: no header line with the columns id and duration", path)
	}
	if i := slices.Index(r.Columns, "dependson"); i >= 0 {
		r.Columns[i] = "depends_on"
	}
	for _, stage := range []func() error{r.ReadRows, r.readTasks, r.readStarts, r.readEdges} {
		if err := stage(); err != nil {
			return nil, err
		}
	}
	unknown := slices.DeleteFunc(slices.Clone(r.Columns), func(column string) bool { return column == "" || slices.Contains(tableColumns, column) })
	r.Warn(warning.UnknownKeys, len(unknown), "the columns that count are %s; these do not: %s", strings.Join(tableColumns, ", "), strings.Join(unknown, ", "))
	if !r.Has("depends_on") && len(r.tasks) > 1 {
		r.Workflow.Edges = ingest.Unknown
		r.Warn(warning.NoDependencies, 1, "the table has no column depends_on, so all tasks count as independent")
	}
	if !r.hasStarts {
		r.declareWorkers()
	}
	r.makeIDsUnique()
	return r.build()
}

func (r *tableReader) readTasks() error {
	unit, err := r.Unit("duration", 1)
	if err != nil {
		return err
	}
	numbers := r.Numbers("duration", "start", "cores")
	for i, row := range r.Rows {
		if i > 0 && i == len(r.Rows)-1 && r.isTotal(row, numbers, unit) {
			break
		}
		if err := r.readTask(row, numbers, unit); err != nil {
			return r.Errorf(row, "%w", err)
		}
	}
	return r.checkSomethingRan(len(r.Rows))
}

var totalLabel = regexp.MustCompile(`(?i)^((grand )?totals?|sum)?:?$`)

// isTotal reports whether a row only adds up those above.
func (r *tableReader) isTotal(row textfile.Row, numbers textfile.Numbers, unit float64) bool {
	sum := 0.0
	for _, t := range r.tasks {
		sum += t.length
	}
	total, err := numbers.Span(r.Cell(row, "duration"), unit)
	return err == nil && totalLabel.MatchString(r.Cell(row, "id")) && r.Cell(row, "depends_on") == "" && math.Abs(total-sum) <= 0.001*sum
}

func (r *tableReader) readTask(row textfile.Row, numbers textfile.Numbers, unit float64) error {
	id, duration := r.Cell(row, "id"), given(r.Cell(row, "duration"))
	status, known := statusOf(r.Cell(row, "status"))
	earlier, isRepeated := r.index[id]
	switch {
	case id == "":
		return errNoID
	case !known:
		return fmt.Errorf("the status %q is none of completed, failed, aborted and cached", r.Cell(row, "status"))
	case !r.outcomes.keeps(status, duration != ""):
		if !isRepeated && given(r.Cell(row, "depends_on")) != "" { // what follows it still follows those
			r.index[id], r.tasks, r.rows = len(r.tasks), append(r.tasks, task{id: id, isJoin: true}), append(r.rows, row)
			r.Workflow.Joins++
		} else if !isRepeated {
			r.index[id] = dropped
		}
		return nil
	case duration == "":
		return fmt.Errorf("task %q has no duration", id)
	}
	length, err := numbers.Span(duration, unit)
	if err != nil {
		return fmt.Errorf("the duration %w", err)
	}
	cores, err := numbers.Parse(cmp.Or(given(r.Cell(row, "cores")), "0"))
	if err != nil || cores < 0 {
		return fmt.Errorf("%q is not a number of cores", r.Cell(row, "cores"))
	}
	length = r.seconds(length)
	t := task{id: id, kind: cmp.Or(given(r.Cell(row, "type")), id), code: length, length: length, cores: coresOf(cores), machine: given(r.Cell(row, "processor"))}
	if status != completed {
		t.fail()
	}
	if isRepeated && earlier != dropped && !r.tasks[earlier].isJoin {
		if before, _ := statusOf(r.Cell(r.rows[earlier], "status")); before != failed {
			remedy := "only a failed task may come again"
			if strings.ContainsRune(id, utf8.RuneError) {
				remedy = "save the file as UTF-8"
			}
			return fmt.Errorf("the id %q is on line %d too; %s", id, r.rows[earlier].Line, remedy)
		}
		r.retry(earlier, len(r.tasks))
	}
	r.index[id], r.tasks, r.rows = len(r.tasks), append(r.tasks, t), append(r.rows, row)
	return nil
}

func (r *tableReader) readStarts() error {
	durationUnit, _ := r.Unit("duration", 1) // readTasks has checked it
	unit, err := r.Unit("start", durationUnit)
	if err != nil {
		return err
	}
	var rows []textfile.Row
	var tasks []*task
	for i := range r.tasks {
		if !r.tasks[i].isJoin {
			rows, tasks = append(rows, r.rows[i]), append(tasks, &r.tasks[i])
		}
	}
	moments, err := readMoments(r.Table, rows, r.Numbers("duration", "start", "cores"), unit, "start")
	if err == nil {
		err = r.checkNotSerialDays(rows[0], moments[0])
	}
	if err != nil {
		return err
	}
	missing, step := 0, clockStepOf(r.Cell(rows[0], "start"), moments[0])
	for i, start := range moments[0] {
		if tasks[i].start, tasks[i].rounding = start, step; !isKnown(start) {
			missing++
		}
	}
	if r.hasStarts = missing == 0; missing < len(tasks) {
		r.Warn(warning.TimesIgnored, missing, "the start times are not used: %d of the %d tasks have none", missing, len(tasks))
	}
	return nil
}

// clockStepOf returns how much starts that were read off a clock may have been rounded: a second or a millisecond.
// Starts that count from the run's own begin are taken as they are.
func clockStepOf(sample string, starts []float64) float64 {
	const year2001 = 1e9
	if number, err := units.ParseNumber(sample); err == nil && number < year2001 || err != nil && !dateLike.MatchString(sample) {
		return 0
	}
	if slices.ContainsFunc(starts, func(start float64) bool { return start != math.Round(start) }) {
		return millisecond
	}
	return 1 - millisecond
}

// checkNotSerialDays refuses a spreadsheet's own numbers for dates, which as seconds would have every task start at once.
func (r *tableReader) checkNotSerialDays(row textfile.Row, starts []float64) error {
	const year2000, year2100 = 36526, 73051
	first, err := units.ParseNumber(r.Cell(row, "start"))
	longest := slices.MaxFunc(r.tasks, func(a, b task) int { return cmp.Compare(a.length, b.length) }).length
	if spread := slices.Max(starts) - slices.Min(starts); err == nil && !r.HasUnit("start") && first > year2000 && first < year2100 && spread > 0 && spread < longest/100 {
		return r.Errorf(row, `the start %v could be seconds or a spreadsheet's days: name the column "start (s)" or "start (days)"`, first)
	}
	return nil
}

func (r *tableReader) readEdges() error {
	for to, row := range r.rows {
		for _, id := range r.split(given(r.Cell(row, "depends_on")), ",;|\n", " \t") {
			from, known := r.index[id]
			if !known {
				return r.Errorf(row, "task %q depends on %q, which does not exist%s", r.tasks[to].id, id, suggest.Nearest(id, maps.Keys(r.index)))
			} else if from != dropped {
				r.link(from, to)
			}
		}
	}
	return nil
}

// split divides a list at each kind of mark in turn, but never an id that has such a mark in it.
func (r *tableReader) split(list string, marks ...string) (ids []string) {
	for _, text := range [...]string{strings.TrimSpace(list), strings.Trim(list, ` []"'`)} {
		if _, known := r.index[text]; known {
			return []string{text}
		}
	}
	if list = strings.Trim(list, ` []"'`); list == "" {
		return nil
	} else if len(marks) == 0 {
		return []string{list}
	}
	for _, item := range strings.FieldsFunc(list, func(c rune) bool { return strings.ContainsRune(marks[0], c) }) {
		ids = append(ids, r.split(item, marks[1:]...)...)
	}
	return ids
}

// declareWorkers takes each processor to run one task at a time, for want of times that show more.
func (r *tableReader) declareWorkers() {
	index := map[string]int{}
	for _, t := range r.tasks {
		if t.isJoin {
			continue
		}
		if _, known := index[t.machine]; !known {
			index[t.machine], r.machines = len(r.machines), append(r.machines, dispatch.Pool{Name: t.machine})
		}
		if worker := &r.machines[index[t.machine]]; t.machine != "" {
			worker.Cores = max(worker.Cores, t.cores, 1)
		}
	}
}
