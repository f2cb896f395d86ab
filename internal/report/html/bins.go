package html

import (
	"fmt"
	"math"

	"github.com/pathtune/pathtune/internal/base/units"
)

// addBins cuts the length as finely as the timeline's bytes allow.
func (t *Timeline) addBins(plays []Play, lanes int) {
	const mostRows, mostBins, base64Growth = 96, 8192, 4.0 / 3
	t.LanesPerRow = (lanes + mostRows - 1) / mostRows
	rows, channels := 0, len(t.Keys)+1
	for _, play := range plays {
		rows += len(newPanel(play, t.lanesPerRowOf(play)).Rows)
	}
	t.Bins = min(mostBins, int(mostTimelineBytes/base64Growth)/(rows*channels))
	var channelOf [Waiting]int
	for channel, key := range t.Keys {
		channelOf[key.Colour] = channel
	}
	for _, play := range plays {
		group := t.lanesPerRowOf(play)
		panel := newPanel(play, group)
		shares := make([]float64, len(panel.Rows)*t.Bins*channels)
		for span := range play.Spans {
			row, channel := span.Lane/group, channelOf[play.Type(span.Type).Colour]
			weight := 1 / float64(min(group, len(play.Lanes)-row*group))
			from, to := span.Start/t.Length*float64(t.Bins), (span.Start+span.Duration)/t.Length*float64(t.Bins)
			panel.Ends[row] = max(panel.Ends[row], float32(to/float64(t.Bins)))
			for bin := int(from); bin < t.Bins && float64(bin) < to; bin++ {
				cell, part := shares[(row*t.Bins+bin)*channels:], min(to, float64(bin+1))-max(from, float64(bin))
				if cell[channel] += weight * part; span.IsCritical {
					cell[channels-1] += part
				}
			}
		}
		panel.Bins = make([]byte, len(shares))
		for i, share := range shares {
			panel.Bins[i] = byte(math.Round(255 * min(share, 1)))
		}
		t.Panels = append(t.Panels, panel)
	}
}

func (t *Timeline) lanesPerRowOf(play Play) int {
	if play.IsSummary {
		return 1
	}
	return t.LanesPerRow
}

// LeftOut says what bins do not show, and is empty without them.
func (t *Timeline) LeftOut() string {
	if t.Bins == 0 {
		return ""
	}
	rows := ""
	if t.LanesPerRow > 1 {
		rows = fmt.Sprintf(", and a row is the mean of up to %d processors", t.LanesPerRow)
	}
	return fmt.Sprintf("Single tasks are left out, since there are too many to draw. Time is cut into %d slices of %s%s. Within a slice, the heights are shares of its time, "+
		"and the line is strongest under the row with most of the critical path. pathtune export --to perfetto keeps every task.", t.Bins, units.Time(t.Length/float64(t.Bins), t.Unit), rows)
}
