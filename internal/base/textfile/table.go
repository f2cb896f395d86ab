package textfile

import (
	"encoding/csv"
	"errors"
	"fmt"
	"io"
	"regexp"
	"slices"
	"strings"
)

const (
	maxColumns     = 1000
	maxRows        = 10_000_000
	maxCells       = 100_000_000
	maxHeaderLines = 100 // how far down the header may stand
)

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

// Errorf words a fault of a row.
func (t *Table) Errorf(row Row, format string, args ...any) error {
	return fmt.Errorf("%s:%d: %w", t.Name, row.Line, fmt.Errorf(format, args...))
}

// ReadTable reads a table, which may be gzipped, whose header has all the required columns.
func ReadTable(name string, r io.Reader, required ...string) (*Table, error) {
	return ReadTableIf(name, r, strings.Join(required, " and "), func(t *Table) bool {
		return !slices.ContainsFunc(required, func(column string) bool { return !t.Has(column) })
	})
}

// ReadTableIf is ReadTable for any rule about the header. Wanted words that rule.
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
		for _, separator := range ",;\t| " {
			cells, err := newCSV(comment.ReplaceAllString(header[:min(len(header), HeadBytes)], ""), separator).Read()
			table := &Table{Name: name, Separator: separator, headerLine: line, body: body}
			if table.nameColumns(cells); err == nil && accepts(table) {
				return table
			}
		}
		text = body
	}
	return nil
}

func newCSV(text string, separator rune) *csv.Reader {
	reader := csv.NewReader(strings.NewReader(text))
	reader.Comma, reader.FieldsPerRecord = separator, -1
	reader.TrimLeadingSpace = separator != '\t' // which would swallow empty cells
	return reader
}

var (
	// A # before a number or a separator is no comment, but part of a cell.
	comment     = regexp.MustCompile(`(?m)^#([^\d,;\t|\n].*)?$`)
	wordGaps    = regexp.MustCompile(`[\s\p{Zs}_-]+`)
	bracketUnit = regexp.MustCompile(`^(.+?)\s*[(\[](\pL+)[)\]]$`)
)

func (t *Table) nameColumns(cells []string) {
	for _, cell := range cells {
		name, unit := strings.ToLower(strings.TrimSpace(cell)), ""
		if match := bracketUnit.FindStringSubmatch(name); match != nil {
			name, unit = match[1], match[2]
		}
		t.Columns, t.Units = append(t.Columns, wordGaps.ReplaceAllString(name, "_")), append(t.Units, unit)
	}
}

// ReadRows reads what is below the header. Empty rows, repeats of the header and comments are skipped.
func (t *Table) ReadRows() error { return t.ReadMendedRows(nil) }

// ReadMendedRows is ReadRows for a writer that quotes nothing. Mend gets the lines as they were split, and returns the rows.
func (t *Table) ReadMendedRows(mend func([]Row) []Row) error {
	if rows := strings.Count(t.body, "\n"); len(t.Columns) > maxColumns || rows > maxRows || rows*len(t.Columns) > maxCells || strings.Count(t.body, string(t.Separator)) > 2*maxCells {
		return fmt.Errorf("%s: the table is over the limit of 1,000 columns, 10 million rows or 100 million cells", t.Name)
	}
	for i, column := range t.Columns {
		if column != "" && slices.Contains(t.Columns[:i], column) {
			return fmt.Errorf("%s:%d: the column %s comes twice", t.Name, t.headerLine, column)
		}
	}
	if strings.Contains(t.body, "#") {
		t.body = comment.ReplaceAllString(t.body, "")
	}
	rows, err := t.split(false)
	if errors.Is(err, csv.ErrBareQuote) && mend == nil { // a quote within a cell is only text
		rows, err = t.split(true)
	}
	if err != nil && mend == nil {
		return err
	} else if err != nil {
		rows = t.splitUnquoted()
	}
	if mend != nil {
		rows = mend(rows)
	}
	for _, row := range rows {
		for i, cell := range row.Cells {
			if row.Cells[i] = strings.TrimSpace(cell); i >= len(t.Columns) && row.Cells[i] != "" {
				return t.Errorf(row, "the row has more cells than the header; put a cell with %q in it between double quotes", t.Separator)
			}
		}
		row.Cells = append(row.Cells, make([]string, max(0, len(t.Columns)-len(row.Cells)))...)[:len(t.Columns)]
		hasContent := slices.ContainsFunc(row.Cells, func(cell string) bool { return strings.Trim(cell, "-:`") != "" }) // a rule or a fence is empty too
		if hasContent && !t.isHeader(row) {
			t.Rows = append(t.Rows, row)
		}
	}
	t.body = ""
	return nil
}

func (t *Table) isHeader(row Row) bool {
	return slices.EqualFunc(row.Cells, t.Columns, strings.EqualFold)
}

func (t *Table) split(isLenient bool) (rows []Row, _ error) {
	reader := newCSV(t.body, t.Separator)
	for reader.LazyQuotes = isLenient; ; {
		cells, err := reader.Read()
		if syntax, isSyntax := errors.AsType[*csv.ParseError](err); isSyntax {
			return nil, fmt.Errorf("%s:%d: %w", t.Name, t.headerLine+syntax.StartLine, syntax.Err)
		} else if errors.Is(err, io.EOF) {
			return rows, nil
		} else if err != nil {
			return nil, err
		}
		line, _ := reader.FieldPos(0)
		rows = append(rows, Row{Line: t.headerLine + line, Cells: cells})
	}
}

func (t *Table) splitUnquoted() (rows []Row) {
	for i, line := range strings.Split(t.body, "\n") {
		if line != "" {
			rows = append(rows, Row{Line: t.headerLine + 1 + i, Cells: strings.Split(line, string(t.Separator))})
		}
	}
	return rows
}
