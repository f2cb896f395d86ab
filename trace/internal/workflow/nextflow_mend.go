package workflow

import (
	"math"
	"slices"
	"strings"
	"unicode"

	"github.com/pathtune/pathtune/internal/base/textfile"
)

// readWholeRows reads a trace's rows, without those that are cut off. Nextflow fills every cell, so a row with too few was
// never finished, and even its last cell may be only the beginning of a number.
func (r *nextflowReader) readWholeRows(text []byte) error {
	mender := newRowMender(r.table)
	isShort := map[int]bool{} // by line
	err := r.table.ReadMendedRows(func(lines []textfile.Row) []textfile.Row {
		rows := mender.mend(lines)
		for _, row := range rows {
			if len(row.Cells) < namedColumns(r.table) {
				isShort[row.Line] = true
			}
		}
		return rows
	})
	if err != nil {
		return err
	}

	if rows := r.table.Rows; len(rows) > 1 && !endsItsLastLine(text) && isLastCellCut(r.table) {
		isShort[rows[len(rows)-1].Line] = true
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
	r.warnOfCutRows(before-len(r.table.Rows), firstCut)
	return nil
}

// isLastCellCut compares the last cell of a trace with those above it, of which there is at least one.
// A missing line end alone is no proof, since an editor may have dropped it.
func isLastCellCut(table *textfile.Table) bool {
	above := table.Rows[:len(table.Rows)-1]
	last := table.Rows[len(above)]
	column := table.Columns[namedColumns(table)-1]
	cell := table.Cell(last, column)
	cellAbove := table.Cell(above[len(above)-1], column)
	hasUnit := func(cell string) bool { return strings.TrimRightFunc(cell, unicode.IsLetter) != cell }

	switch {
	case cell == "-" || cell == "0" || cellAbove == "":
		return false
	case cell == "":
		return true
	case slices.Contains(nextflowMoments, column):
		return len(cell) < len(cellAbove)
	case column == "duration" || column == "realtime":
		return hasUnit(cellAbove) && !hasUnit(cell) || hasOddOverhead(table, above, last)
	}
	return false
}

// oddOverhead is how many times the largest overhead of the other rows is too much for a whole row. It is a choice.
const oddOverhead = 2

// hasOddOverhead shows a time that is cut and still reads as one: "1m" for "1m 59s", or 119 for 119000.
func hasOddOverhead(table *textfile.Table, above []textfile.Row, last textfile.Row) bool {
	numbers := table.Numbers("duration", "realtime")
	overheadOf := func(row textfile.Row) float64 {
		duration, err := numbers.Span(table.Cell(row, "duration"), millisecond)
		if err != nil {
			return 0
		}
		realtime, err := numbers.Span(table.Cell(row, "realtime"), millisecond)
		if err != nil {
			return 0
		}
		return math.Abs(duration - realtime)
	}

	largest := second // what rounding makes of none
	for _, row := range above {
		largest = max(largest, overheadOf(row))
	}
	return overheadOf(last) > oddOverhead*largest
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
