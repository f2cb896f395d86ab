package html

import (
	"fmt"
	"math"

	"github.com/pathtune/pathtune/internal/base/units"
	"github.com/pathtune/pathtune/internal/report/document"
)

const (
	// maxBinnedRows is a choice: so many rows fit on a screen.
	maxBinnedRows = 96
	// maxBins is a choice: it leaves some bins to zoom into, even on a wide screen.
	maxBins = 8192
	// base64Growth is how much longer bytes become in JSON.
	base64Growth = 4.0 / 3
)

// packBins cuts the length as finely as maxTimelineBytes allows. Lanes is the most that any of the charts has.
func (t *timeline) packBins(charts []document.Panel, lanes int) {
	t.LanesPerRow = (lanes + maxBinnedRows - 1) / maxBinnedRows
	rows := 0
	for _, chart := range charts {
		packed := emptyPanel(chart, t.lanesPerRowOf(chart))
		rows += len(packed.Rows)
		t.Panels = append(t.Panels, packed)
	}

	t.Bins = min(maxBins, int(maxTimelineBytes/base64Growth)/(rows*t.channels()))
	for i, chart := range charts {
		t.fillBins(&t.Panels[i], chart)
	}
}

// channels is how many values a bin has: one for each key, and the last for the critical path.
func (t *timeline) channels() int { return len(t.Keys) + 1 }

func (t *timeline) lanesPerRowOf(chart document.Panel) int {
	if chart.IsSummary {
		return 1
	}
	return t.LanesPerRow
}

// fillBins adds each span to the bins that it overlaps. A row is the mean of its lanes, so a span that fills a bin on one
// of four lanes counts a quarter. The critical path is on one lane at a time, and counts in full.
func (t *timeline) fillBins(packed *panel, chart document.Panel) {
	var channelOf [document.Waiting]int // by colour
	for channel, key := range t.Keys {
		channelOf[key.Colour] = channel
	}
	channels := t.channels()
	criticalChannel := channels - 1
	lanesPerRow := t.lanesPerRowOf(chart)

	shares := make([]float64, len(packed.Rows)*t.Bins*channels)
	for span := range chart.Spans {
		row := span.Lane / lanesPerRow
		lanesInRow := min(lanesPerRow, len(chart.Lanes)-row*lanesPerRow) // the last row may have fewer
		weight := 1 / float64(lanesInRow)
		channel := channelOf[chart.Type(span.Type).Colour]

		// From here on, time is counted in bins.
		start := span.Start / t.Length * float64(t.Bins)
		end := (span.Start + span.Duration) / t.Length * float64(t.Bins)
		packed.Ends[row] = max(packed.Ends[row], float32(end/float64(t.Bins)))
		for bin := int(start); bin < t.Bins && float64(bin) < end; bin++ {
			overlap := min(end, float64(bin+1)) - max(start, float64(bin))
			cell := shares[(row*t.Bins+bin)*channels:]
			cell[channel] += weight * overlap
			if span.IsCritical {
				cell[criticalChannel] += overlap
			}
		}
	}

	packed.Bins = make([]byte, len(shares))
	for i, share := range shares {
		packed.Bins[i] = byte(math.Round(math.MaxUint8 * min(share, 1)))
	}
}

// LeftOut says what bins do not show, and is empty without them. The template calls it.
func (t *timeline) LeftOut() string {
	if t.Bins == 0 {
		return ""
	}
	rows := ""
	if t.LanesPerRow > 1 {
		rows = fmt.Sprintf(", and a row is the mean of up to %d processors", t.LanesPerRow)
	}
	return fmt.Sprintf("Single tasks are left out, since there are too many to draw. Time is cut into %d slices of %s%s. "+
		"Within a slice, the heights are shares of its time, and the line is strongest under the row with most of the critical path. "+
		"pathtune export --to perfetto keeps every task.",
		t.Bins, units.Time(t.Length/float64(t.Bins), t.Unit), rows)
}
