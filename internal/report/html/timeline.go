package html

import (
	"fmt"
	"slices"

	"github.com/pathtune/pathtune/internal/base/printable"
	"github.com/pathtune/pathtune/internal/report/document"
)

const (
	// maxTimelineBytes, with the limit on the sliders' model, keeps a report under the 5 MB that docs/report.md promises.
	maxTimelineBytes = 2_200_000
	// maxBytesPerSpan is the most that a span takes in JSON.
	maxBytesPerSpan = 42
	// maxSingleLanes is how many lanes are drawn one by one. It is a choice: more would make a chart many screens tall.
	maxSingleLanes = 400
)

// timeline is a document.Timeline as the page's script reads it.
type timeline struct {
	Unit string `json:"unit"`
	// Length is the longest makespan. All other times are shares of it, since a float32 then has digits enough.
	Length      float64        `json:"length"`
	Gap         string         `json:"gap"`
	Keys        []document.Key `json:"keys"`
	HasCritical bool           `json:"hasCritical"`
	NamesTasks  bool           `json:"namesTasks"`
	Panels      []panel        `json:"panels"`
	// Types and Tasks are what the spans refer to by index.
	Types []document.Key `json:"types"`
	Tasks []string       `json:"tasks"`
	// Bins is how many slices the length is cut into, or 0 if there are spans.
	Bins int `json:"bins"`
	// LanesPerRow is above 1 where a row of bins is the mean of several lanes.
	LanesPerRow int `json:"lanesPerRow"`
}

// panel has either Spans or Bins.
type panel struct {
	Title     string   `json:"title"`
	Makespan  float64  `json:"makespan"`
	IsSummary bool     `json:"isSummary"`
	Rows      []string `json:"rows"`
	// Ends has when each row's last span ends.
	Ends  []float32    `json:"ends"`
	Spans *spanColumns `json:"spans,omitempty"`
	// Bins has, for each row and bin, the share of each of the Keys and then of the critical path, in 255ths.
	Bins []byte `json:"bins,omitempty"`
}

// packTimeline keeps every span if they all fit into maxTimelineBytes, and else sums them up in bins.
func packTimeline(source document.Timeline) *timeline {
	t := &timeline{
		Unit:        source.Unit,
		Gap:         source.Gap,
		NamesTasks:  source.NamesTasks,
		LanesPerRow: 1,
		Keys:        []document.Key{},
		Types:       []document.Key{},
		Tasks:       []string{},
	}

	var isUsed [document.Waiting]bool // by colour
	spans, lanes := 0, 0
	for _, chart := range source.Panels {
		t.Length = max(t.Length, chart.Makespan)
		lanes = max(lanes, len(chart.Lanes))
		for span := range chart.Spans {
			spans++
			isUsed[chart.Type(span.Type).Colour] = true
			t.HasCritical = t.HasCritical || span.IsCritical
		}
	}
	for _, key := range source.Keys {
		if isUsed[key.Colour] {
			t.Keys = append(t.Keys, labelled(key))
		}
	}

	roomForNames := maxTimelineBytes - spans*maxBytesPerSpan
	if roomForNames >= 0 && lanes <= maxSingleLanes {
		panels, names := packSpans(source.Panels, t.Length)
		if names.bytes <= roomForNames {
			t.Panels = panels
			t.Types = append(t.Types, names.types...)
			t.Tasks = append(t.Tasks, names.tasks...)
			return t
		}
	}
	t.packBins(source.Panels, lanes)
	return t
}

// emptyPanel names the rows. One that stands for several lanes is named after the first and the last.
func emptyPanel(chart document.Panel, lanesPerRow int) panel {
	empty := panel{Title: chart.Title, Makespan: chart.Makespan, IsSummary: chart.IsSummary}
	for lanes := range slices.Chunk(chart.Lanes, lanesPerRow) {
		name := label(lanes[0])
		if len(lanes) > 1 {
			name = fmt.Sprintf("%s – %s", name, label(lanes[len(lanes)-1]))
		}
		empty.Rows = append(empty.Rows, name)
	}
	empty.Ends = make([]float32, len(empty.Rows))
	return empty
}

// label prepares a name that the script draws, and that the template therefore never sees.
func label(name string) string { return printable.Short(printable.Text(name)) }

func labelled(key document.Key) document.Key {
	key.Name = label(key.Name)
	return key
}
