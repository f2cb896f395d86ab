package html

import (
	"cmp"
	"fmt"
	"html/template"
	"iter"
	"slices"

	"github.com/pathtune/pathtune/internal/base/printable"
)

const (
	mostTimelineBytes = 2_200_000
	mostLanes         = 400 // that are drawn one by one
	bytesPerSpan      = 42  // at most, in JSON
)

// Span is some time on a lane. Type and Task are any numbers that the Play can name.
type Span struct {
	Lane, Type, Task int
	Start, Duration  float64
	IsCritical       bool
}

// Play is one course of a run.
type Play struct {
	Title    string
	Makespan float64
	Lanes    []string
	Spans    iter.Seq[Span]
	Type     func(k int) Key
	Task     func(task int) string
	// IsSummary is set for a few lanes that stay large, however many the other plays have.
	IsSummary bool
}

// Timeline shows plays on one scale: span by span where they are few, and else in bins.
type Timeline struct {
	Unit   string  `json:"unit"`
	Length float64 `json:"length"`
	// Gap is the word for the time between spans.
	Gap         string `json:"gap"`
	Keys        []Key  `json:"keys"`
	HasCritical bool   `json:"hasCritical"`
	// NamesTasks labels the spans by task, and not by type.
	NamesTasks bool    `json:"namesTasks"`
	Panels     []Panel `json:"panels"`
	// Types and Tasks are named by the spans.
	Types []Key    `json:"types"`
	Tasks []string `json:"tasks"`
	// Bins is how many the length is cut into, or 0 if there are spans. LanesPerRow is above 1 where rows are means.
	Bins        int `json:"bins"`
	LanesPerRow int `json:"lanesPerRow"`
}

// Panel is a play. Ends has when each row's last span ends. Like the times of spans, those are shares of the timeline's length.
type Panel struct {
	Title     string    `json:"title"`
	Makespan  float64   `json:"makespan"`
	IsSummary bool      `json:"isSummary"`
	Rows      []string  `json:"rows"`
	Ends      []float32 `json:"ends"`
	Spans     *spans    `json:"spans,omitempty"`
	// Bins has, for each row and bin, the share of each of the Keys and then of the critical path, in 255ths.
	Bins []byte `json:"bins,omitempty"`
}

type spans struct {
	Row      []int     `json:"row"`
	Start    []float32 `json:"start"`
	Duration []float32 `json:"duration"`
	Type     []int     `json:"type"`
	Task     []int     `json:"task"`
	Critical []int     `json:"critical"` // indices
}

// NewTimeline takes a key for each colour that the plays may have, and keeps those that they do.
func NewTimeline(unit, gap string, keys []Key, plays ...Play) *Timeline {
	t := &Timeline{Unit: unit, Gap: gap, LanesPerRow: 1, Keys: []Key{}, Types: []Key{}, Tasks: []string{}}
	var isUsed [Waiting]bool
	count, lanes := 0, 0
	for _, play := range plays {
		t.Length, lanes = max(t.Length, play.Makespan), max(lanes, len(play.Lanes))
		for span := range play.Spans {
			isUsed[play.Type(span.Type).Colour], count, t.HasCritical = true, count+1, t.HasCritical || span.IsCritical
		}
	}
	for _, key := range keys {
		if isUsed[key.Colour] {
			t.Keys = append(t.Keys, Key{label(key.Name), key.Colour})
		}
	}
	if room := mostTimelineBytes - count*bytesPerSpan; room < 0 || lanes > mostLanes || !t.addSpans(plays, room) {
		t.addBins(plays, lanes)
	}
	return t
}

func label(name string) string { return printable.Short(printable.Text(name)) }

// addSpans reports whether the names fit into so many bytes.
func (t *Timeline) addSpans(plays []Play, room int) bool {
	const quoting = 24
	typeIndex, taskIndex := map[Key]int{}, map[string]int{}
	var types []Key
	var tasks []string
	var panels []Panel
	// JSON in a page spells <, > and & with six bytes.
	spend := func(name string) { room -= len(template.JSEscapeString(name)) + quoting }
	for _, play := range plays {
		panel, list := newPanel(play, 1), &spans{[]int{}, []float32{}, []float32{}, []int{}, []int{}, []int{}}
		for _, span := range slices.SortedStableFunc(play.Spans, func(a, b Span) int { return cmp.Compare(a.Start, b.Start) }) {
			key, task := play.Type(span.Type), label(play.Task(span.Task))
			if _, isKnown := typeIndex[key]; !isKnown {
				typeIndex[key], types = len(types), append(types, Key{label(key.Name), key.Colour})
				spend(label(key.Name))
			}
			if _, isKnown := taskIndex[task]; !isKnown {
				taskIndex[task], tasks = len(tasks), append(tasks, task)
				spend(task)
			}
			if span.IsCritical {
				list.Critical = append(list.Critical, len(list.Row))
			}
			list.Row, list.Type, list.Task = append(list.Row, span.Lane), append(list.Type, typeIndex[key]), append(list.Task, taskIndex[task])
			list.Start, list.Duration = append(list.Start, float32(span.Start/t.Length)), append(list.Duration, float32(span.Duration/t.Length))
			panel.Ends[span.Lane] = max(panel.Ends[span.Lane], float32((span.Start+span.Duration)/t.Length))
		}
		panel.Spans = list
		panels = append(panels, panel)
	}
	if room >= 0 {
		t.Types, t.Tasks, t.Panels = append(t.Types, types...), append(t.Tasks, tasks...), panels
	}
	return room >= 0
}

func newPanel(play Play, lanesPerRow int) Panel {
	panel := Panel{Title: play.Title, Makespan: play.Makespan, IsSummary: play.IsSummary}
	for group := range slices.Chunk(play.Lanes, lanesPerRow) {
		name := label(group[0])
		if len(group) > 1 {
			name = fmt.Sprintf("%s – %s", name, label(group[len(group)-1]))
		}
		panel.Rows = append(panel.Rows, name)
	}
	panel.Ends = make([]float32, len(panel.Rows))
	return panel
}

// CriticalPaths returns a play with a lane for each of the given ones, which holds its critical spans.
func CriticalPaths(plays ...Play) Play {
	n := len(plays)
	summary := Play{
		Title: "What the critical path runs", IsSummary: true,
		Type: func(k int) Key { return plays[k%n].Type(k / n) },
		Task: func(task int) string { return plays[task%n].Task(task / n) },
		Spans: func(yield func(Span) bool) {
			for lane, play := range plays {
				for span := range play.Spans {
					if span.IsCritical && !yield(Span{Lane: lane, Type: span.Type*n + lane, Task: span.Task*n + lane, Start: span.Start, Duration: span.Duration}) {
						return
					}
				}
			}
		},
	}
	for _, play := range plays {
		summary.Lanes = append(summary.Lanes, play.Title)
	}
	return summary
}
