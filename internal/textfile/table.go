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
	maxTableBytes  = 256 << 20
	maxHeaderLines = 100 // how far down the header may stand
)

// Table is the rows below a header.
type Table struct {
	Name    string
	Columns []string // in lower case, with words joined by underscores
	Rows    []Row
}

// Row is one line of a table, with a cell for every column.
type Row struct {
	Line  int
	Cells []string
}

// Cell returns a row's text in the named column, or nothing if the table lacks it.
func (t *Table) Cell(row Row, column string) string {
	if i := slices.Index(t.Columns, column); i >= 0 {
		return row.Cells[i]
	}
	return ""
}

// ReadTable reads a table whose header is the first line with all the required columns, which also shows the separator:
// a comma, semicolon, tab or bar, or spaces. Lines above the header, empty rows and lines that start with # are skipped.
func ReadTable(name string, r io.Reader, required ...string) (*Table, error) {
	data, err := io.ReadAll(io.LimitReader(Decode(r), maxTableBytes+1))
	if err != nil {
		return nil, err
	}
	if len(data) > maxTableBytes {
		return nil, fmt.Errorf("%s: the table is larger than the limit of 256 MiB", name)
	}
	text := WithLF(data)
	for skipped := 0; text != "" && skipped < maxHeaderLines; skipped++ {
		line, rest, _ := strings.Cut(text, "\n")
		for _, separator := range ",;\t| " {
			cells, err := newCSV(line, separator).Read()
			table := &Table{Name: name, Columns: columnNames(cells)}
			if err == nil && !slices.ContainsFunc(required, func(c string) bool { return !slices.Contains(table.Columns, c) }) {
				return table, table.readRows(newCSV(rest, separator), skipped+1)
			}
		}
		text = rest
	}
	return nil, fmt.Errorf("%s:1: no header line with the columns %s", name, strings.Join(required, " and "))
}

func newCSV(text string, separator rune) *csv.Reader {
	reader := csv.NewReader(strings.NewReader(text))
	reader.Comma, reader.Comment, reader.FieldsPerRecord = separator, '#', -1
	reader.TrimLeadingSpace = separator != '\t' // which would swallow empty cells
	return reader
}

var wordGaps = regexp.MustCompile(`[\s\p{Zs}_-]+`)

func columnNames(cells []string) []string {
	names := make([]string, len(cells))
	for i, cell := range cells {
		names[i] = wordGaps.ReplaceAllString(strings.ToLower(strings.TrimSpace(cell)), "_")
	}
	return names
}

func (t *Table) readRows(reader *csv.Reader, headerLine int) error {
	for i, column := range t.Columns {
		if column != "" && slices.Contains(t.Columns[:i], column) {
			return fmt.Errorf("%s:%d: the column %s comes twice", t.Name, headerLine, column)
		}
	}
	for {
		cells, err := reader.Read()
		var syntax *csv.ParseError
		switch {
		case errors.Is(err, io.EOF):
			return nil
		case errors.As(err, &syntax):
			return fmt.Errorf("%s:%d: %w", t.Name, headerLine+syntax.StartLine, syntax.Err)
		case err != nil:
			return err
		}
		line, _ := reader.FieldPos(0)
		row := Row{Line: headerLine + line, Cells: make([]string, len(t.Columns))}
		for i, cell := range cells {
			if cell = strings.TrimSpace(cell); cell == "" {
				continue
			}
			if i >= len(t.Columns) {
				return fmt.Errorf("%s:%d: the row has more cells than the header; put a cell with %q in it between double quotes",
					t.Name, row.Line, reader.Comma)
			}
			row.Cells[i] = cell
		}
		if content := strings.Join(row.Cells, ""); strings.Trim(content, "-:") != "" { // a rule under the header is empty too
			t.Rows = append(t.Rows, row)
		}
	}
}
