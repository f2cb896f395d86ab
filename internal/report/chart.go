package report

import (
	"fmt"
	"html"
	"io"
	"slices"
	"strings"

	"github.com/pathtune/pathtune/internal/bench"
)

// These stay apart for colour-blind readers.
var chartColours = []string{"#56B4E9", "#E69F00", "#009E73", "#CC79A7"}

// Chart draws the shares or ratios of a table as SVG bars with their 95% intervals, and the paper's figures beside them.
func Chart(w io.Writer, t bench.Table) error {
	const left, plotWidth, top, barHeight, gap = 200, 480, 60, 13, 9
	var cells []bench.Cell
	origin, label := 0.0, func(share float64) string { return fmt.Sprintf("%.1f%%", 100*share) }
	if t.IsRatio { // bars begin at 1, where nothing is gained, unless one ends below
		label = func(ratio float64) string { return fmt.Sprintf("%.3f", ratio) }
		if !slices.ContainsFunc(t.Cells, func(c bench.Cell) bool { return c.Mean < 1 }) {
			origin = 1
		}
	}
	largest := origin + 1e-9
	for _, cell := range t.Cells {
		if cell.IsShare || t.IsRatio {
			cells = append(cells, cell)
		}
		if cell.Paper != nil {
			cells = append(cells, bench.Cell{Row: cell.Row, Column: "Paper", Mean: *cell.Paper, IsShare: true})
		}
	}
	for _, cell := range cells {
		largest = max(largest, cell.Mean+cell.Margin)
	}
	rows, columns := axes(bench.Table{Cells: cells})
	x := func(share float64) float64 { return left + plotWidth*max(share-origin, 0)/(largest-origin) }
	rowHeight := len(columns)*barHeight + gap
	var out strings.Builder
	text := func(x float64, y int, anchor, content string) {
		fmt.Fprintf(&out, "<text x=\"%.1f\" y=\"%d\" text-anchor=\"%s\">%s</text>\n", x, y, anchor, html.EscapeString(content))
	}
	box := func(x float64, y int, width float64, column int) {
		fmt.Fprintf(&out, "<rect x=\"%.1f\" y=\"%d\" width=\"%.1f\" height=\"%d\" fill=\"%s\"/>\n", x, y, width, barHeight-1, chartColours[column%len(chartColours)])
	}
	fmt.Fprintf(&out, "<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"750\" height=\"%d\" font-family=\"sans-serif\" font-size=\"12\">\n", top+len(rows)*rowHeight)
	out.WriteString("<rect width=\"100%\" height=\"100%\" fill=\"white\"/>\n")
	if text(10, 20, "start", t.Title); origin > 0 {
		text(left-8, 44, "end", "Bars begin at 1")
	}
	for i, column := range columns {
		box(float64(left+135*i), 34, barHeight, i)
		text(float64(left+135*i+18), 44, "start", column)
	}
	for i, row := range rows {
		text(left-8, top+i*rowHeight+(rowHeight-gap)/2+4, "end", row)
	}
	for _, cell := range cells {
		column := slices.Index(columns, cell.Column)
		y := top + slices.Index(rows, cell.Row)*rowHeight + column*barHeight
		box(left, y, x(cell.Mean)-left, column)
		fmt.Fprintf(&out, "<path d=\"M%.1f %dH%.1f\" stroke=\"black\"/>\n", x(cell.Mean-cell.Margin), y+barHeight/2, x(cell.Mean+cell.Margin))
		text(x(cell.Mean+cell.Margin)+4, y+barHeight-3, "start", label(cell.Mean))
	}
	_, err := io.WriteString(w, out.String()+"</svg>\n")
	return err
}
