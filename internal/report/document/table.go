package document

import (
	"slices"
	"strings"

	"github.com/pathtune/pathtune/internal/base/units"
)

// MaxRows is how many rows AddTable shows: about a screenful.
const MaxRows = 30

// Table has text in its first columns, which are set flush left, and numbers in the rest.
type Table struct {
	Header      []string
	TextColumns int
	Rows        [][]string
	// Outline has an entry for each row of a table that is a tree, and is nil for any other.
	Outline []OutlineEntry
	// IsProse is set if the columns of text have phrases, which are not cut short as names are.
	IsProse bool
}

// OutlineEntry is what stands around a row's first cell. It is apart from the cell, so that no name is cut for its sake.
type OutlineEntry struct {
	Depth int
	Note  string
}

// Indent returns what goes before a row's first cell. It has dots, since Markdown and pages would drop spaces alone.
func (t Table) Indent(row int) string {
	if t.Outline == nil {
		return ""
	}
	return strings.Repeat("· ", t.Outline[row].Depth)
}

// Note returns what follows a row's first cell.
func (t Table) Note(row int) string {
	if t.Outline == nil || t.Outline[row].Note == "" {
		return ""
	}
	return " — " + t.Outline[row].Note
}

// Columns are the headings of a table. Those of Text come first.
type Columns struct{ Text, Numbers []string }

// AddTable adds the first MaxRows of count rows, and a word on the rest. It asks only for the rows that it shows.
func (d *Document) AddTable(columns Columns, count int, row func(i int) []string) {
	d.AddWholeTable(columns, min(count, MaxRows), row)
	if count > MaxRows {
		d.Sayf("%s left out%s.", units.Count(count-MaxRows, "more row"), d.Flagged("; --format json has them all", ""))
	}
}

// AddWholeTable adds all of count rows.
func (d *Document) AddWholeTable(columns Columns, count int, row func(i int) []string) {
	var rows [][]string
	for i := range count {
		rows = append(rows, row(i))
	}
	d.Add(NewTable(columns, rows))
}

// NewTable may change the rows.
func NewTable(columns Columns, rows [][]string) Table {
	table := Table{Header: slices.Concat(columns.Text, columns.Numbers), TextColumns: len(columns.Text), Rows: rows}
	table.dropEmptyText()
	return table
}

// dropEmptyText removes the columns of text that no row fills, such as Source for a graph without source files.
// The first column names the rows, and always stays.
func (t *Table) dropEmptyText() {
	for column := t.TextColumns - 1; column > 0; column-- {
		if slices.ContainsFunc(t.Rows, func(row []string) bool { return row[column] != "" }) {
			continue
		}
		t.TextColumns--
		t.Header = slices.Delete(t.Header, column, column+1)
		for i, row := range t.Rows {
			t.Rows[i] = slices.Delete(row, column, column+1)
		}
	}
}
