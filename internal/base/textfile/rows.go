package textfile

import (
	"encoding/csv"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"
)

// These bound the memory that a table takes.
const (
	maxColumns = 1000
	maxRows    = 10_000_000
	maxCells   = 100_000_000
)

// ReadRows reads what is below the header. Empty rows, repeats of the header and comments are skipped.
func (t *Table) ReadRows() error { return t.ReadMendedRows(nil) }

// ReadMendedRows is ReadRows for a writer that quotes nothing. Mend gets the lines as they were split, and returns the rows.
func (t *Table) ReadMendedRows(mend func([]Row) []Row) error {
	if err := t.checkShape(); err != nil {
		return err
	}
	if strings.Contains(t.body, "#") {
		t.body = comment.ReplaceAllString(t.body, "")
	}

	rows, err := t.split(mend)
	if err != nil {
		return err
	}
	for _, row := range rows {
		if err := t.addRow(row); err != nil {
			return err
		}
	}
	t.body = ""
	return nil
}

func (t *Table) checkShape() error {
	rows := strings.Count(t.body, "\n")
	separators := strings.Count(t.body, string(t.Separator))
	hasTooManyCells := rows*len(t.Columns) > maxCells || separators > 2*maxCells
	if len(t.Columns) > maxColumns || rows > maxRows || hasTooManyCells {
		return fmt.Errorf("%s: the table is over the limit of 1,000 columns, 10 million rows or 100 million cells", t.Name)
	}

	for i, column := range t.Columns {
		if column != "" && slices.Contains(t.Columns[:i], column) {
			return fmt.Errorf("%s:%d: the column %s comes twice", t.Name, t.headerLine, column)
		}
	}
	return nil
}

// split tries strict CSV first, and falls back on a reading in which quotes mean less.
func (t *Table) split(mend func([]Row) []Row) ([]Row, error) {
	rows, err := t.splitCSV(newCSV(t.body, t.Separator))
	if mend != nil {
		if err != nil {
			rows = t.splitUnquoted()
		}
		return mend(rows), nil
	}

	if errors.Is(err, csv.ErrBareQuote) { // A quote within a cell is only text.
		lenient := newCSV(t.body, t.Separator)
		lenient.LazyQuotes = true
		return t.splitCSV(lenient)
	}
	return rows, err
}

func (t *Table) splitCSV(reader *csv.Reader) ([]Row, error) {
	var rows []Row
	for {
		cells, err := reader.Read()
		if syntax, ok := errors.AsType[*csv.ParseError](err); ok {
			return nil, fmt.Errorf("%s:%d: %w", t.Name, t.headerLine+syntax.StartLine, syntax.Err)
		}
		if errors.Is(err, io.EOF) {
			return rows, nil
		}
		if err != nil {
			return nil, err
		}

		line, _ := reader.FieldPos(0)
		rows = append(rows, Row{Line: t.headerLine + line, Cells: cells})
	}
}

func (t *Table) splitUnquoted() []Row {
	var rows []Row
	for i, line := range strings.Split(t.body, "\n") {
		if line != "" {
			rows = append(rows, Row{Line: t.headerLine + 1 + i, Cells: strings.Split(line, string(t.Separator))})
		}
	}
	return rows
}

// addRow gives a row exactly one cell for each column, and keeps it if it holds data.
func (t *Table) addRow(row Row) error {
	for i, cell := range row.Cells {
		row.Cells[i] = strings.TrimSpace(cell)
		if i >= len(t.Columns) && row.Cells[i] != "" {
			return t.Errorf(row, "the row has more cells than the header; put a cell with %q in it between double quotes", t.Separator)
		}
	}
	missing := max(0, len(t.Columns)-len(row.Cells))
	row.Cells = append(row.Cells, make([]string, missing)...)
	row.Cells = row.Cells[:len(t.Columns)]

	repeatsHeader := slices.EqualFunc(row.Cells, t.Columns, strings.EqualFold)
	if slices.ContainsFunc(row.Cells, hasContent) && !repeatsHeader {
		t.Rows = append(t.Rows, row)
	}
	return nil
}

// hasContent takes Markdown's rules and fences for empty.
func hasContent(cell string) bool { return strings.Trim(cell, "-:`") != "" }
