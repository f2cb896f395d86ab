package html

import (
	"cmp"
	"html/template"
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
	names := &nameTable{typeIndex: map[document.Key]int{}, taskIndex: map[string]int{}}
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
			columns.Task = append(columns.Task, names.indexOfTask(chart.Task(span.Task)))
			if span.IsCritical {
				columns.Critical = append(columns.Critical, i)
			}
			end := float32((span.Start + span.Duration) / length)
			packed.Ends[span.Lane] = max(packed.Ends[span.Lane], end)
		}
		panels = append(panels, packed)
	}
	return panels, names
}

// nameTable holds each name once, and knows how many bytes they take in the page.
type nameTable struct {
	types     []document.Key
	tasks     []string
	typeIndex map[document.Key]int
	taskIndex map[string]int
	bytes     int
}

func (n *nameTable) indexOfType(key document.Key) int {
	if _, isKnown := n.typeIndex[key]; !isKnown {
		n.typeIndex[key] = len(n.types)
		n.types = append(n.types, labelled(key))
		n.bytes += bytesInPage(label(key.Name))
	}
	return n.typeIndex[key]
}

func (n *nameTable) indexOfTask(name string) int {
	name = label(name)
	if _, isKnown := n.taskIndex[name]; !isKnown {
		n.taskIndex[name] = len(n.tasks)
		n.tasks = append(n.tasks, name)
		n.bytes += bytesInPage(name)
	}
	return n.taskIndex[name]
}

// bytesInPage counts a name as it is escaped: JSON in a page spells <, > and & with six bytes each.
func bytesInPage(name string) int {
	const quotesAndKeys = 24
	return len(template.JSEscapeString(name)) + quotesAndKeys
}
