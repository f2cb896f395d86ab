package html

import (
	"math"
	"unicode/utf8"
)

// Bars are rows of bars on one scale, which begins at Origin.
type Bars struct {
	Title     string
	Keys      []Key
	Rows      []BarRow
	Origin    float64
	IsStacked bool
}

// BarRow has its bars below each other, or if they are stacked side by side and then its Text.
type BarRow struct {
	Label, Text string
	IsList      bool // its Label is several names, and is not cut short
	Bars        []Bar
}

// Bar may have a Margin to either side of its Value.
type Bar struct {
	Key
	Value, Margin float64
	Text          string
}

// End returns the value at the right end of the scale.
func (b *Bars) End() float64 {
	end := b.Origin
	for _, row := range b.Rows {
		sum := 0.0
		for _, bar := range row.Bars {
			if !b.IsStacked {
				sum = 0
			}
			sum += bar.Value
			end = max(end, sum+bar.Margin)
		}
	}
	return end
}

// Widths are the parts of a bar, as percent of the scale: the bar, its interval, and how much of that lies below its value.
type Widths struct{ Bar, Interval, Below float64 }

// Widths measures a bar on the scale up to end.
func (b *Bars) Widths(bar Bar, end float64) Widths {
	at := func(value float64) float64 {
		if end <= b.Origin {
			return 0
		}
		return math.Round(1e4 * max(value-b.Origin, 0) / (end - b.Origin))
	}
	from, middle, to := at(bar.Value-bar.Margin), at(bar.Value), at(bar.Value+bar.Margin)
	return Widths{middle / 100, (to - from) / 100, (middle - from) / 100}
}

// LongestText returns how many characters need room beyond the end of the scale.
func (b *Bars) LongestText() (longest int) {
	for _, row := range b.Rows {
		longest = max(longest, utf8.RuneCountInString(row.Text))
		for _, bar := range row.Bars {
			longest = max(longest, utf8.RuneCountInString(bar.Text))
		}
	}
	return longest
}
