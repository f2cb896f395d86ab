package benchreport

import (
	"fmt"
	"slices"

	"github.com/pathtune/pathtune/internal/bench"
	"github.com/pathtune/pathtune/internal/report/document"
)

// addBars illustrates a table on a page, if it has anything to draw.
func addBars(doc *document.Document, table bench.Table) {
	if bars := barsOf(table); bars.Rows != nil {
		doc.Add(bars)
	}
}

// barsOf has a table's shares or ratios with their 95% intervals, and the paper's figures beside them.
func barsOf(table bench.Table) document.Bars {
	var bars document.Bars
	isBelowOne := func(cell bench.Cell) bool { return cell.Mean < 1 }
	if table.IsRatio && !slices.ContainsFunc(table.Cells, isBelowOne) {
		bars.Origin = 1 // from 0, ratios near 1 would all look alike
	}

	cells := drawnCells(table)
	rows, columns := axesOf(cells)
	for i, column := range columns {
		bars.Keys = append(bars.Keys, document.Key{Name: column, Colour: document.Colour(i % document.NamedColours)})
	}
	for _, row := range rows {
		bars.Rows = append(bars.Rows, document.BarRow{Label: row})
	}
	for _, cell := range cells {
		row := &bars.Rows[slices.Index(rows, cell.Row)]
		row.Bars = append(row.Bars, document.Bar{
			Key:    bars.Keys[slices.Index(columns, cell.Column)],
			Value:  cell.Mean,
			Margin: cell.Margin,
			Text:   barText(cell.Mean, table.IsRatio),
		})
	}
	return bars
}

// drawnCells leaves out plain numbers, which share no scale with the rest, and makes each figure of the paper a cell.
func drawnCells(table bench.Table) []bench.Cell {
	var cells []bench.Cell
	for _, cell := range table.Cells {
		if cell.IsShare || table.IsRatio {
			cells = append(cells, cell)
		}
		if cell.Paper != nil {
			cells = append(cells, bench.Cell{Row: cell.Row, Column: "Paper", Mean: *cell.Paper})
		}
	}
	return cells
}

func barText(mean float64, isRatio bool) string {
	if isRatio {
		return fmt.Sprintf("%.3f", mean)
	}
	return fmt.Sprintf("%.1f%%", 100*mean)
}
