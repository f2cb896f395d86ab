package benchreport

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"

	"github.com/pathtune/pathtune/internal/bench"
	"github.com/pathtune/pathtune/internal/report/document"
	"github.com/pathtune/pathtune/internal/report/text"
)

// tableSuite is the result of a suite that gives tables of means. J is the type that its JSON is encoded from.
type tableSuite[J any] struct {
	introduction string
	tables       []bench.Table
	data         J
}

func (s tableSuite[J]) JSON() J { return s.data }

func (s tableSuite[J]) Document() *document.Document {
	doc := &document.Document{}
	doc.Say(s.introduction)
	for _, table := range s.tables {
		doc.Add(document.Heading(table.Title))
		addBars(doc, table)
		addGrid(doc, table)
		doc.Say(table.Note)
	}
	return doc
}

func (s tableSuite[J]) CSV() [][]string {
	rows := [][]string{{"table", "row", "column", "count", "mean", "margin", "paper"}}
	for _, table := range s.tables {
		for _, cell := range table.Cells {
			rows = append(rows, []string{
				table.Name,
				cell.Row,
				cell.Column,
				strconv.Itoa(cell.Count),
				text.CSVNumber(cell.Mean),
				text.CSVNumber(cell.Margin),
				text.CSVOptional(cell.Paper),
			})
		}
	}
	return rows
}

// addGrid lays out a table's cells by row and column. A row has at most one figure from the paper, which goes last.
func addGrid(doc *document.Document, table bench.Table) {
	rows, columns := axesOf(table.Cells)
	header := document.Columns{Text: []string{cmp.Or(table.RowsAre, "Scheduler")}, Numbers: columns}
	if slices.ContainsFunc(table.Cells, func(cell bench.Cell) bool { return cell.Paper != nil }) {
		header = document.Columns{Text: []string{"Graphs"}, Numbers: slices.Concat(columns, []string{"Paper"})}
	}

	doc.AddWholeTable(header, len(rows), func(i int) []string {
		numbers := make([]string, len(header.Numbers))
		for _, cell := range table.Cells {
			if cell.Row != rows[i] {
				continue
			}
			numbers[slices.Index(columns, cell.Column)] = cellText(cell, table.IsRatio)
			if cell.Paper != nil {
				numbers[len(numbers)-1] = fmt.Sprintf("%.2f%%", *cell.Paper*100)
			}
		}
		return append([]string{rows[i]}, numbers...)
	})
}

// axesOf returns the names of the rows and of the columns, each in the order in which it first occurs.
func axesOf(cells []bench.Cell) (rows, columns []string) {
	for _, cell := range cells {
		if !slices.Contains(rows, cell.Row) {
			rows = append(rows, cell.Row)
		}
		if !slices.Contains(columns, cell.Column) {
			columns = append(columns, cell.Column)
		}
	}
	return rows, columns
}

func cellText(cell bench.Cell, isRatio bool) string {
	switch {
	case isRatio:
		return fmt.Sprintf("%.3f ± %.3f", cell.Mean, cell.Margin)
	case cell.IsShare:
		return fmt.Sprintf("%.2f%% ± %.2f", 100*cell.Mean, 100*cell.Margin)
	}
	return fmt.Sprintf("%.2f ± %.2f", cell.Mean, cell.Margin)
}
