package html

import (
	"math"
	"unicode/utf8"

	"github.com/pathtune/pathtune/internal/report/document"
)

// bars adds the measures that the template needs to draw bars without a script.
type bars struct{ document.Bars }

// widths are the parts of a bar, as percent of the scale.
type widths struct {
	Bar      float64
	Interval float64 // from one end of the margin to the other
	Below    float64 // the part of the interval that lies below the bar's value
}

// Widths measures a bar on the scale up to end.
func (b *bars) Widths(bar document.Bar, end float64) widths {
	// Positions are whole hundredths of a percent, so that their differences have no long tail of digits.
	position := func(value float64) float64 {
		if end <= b.Origin {
			return 0
		}
		return math.Round(100 * 100 * max(value-b.Origin, 0) / (end - b.Origin))
	}
	low := position(bar.Value - bar.Margin)
	middle := position(bar.Value)
	high := position(bar.Value + bar.Margin)
	return widths{Bar: middle / 100, Interval: (high - low) / 100, Below: (middle - low) / 100}
}

// LongestText returns how many characters need room beyond the end of the scale.
func (b *bars) LongestText() int {
	longest := 0
	for _, row := range b.Rows {
		longest = max(longest, utf8.RuneCountInString(row.Text))
		for _, bar := range row.Bars {
			longest = max(longest, utf8.RuneCountInString(bar.Text))
		}
	}
	return longest
}
