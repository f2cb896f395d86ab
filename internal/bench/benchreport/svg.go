package benchreport

import (
	"bufio"
	"fmt"
	"html"
	"io"
	"slices"

	"github.com/pathtune/pathtune/internal/base/printable"
	"github.com/pathtune/pathtune/internal/bench"
	"github.com/pathtune/pathtune/internal/report/document"
)

// The layout of a chart, in pixels. Text is placed by its baseline.
const (
	chartWidth = 750
	titleLeft  = 10
	titleLine  = 20

	legendTop      = 34
	legendLine     = 44
	legendSpacing  = 135
	legendTextLeft = 18 // from its swatch

	plotLeft  = 200
	plotTop   = 60
	plotWidth = 480
	barHeight = 13
	rowGap    = 9
	labelEnd  = plotLeft - 8
)

// chartColours are of Okabe and Ito's palette, and stay apart for colour-blind readers.
var chartColours = []string{"#56B4E9", "#E69F00", "#009E73", "#CC79A7"}

// Chart draws a table's bars as SVG.
func Chart(w io.Writer, table bench.Table) error {
	bars := barsOf(table)
	c := chart{
		out:       bufio.NewWriter(w),
		bars:      bars,
		end:       max(bars.End(), bars.Origin+1e-9), // so that the scale has a length
		rowHeight: len(bars.Keys)*barHeight + rowGap,
	}

	fmt.Fprintf(c.out, `<svg xmlns="http://www.w3.org/2000/svg" width="%d" height="%d" font-family="sans-serif" font-size="12">`+"\n",
		chartWidth, plotTop+len(bars.Rows)*c.rowHeight)
	c.out.WriteString(`<rect width="100%" height="100%" fill="white"/>` + "\n")
	c.text(titleLeft, titleLine, "start", table.Title)
	c.drawLegend()
	for i, row := range bars.Rows {
		c.drawRow(row, plotTop+i*c.rowHeight)
	}
	c.out.WriteString("</svg>\n")
	return c.out.Flush()
}

type chart struct {
	out       *bufio.Writer
	bars      document.Bars
	end       float64 // the value at the right end of the scale
	rowHeight int
}

func (c chart) xOf(value float64) float64 {
	return plotLeft + plotWidth*max(value-c.bars.Origin, 0)/(c.end-c.bars.Origin)
}

func (c chart) drawLegend() {
	if c.bars.Origin > 0 {
		c.text(labelEnd, legendLine, "end", "Bars begin at 1")
	}
	for column, key := range c.bars.Keys {
		left := float64(plotLeft + legendSpacing*column)
		c.box(left, legendTop, barHeight, column)
		c.text(left+legendTextLeft, legendLine, "start", key.Name)
	}
}

// drawRow keeps a place for each column, so that a missing bar leaves a gap.
func (c chart) drawRow(row document.BarRow, top int) {
	const textGap = 4
	const halfTextHeight = 4

	middle := top + (c.rowHeight-rowGap)/2
	c.text(labelEnd, middle+halfTextHeight, "end", row.Label)
	for _, bar := range row.Bars {
		column := slices.Index(c.bars.Keys, bar.Key)
		barTop := top + column*barHeight
		barMiddle := barTop + barHeight/2
		low := c.xOf(bar.Value - bar.Margin)
		high := c.xOf(bar.Value + bar.Margin)

		c.box(plotLeft, barTop, c.xOf(bar.Value)-plotLeft, column)
		fmt.Fprintf(c.out, `<path d="M%.1f %dH%.1f" stroke="black"/>`+"\n", low, barMiddle, high)
		c.text(high+textGap, barMiddle+halfTextHeight, "start", bar.Text)
	}
}

func (c chart) text(x float64, y int, anchor, content string) {
	fmt.Fprintf(c.out, `<text x="%.1f" y="%d" text-anchor="%s">%s</text>`+"\n", x, y, anchor, html.EscapeString(printable.Text(content)))
}

func (c chart) box(x float64, y int, width float64, column int) {
	colour := chartColours[column%len(chartColours)]
	fmt.Fprintf(c.out, `<rect x="%.1f" y="%d" width="%.1f" height="%d" fill="%s"/>`+"\n", x, y, width, barHeight-1, colour)
}
