package workflow

import (
	"cmp"
	"slices"
	"strings"

	"github.com/pathtune/pathtune/internal/base/textfile"
	"github.com/pathtune/pathtune/internal/warning"
	"github.com/pathtune/pathtune/trace/internal/ingest"
)

// tableColumn is a column that means something in a task table.
type tableColumn struct {
	name string
	// synonyms stand in where the table lacks the name; of several, the first. Gaps between words do not count.
	synonyms []string
	// unitSuffixes may end the name, as in "duration_ms".
	unitSuffixes []string
	// holdsIDs lets the name end in "id", as in "parent_ids". A "process_id" is not the name of a process.
	holdsIDs bool
}

var (
	timeSuffixes   = []string{"ns", "us", "ms", "s", "sec", "secs", "seconds", "min", "mins", "minutes", "h", "hours", "days", "weeks"}
	memorySuffixes = []string{"bytes", "kb", "kib", "mb", "mib", "gb", "gib"}
)

var tableColumns = []tableColumn{
	{name: "id", synonyms: []string{
		"taskid", "activityid", "jobid", "task", "activity", "job", "name", "taskname", "activityname", "jobname", "step",
	}},
	{name: "duration", unitSuffixes: timeSuffixes, synonyms: []string{
		"runtime", "elapsed", "elapsedtime", "walltime", "executiontime", "exectime", "seconds", "time",
		"minutes", "hours", "days", "weeks",
	}},
	{name: "type", synonyms: []string{"tasktype", "kind", "category", "process", "rule"}},
	{name: "start", unitSuffixes: timeSuffixes, synonyms: []string{"starttime", "started", "startedat", "startdate", "begin"}},
	{name: "end", unitSuffixes: timeSuffixes, synonyms: []string{
		"endtime", "ended", "endedat", "enddate", "finish", "finishtime", "finished", "finishedat", "stop",
	}},
	{name: "processor", holdsIDs: true, synonyms: []string{"worker", "host", "hostname", "machine"}},
	{name: "depends_on", holdsIDs: true, synonyms: []string{
		"predecessors", "predecessor", "immediatepredecessors", "immediatepredecessor", "preds", "parents", "parent",
		"dependencies", "dependency", "depends", "deps", "prerequisites", "requires", "needs", "after", "upstream",
		"prerequisite", "precededby", "preceding", "blockedby", "waitsfor",
	}},
	{name: "successors", holdsIDs: true, synonyms: []string{"successor", "children", "downstream"}},
	{name: "cores", synonyms: []string{"cpus", "ncpus", "ncores", "numcores", "numcpus", "threads"}},
	{name: "memory", unitSuffixes: memorySuffixes, synonyms: []string{"mem", "ram"}},
	{name: "peak_memory", unitSuffixes: memorySuffixes, synonyms: []string{"peakrss", "maxrss"}},
	{name: "status", synonyms: []string{"state"}},
}

// find returns where the table has the column, or -1, and the unit at the end of its name there.
func (c tableColumn) find(table *textfile.Table) (index int, unit string) {
	if exact := slices.Index(table.Columns, c.name); exact >= 0 {
		return exact, ""
	}
	for _, name := range slices.Concat([]string{withoutGaps(c.name)}, c.synonyms) {
		for i, column := range table.Columns {
			if unit, isIt := c.matches(column, name); isIt {
				return i, unit
			}
		}
	}
	return -1, ""
}

// matches reports whether a header is one name of the column, and returns the unit that it ends in or is.
func (c tableColumn) matches(header, name string) (unit string, isIt bool) {
	if last := header[strings.LastIndex(header, "_")+1:]; slices.Contains(c.unitSuffixes, last) {
		unit = last
	}
	isName := func(text string) bool { return text == name || text == name+unit }
	return unit, isName(withoutGaps(header)) || c.name != "id" && isName(c.withoutFillers(header))
}

// fillers are the words that add nothing to a name such as "task_duration".
var fillers = []string{"task", "tasks", "activity", "activities", "job", "jobs"}

func (c tableColumn) withoutFillers(header string) string {
	isFiller := func(word string) bool {
		return slices.Contains(fillers, word) || c.holdsIDs && (word == "id" || word == "ids")
	}
	return strings.Join(slices.DeleteFunc(strings.Split(header, "_"), isFiller), "")
}

func withoutGaps(column string) string { return strings.ReplaceAll(column, "_", "") }

// withOwnNames returns a copy of a table whose columns have the names of tableColumns in place of synonyms.
func withOwnNames(table *textfile.Table) *textfile.Table {
	renamed := *table
	renamed.Columns = slices.Clone(table.Columns)
	renamed.Units = slices.Clone(table.Units)
	for _, column := range tableColumns {
		if i, unit := column.find(table); i >= 0 {
			renamed.Columns[i] = column.name
			renamed.Units[i] = cmp.Or(table.Units[i], unit)
		}
	}
	return &renamed
}

func hasTaskColumns(table *textfile.Table) bool {
	named := withOwnNames(table)
	return named.Has("id") && (named.Has("duration") || named.Has("start") && named.Has("end"))
}

// isTaskTable tells a task table from an engine's own, which has names and times too, but neither a plain id nor edges.
func isTaskTable(table *textfile.Table) bool {
	hasEdges := withOwnNames(table).Has("depends_on", "successors")
	return hasTaskColumns(table) && (table.Has("id") || hasEdges)
}

// IsTable reports whether a text begins like a task table.
// One that lacks a column counts too, so that its reader can say which.
func IsTable(head []byte) bool {
	resembles := func(table *textfile.Table) bool {
		hasOwnColumn := table.Has("id", "duration") || withOwnNames(table).Has("depends_on")
		return isTableHeader(table) || hasRealColumns(table) && hasOwnColumn
	}
	return textfile.FindHeader("", head, resembles) != nil
}

// hasRealColumns is false for prose, any line of which would split into columns at its spaces.
func hasRealColumns(table *textfile.Table) bool {
	return len(table.Columns) > 1 && table.Separator != ' '
}

// isTableHeader passes over a title such as "Time of each task", in which only some words name a column.
func isTableHeader(table *textfile.Table) bool {
	if hasRealColumns(table) || table.Has("id") && table.Has("duration") {
		return hasTaskColumns(table)
	}
	return hasTaskColumns(table) && len(unknownColumns(withOwnNames(table))) == 0
}

func unknownColumns(table *textfile.Table) []string {
	return slices.DeleteFunc(slices.Clone(table.Columns), func(name string) bool {
		return name == "" || slices.ContainsFunc(tableColumns, func(c tableColumn) bool { return c.name == name })
	})
}

func (r *tableReader) warnOfColumns() {
	var known []string
	for _, column := range tableColumns {
		known = append(known, column.name)
	}
	unknown := unknownColumns(r.table)
	r.Warn(warning.UnknownKeys, len(unknown), "the columns that count are %s; these do not: %s",
		strings.Join(known, ", "), strings.Join(unknown, ", "))

	if !r.table.Has("depends_on", "successors") && len(r.tasks) > 1 {
		r.Workflow.Edges = ingest.Unknown
		r.Warn(warning.NoDependencies, 1, "the table has no column depends_on, so all tasks count as independent")
	}
}
