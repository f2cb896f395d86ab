package text

import (
	"encoding/csv"
	"io"
	"regexp"
	"strconv"

	"github.com/pathtune/pathtune/internal/base/printable"
)

// WriteCSV writes rows as they are. A name from an input must have gone through CSVText.
func WriteCSV(w io.Writer, rows [][]string) error { return csv.NewWriter(w).WriteAll(rows) }

// CSVNumber writes as many digits as it takes to read the same number back.
func CSVNumber(value float64) string { return strconv.FormatFloat(value, 'g', -1, 64) }

// CSVOptional leaves the cell empty for nil.
func CSVOptional(value *float64) string {
	if value == nil {
		return ""
	}
	return CSVNumber(*value)
}

// formulaStart finds where a spreadsheet would see a formula: at the start of a cell, after any spaces and quotes.
// A spreadsheet that expects semicolons starts a cell after each.
var formulaStart = regexp.MustCompile(`(^|;)([\pZ"]*[=+\-@])`)

// CSVText keeps a spreadsheet from running a name as a formula, by an apostrophe before it.
func CSVText(name string) string { return formulaStart.ReplaceAllString(printable.Text(name), "$1'$2") }
