package workflow

import (
	"slices"
	"strings"

	"github.com/pathtune/pathtune/internal/base/textfile"
	"github.com/pathtune/pathtune/internal/base/units"
	"github.com/pathtune/pathtune/internal/warning"
)

// readWholeRows reads a trace's rows, without those that are cut off. Nextflow fills every cell, so a row with too few was
// never finished, and even its last cell may be only the beginning of a number.
func (r *nextflowReader) readWholeRows() error {
	mender := newRowMender(r.table)
	isShort := map[int]bool{} // by line
	err := r.table.ReadMendedRows(func(lines []textfile.Row) []textfile.Row {
		rows := mender.mend(lines)
		for _, row := range rows {
			if len(row.Cells) < mender.namedColumns() {
				isShort[row.Line] = true
			}
		}
		return rows
	})
	if err != nil {
		return err
	}

	isCut := func(row textfile.Row) bool { return isShort[row.Line] }
	first := slices.IndexFunc(r.table.Rows, isCut)
	if first < 0 {
		return nil
	}
	firstCut := r.table.Rows[first]
	before := len(r.table.Rows)
	r.table.Rows = slices.DeleteFunc(r.table.Rows, isCut)
	if len(r.table.Rows) == 0 {
		return r.table.Errorf(firstCut, "every row has fewer cells than the header")
	}
	cut := before - len(r.table.Rows)
	r.Warn(warning.CutRows, cut, "%s:%d: the trace is cut off within %s, so the advice holds only for the tasks of the other rows",
		r.path, firstCut.Line, units.Count(cut, "row"))
	return nil
}

// rowMender joins what Nextflow's lack of quoting has split: a script over several lines, and a tag with the separator in it.
type rowMender struct {
	columns   []string
	separator string
	// script is the last column that holds a text of several lines, and status that of the status. Each is -1 if there is none.
	script int
	status int
}

var nextflowStatuses = []string{"COMPLETED", "FAILED", "ABORTED", "CACHED"}

func newRowMender(table *textfile.Table) rowMender {
	return rowMender{
		columns:   table.Columns,
		separator: string(table.Separator),
		script:    max(slices.Index(table.Columns, "script"), slices.Index(table.Columns, "env")),
		status:    slices.Index(table.Columns, "status"),
	}
}

// namedColumns leaves out the empty ones that a spreadsheet may add at the end.
func (m rowMender) namedColumns() int {
	count := len(m.columns)
	for count > 0 && m.columns[count-1] == "" {
		count--
	}
	return count
}

func (m rowMender) mend(lines []textfile.Row) []textfile.Row {
	var rows []textfile.Row
	for _, line := range lines {
		last := len(rows) - 1
		if last >= 0 && m.continuesScript(rows[last], line) {
			// The first cell is more of the script, whose text is not needed.
			rows[last].Cells = append(rows[last].Cells, line.Cells[1:]...)
		} else {
			rows = append(rows, line)
		}
	}

	for i, row := range rows {
		if len(row.Cells) > len(m.columns) {
			rows[i].Cells = m.joinSurplus(row.Cells)
		}
	}
	return rows
}

// continuesScript reports whether a line is more of the row before it.
// A new row shows by its status if that comes before the script. Otherwise only the number of cells tells.
func (m rowMender) continuesScript(row, line textfile.Row) bool {
	if m.script < 0 {
		return false
	}
	if m.status >= 0 && m.status < m.script {
		fromStatusOn := line.Cells[min(m.status, len(line.Cells)):]
		isStatus := func(cell string) bool { return slices.Contains(nextflowStatuses, cell) }
		return !slices.ContainsFunc(fromStatusOn, isStatus)
	}

	isScriptLast := m.script == len(m.columns)-1
	return len(row.Cells) < len(m.columns) || isScriptLast && len(line.Cells) < len(m.columns)
}

// joinSurplus puts a row's surplus cells back into the columns that they were split from.
// If they cannot have come from there, it leaves the row as it is, for the table to refuse.
func (m rowMender) joinSurplus(cells []string) []string {
	split := m.splitColumns()
	surplus := len(cells) - len(m.columns)
	if len(split) == 0 || surplus%len(split) != 0 {
		return cells
	}

	mended := slices.Clone(cells)
	for _, column := range split {
		end := column + 1 + surplus/len(split)
		whole := strings.Join(mended[column:end], m.separator)
		if m.columns[column] == "name" && !strings.HasSuffix(whole, ")") {
			return cells
		}
		mended = slices.Replace(mended, column, end, whole)
	}
	return mended
}

// splitColumns returns the script's column, or else those with the tag, which may stand both alone and in the name.
func (m rowMender) splitColumns() []int {
	if m.script >= 0 {
		return []int{m.script}
	}
	var withTag []int
	for i, column := range m.columns {
		if column == "tag" || column == "name" {
			withTag = append(withTag, i)
		}
	}
	return withTag
}
