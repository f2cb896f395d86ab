package benchreport

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"

	"github.com/pathtune/pathtune/internal/bench"
	"github.com/pathtune/pathtune/internal/report"
)

func axes(t bench.Table) (rows, columns []string) {
	for _, cell := range t.Cells {
		if !slices.Contains(rows, cell.Row) {
			rows = append(rows, cell.Row)
		}
		if !slices.Contains(columns, cell.Column) {
			columns = append(columns, cell.Column)
		}
	}
	return rows, columns
}

func showTables(d *report.Document, tables []bench.Table) {
	for _, t := range tables {
		rows, columns := axes(t)
		header := append([]string{cmp.Or(t.RowsAre, "Scheduler")}, columns...)
		if slices.ContainsFunc(t.Cells, func(c bench.Cell) bool { return c.Paper != nil }) {
			header = append(header, "Paper")
			header[0] = "Graphs"
		}
		d.Title(t.Title)
		illustrateTable(d, t)
		d.ShowAll(header, 1, len(rows), func(i int) []string {
			row := make([]string, len(header))
			row[0] = rows[i]
			for _, cell := range t.Cells {
				if cell.Row != rows[i] {
					continue
				}
				row[1+slices.Index(columns, cell.Column)] = cellText(cell, t.IsRatio)
				if cell.Paper != nil {
					row[len(row)-1] = fmt.Sprintf("%.2f%%", 100**cell.Paper)
				}
			}
			return row
		})
		if t.Note != "" {
			d.Say("%s", t.Note)
		}
	}
}

func cellText(cell bench.Cell, isRatio bool) string {
	if isRatio {
		return fmt.Sprintf("%.3f ± %.3f", cell.Mean, cell.Margin)
	}
	if cell.IsShare {
		return fmt.Sprintf("%.2f%% ± %.2f", 100*cell.Mean, 100*cell.Margin)
	}
	return fmt.Sprintf("%.2f ± %.2f", cell.Mean, cell.Margin)
}

func tablesCSV(tables []bench.Table) [][]string {
	rows := [][]string{{"table", "row", "column", "count", "mean", "margin", "paper"}}
	for _, t := range tables {
		for _, c := range t.Cells {
			rows = append(rows, []string{t.Name, c.Row, c.Column, strconv.Itoa(c.Count), report.CSVNumber(c.Mean), report.CSVNumber(c.Margin), report.CSVOptional(c.Paper)})
		}
	}
	return rows
}
