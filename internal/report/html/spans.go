package html

import (
	"cmp"
	"slices"

	"github.com/pathtune/pathtune/internal/report/document"
)

// spanColumns holds spans in order of their start. A list for each field spares JSON from repeating the keys.
type spanColumns struct {
	Row      []int     `json:"row"`
	Start    []float32 `json:"start"`
	Duration []float32 `json:"duration"`
	Type     []int     `json:"type"`
	Task     []int     `json:"task"`
	// Critical has the indices of the critical spans.
	Critical []int `json:"critical"`
}

// packSpans returns the panels with every span, and the names that those refer to.
func packSpans(charts []document.Panel, length float64) ([]panel, *nameTable) {
	names := newNameTable()
	byStart := func(a, b document.Span) int { return cmp.Compare(a.Start, b.Start) }

	var panels []panel
	for _, chart := range charts {
		// The script needs lists, and not null, even where they are empty.
		columns := &spanColumns{Row: []int{}, Start: []float32{}, Duration: []float32{}, Type: []int{}, Task: []int{}, Critical: []int{}}
		packed := emptyPanel(chart, 1)
		packed.Spans = columns

		for i, span := range slices.SortedStableFunc(chart.Spans, byStart) {
			columns.Row = append(columns.Row, span.Lane)
			columns.Start = append(columns.Start, float32(span.Start/length))
			columns.Duration = append(columns.Duration, float32(span.Duration/length))
			columns.Type = append(columns.Type, names.indexOfType(chart.Type(span.Type)))
			columns.Task = append(columns.Task, names.indexOf(chart.Task(span.Task)))
			if span.IsCritical {
				columns.Critical = append(columns.Critical, i)
			}
			end := float32((span.Start + span.Duration) / length)
			packed.Ends[span.Lane] = max(packed.Ends[span.Lane], end)
		}
		packed.Waits = packWaits(chart, length, names)
		panels = append(panels, packed)
	}
	return panels, names
}
