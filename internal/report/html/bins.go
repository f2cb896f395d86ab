package html

import (
	"fmt"
	"iter"
	"math"

	"github.com/pathtune/pathtune/internal/base/units"
	"github.com/pathtune/pathtune/internal/report/document"
)

const (
	// maxBinnedRows is a choice: so many rows fit on a screen.
	maxBinnedRows = 96
	// maxBins is a choice: it leaves some bins to zoom into, even on a wide screen.
	maxBins = 8192
	// fewestBins is a choice: with fewer, it is better to merge more lanes into a row.
	fewestBins = 200
	// shareForReasons is the part of the bytes that is kept for the words on waits. That is enough for some thousands.
	shareForReasons = 0.2
	// base64Growth is how much longer bytes become in JSON.
	base64Growth = 4.0 / 3
)

// packBins cuts the length as finely as so many bytes allow. Lanes is the most that any of the charts has.
func (t *timeline) packBins(charts []document.Panel, lanes, room int) {
	roomForReasons := int(shareForReasons * float64(room))
	cells := int(float64(room-roomForReasons)/base64Growth) / (t.channels() + bytesPerLeading)
	mostRows := max(1, min(maxBinnedRows, cells/len(charts)/fewestBins))
	t.LanesPerRow = (lanes + mostRows - 1) / mostRows

	rows := 0
	for _, chart := range charts {
		packed := emptyPanel(chart, t.lanesPerRowOf(chart))
		rows += len(packed.Rows)
		t.Panels = append(t.Panels, packed)
	}

	t.Bins = max(1, min(maxBins, cells/rows))
	names := newNameTable()
	for i, chart := range charts {
		t.fillBins(&t.Panels[i], chart)
		t.fillReasons(&t.Panels[i], chart, names, roomForReasons/len(charts))
	}
	t.Names = append(t.Names, names.names...)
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
		weight := t.weightOfLane(chart, row)
		channel := channelOf[chart.Type(span.Type).Colour]
		packed.Ends[row] = max(packed.Ends[row], float32((span.Start+span.Duration)/t.Length))
		for bin, overlap := range t.binsOver(span.Start, span.Duration) {
			cell := shares[(row*t.Bins+bin)*channels:]
			cell[channel] += weight * overlap
			if span.IsCritical {
				cell[criticalChannel] += overlap
			}
		}
	}

	packed.Bins = make([]byte, len(shares))
	for i, share := range shares {
		packed.Bins[i] = inBytes(share)
	}
}

func inBytes(share float64) byte { return byte(math.Round(math.MaxUint8 * min(share, 1))) }

// weightOfLane allows for the last row, which may have fewer lanes.
func (t *timeline) weightOfLane(chart document.Panel, row int) float64 {
	lanesPerRow := t.lanesPerRowOf(chart)
	return 1 / float64(min(lanesPerRow, len(chart.Lanes)-row*lanesPerRow))
}

// binsOver yields the bins that a stretch of time overlaps, each with the share of it that is covered.
func (t *timeline) binsOver(start, duration float64) iter.Seq2[int, float64] {
	return func(yield func(int, float64) bool) {
		first := start / t.Length * float64(t.Bins)
		end := (start + duration) / t.Length * float64(t.Bins)
		for bin := int(first); bin < t.Bins && float64(bin) < end; bin++ {
			if !yield(bin, min(end, float64(bin+1))-max(first, float64(bin))) {
				return
			}
		}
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
		"Within a slice, the heights are shares of its time, and the line is strongest under the row with most of the critical path.",
		t.Bins, units.Time(t.Length/float64(t.Bins), t.Unit), rows)
}
