package document

// Bars are rows of horizontal bars on one scale.
type Bars struct {
	Title string
	Keys  []Key
	Rows  []BarRow
	// Origin is the value at which the scale begins.
	Origin float64
	// IsStacked sets the bars of a row end to end. Otherwise they lie below each other.
	IsStacked bool
}

// BarRow is the bars that share a label.
type BarRow struct {
	Label string
	// IsList is set if the Label is several names, and so must not be cut short.
	IsList bool
	Bars   []Bar
	// Text follows the bars, if they are stacked.
	Text string
}

// Bar may have a Margin of error to either side of its Value.
type Bar struct {
	Key
	Value  float64
	Margin float64
	Text   string
}

// End returns the value at the right end of the scale.
func (b Bars) End() float64 {
	end := b.Origin
	for _, row := range b.Rows {
		start := 0.0
		for _, bar := range row.Bars {
			end = max(end, start+bar.Value+bar.Margin)
			if b.IsStacked {
				start += bar.Value
			}
		}
	}
	return end
}
