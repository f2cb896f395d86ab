package textfile

import (
	"encoding/csv"
	"fmt"
	"io"
	"regexp"
	"slices"
	"strings"
)

// maxHeaderLines is how far down the header may stand.
const maxHeaderLines = 100

// Table is the rows below a header.
type Table struct {
	Name    string
	Columns []string // in lower case, with words joined by underscores
	// Units has what stood in brackets after each column's name, as in "Duration (ms)".
	Units     []string
	Separator rune
	Rows      []Row

	headerLine int
	body       string
}

// Row is one line of a table, with a cell for every column.
type Row struct {
	Line  int
	Cells []string
}

// Has reports whether the table has any of the columns.
func (t *Table) Has(columns ...string) bool {
	return slices.ContainsFunc(columns, func(column string) bool { return slices.Contains(t.Columns, column) })
}

// Cell returns a row's text in the named column, or nothing if the table lacks it.
func (t *Table) Cell(row Row, column string) string {
	if i := slices.Index(t.Columns, column); i >= 0 {
		return row.Cells[i]
	}
	return ""
}

// Errorf returns an error that names the file and the line of a row.
func (t *Table) Errorf(row Row, format string, args ...any) error {
	return fmt.Errorf("%s:%d: %w", t.Name, row.Line, fmt.Errorf(format, args...))
}

// ReadTable reads a table, which may be gzipped, whose header has all the required columns.
func ReadTable(name string, r io.Reader, required ...string) (*Table, error) {
	return ReadTableIf(name, r, strings.Join(required, " and "), func(t *Table) bool {
		return !slices.ContainsFunc(required, func(column string) bool { return !t.Has(column) })
	})
}

// ReadTableIf is ReadTable for any rule about the header. Wanted names the columns for the error message.
func ReadTableIf(name string, r io.Reader, wanted string, accepts func(*Table) bool) (*Table, error) {
	content, err := Unzipped(name, r)
	if err != nil {
		return nil, err
	}
	text, err := ReadAll(name, content, 0, Small)
	if err != nil {
		return nil, err
	}
	table := FindHeader(name, text, accepts)
	if table == nil {
		return nil, fmt.Errorf("%s:1: no header line with the columns %s", name, wanted)
	}
	return table, table.ReadRows()
}

// FindHeader returns a table without rows yet, or nil. Its header is the first line that is accepted,
// which also shows the separator: a comma, semicolon, tab or bar, or spaces.
func FindHeader(name string, data []byte, accepts func(*Table) bool) *Table {
	text := WithLF(data)
	for line := 1; text != "" && line <= maxHeaderLines; line++ {
		header, body, _ := strings.Cut(text, "\n")
		header = header[:min(len(header), HeadBytes)]
		header = comment.ReplaceAllString(header, "")

		for _, separator := range ",;\t| " {
			cells, err := newCSV(header, separator).Read()
			if err != nil {
				continue
			}
			table := &Table{Name: name, Separator: separator, headerLine: line, body: body}
			table.nameColumns(cells)
			if accepts(table) {
				return table
			}
		}
		text = body
	}
	return nil
}

func newCSV(text string, separator rune) *csv.Reader {
	reader := csv.NewReader(strings.NewReader(text))
	reader.Comma = separator
	reader.FieldsPerRecord = -1                 // Rows may differ in length.
	reader.TrimLeadingSpace = separator != '\t' // Trimming tabs would swallow empty cells.
	return reader
}

var (
	// A # before a number or a separator is no comment, but part of a cell.
	comment     = regexp.MustCompile(`(?m)^#([^\d,;\t|\n].*)?$`)
	wordGaps    = regexp.MustCompile(`[\s\p{Zs}_-]+`)
	bracketUnit = regexp.MustCompile(`^(.+?)\s*[(\[](\pL+)[)\]]$`)
)

// nameColumns turns a cell such as "Wall time (ms)" into the column "wall_time" with the unit "ms".
func (t *Table) nameColumns(cells []string) {
	for _, cell := range cells {
		name := strings.ToLower(strings.TrimSpace(cell))
		unit := ""
		if match := bracketUnit.FindStringSubmatch(name); match != nil {
			name = match[1]
			unit = match[2]
		}
		t.Columns = append(t.Columns, wordGaps.ReplaceAllString(name, "_"))
		t.Units = append(t.Units, unit)
	}
}
