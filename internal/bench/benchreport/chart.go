package benchreport

import (
	"fmt"
	"html"
	"io"
	"slices"
	"strings"

	"github.com/pathtune/pathtune/internal/base/printable"
	"github.com/pathtune/pathtune/internal/bench"
	"github.com/pathtune/pathtune/internal/report"
	page "github.com/pathtune/pathtune/internal/report/html"
)

// barsOf has a table's shares or ratios with their 95% intervals, and the paper's figures beside them.
func barsOf(t bench.Table) *page.Bars {
	bars, label := &page.Bars{}, func(share float64) string { return fmt.Sprintf("%.1f%%", 100*share) }
	if t.IsRatio { // bars begin at 1, where nothing is gained, unless one ends below
		label = func(ratio float64) string { return fmt.Sprintf("%.3f", ratio) }
		if !slices.ContainsFunc(t.Cells, func(c bench.Cell) bool { return c.Mean < 1 }) {
			bars.Origin = 1
		}
	}
	var cells []bench.Cell
	for _, cell := range t.Cells {
		if cell.IsShare || t.IsRatio {
			cells = append(cells, cell)
		}
		if cell.Paper != nil {
			cells = append(cells, bench.Cell{Row: cell.Row, Column: "Paper", Mean: *cell.Paper})
		}
	}
	rows, columns := axes(bench.Table{Cells: cells})
	for i, column := range columns {
		bars.Keys = append(bars.Keys, page.Key{Name: column, Colour: page.Colour(i % page.NamedColours)})
	}
	for _, row := range rows {
		bars.Rows = append(bars.Rows, page.BarRow{Label: row})
	}
	for _, cell := range cells {
		row := &bars.Rows[slices.Index(rows, cell.Row)]
		row.Bars = append(row.Bars, page.Bar{Key: bars.Keys[slices.Index(columns, cell.Column)], Value: cell.Mean, Margin: cell.Margin, Text: label(cell.Mean)})
	}
	return bars
}

// illustrateTable adds a table's bars to a page.
func illustrateTable(d *report.Document, t bench.Table) {
	if bars := barsOf(t); bars.Rows != nil {
		d.Put(page.Block{Bars: bars})
	}
}

// These stay apart for colour-blind readers.
var chartColours = []string{"#56B4E9", "#E69F00", "#009E73", "#CC79A7"}

// Chart draws a table's bars as SVG.
func Chart(w io.Writer, t bench.Table) error {
	const left, plotWidth, top, barHeight, gap = 200, 480, 60, 13, 9
	bars := barsOf(t)
	end, rowHeight := max(bars.End(), bars.Origin+1e-9), len(bars.Keys)*barHeight+gap
	x := func(value float64) float64 { return left + plotWidth*max(value-bars.Origin, 0)/(end-bars.Origin) }
	var out strings.Builder
	text := func(x float64, y int, anchor, content string) {
		fmt.Fprintf(&out, "<text x=\"%.1f\" y=\"%d\" text-anchor=\"%s\">%s</text>\n", x, y, anchor, html.EscapeString(printable.Text(content)))
	}
	box := func(x float64, y int, width float64, column int) {
		fmt.Fprintf(&out, "<rect x=\"%.1f\" y=\"%d\" width=\"%.1f\" height=\"%d\" fill=\"%s\"/>\n", x, y, width, barHeight-1, chartColours[column%len(chartColours)])
	}
	fmt.Fprintf(&out, "<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"750\" height=\"%d\" font-family=\"sans-serif\" font-size=\"12\">\n", top+len(bars.Rows)*rowHeight)
	out.WriteString("<rect width=\"100%\" height=\"100%\" fill=\"white\"/>\n")
	if text(10, 20, "start", t.Title); bars.Origin > 0 {
		text(left-8, 44, "end", "Bars begin at 1")
	}
	for i, key := range bars.Keys {
		box(float64(left+135*i), 34, barHeight, i)
		text(float64(left+135*i+18), 44, "start", key.Name)
	}
	for i, row := range bars.Rows {
		text(left-8, top+i*rowHeight+(rowHeight-gap)/2+4, "end", row.Label)
		for _, bar := range row.Bars {
			column := slices.Index(bars.Keys, bar.Key)
			y := top + i*rowHeight + column*barHeight
			box(left, y, x(bar.Value)-left, column)
			fmt.Fprintf(&out, "<path d=\"M%.1f %dH%.1f\" stroke=\"black\"/>\n", x(bar.Value-bar.Margin), y+barHeight/2, x(bar.Value+bar.Margin))
			text(x(bar.Value+bar.Margin)+4, y+barHeight-3, "start", bar.Text)
		}
	}
	_, err := io.WriteString(w, out.String()+"</svg>\n")
	return err
}
