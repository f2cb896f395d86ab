package workflow

import (
	"bytes"

	"github.com/pathtune/pathtune/internal/base/textfile"
	"github.com/pathtune/pathtune/internal/base/units"
	"github.com/pathtune/pathtune/internal/warning"
)

// An engine's table is cut off if the engine was killed, the disk was full, or the file was copied while it grew.

func endsItsLastLine(text []byte) bool {
	text = bytes.TrimRight(text, " \t")
	return bytes.HasSuffix(text, []byte("\n")) || bytes.HasSuffix(text, []byte("\r"))
}

// namedColumns counts a table's columns without the empty ones that a spreadsheet, or sacct -p, adds at the end.
func namedColumns(table *textfile.Table) int {
	count := len(table.Columns)
	for count > 0 && table.Columns[count-1] == "" {
		count--
	}
	return count
}

func (r *record) warnOfCutRows(count int, first textfile.Row) {
	r.Warn(warning.CutRows, count, "%s:%d: the trace is cut off within %s, so the advice holds only for the tasks of the other rows",
		r.path, first.Line, units.Count(count, "row"))
}
