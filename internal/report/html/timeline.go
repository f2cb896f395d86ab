package html

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/pathtune/pathtune/internal/base/printable"
	"github.com/pathtune/pathtune/internal/report/document"
)

const (
	// maxTimelineBytes, with the limit on the sliders' model, keeps a report under the 5 MB that docs/report.md promises.
	maxTimelineBytes = 2_100_000
	// maxTimelinesBytes is for several together, on a page without sliders.
	maxTimelinesBytes = 4_200_000
	// These are the most that a span and a wait take in JSON.
	maxBytesPerSpan = 42
	maxBytesPerWait = 60
	// maxSingleLanes is how many lanes are drawn one by one. It is a choice: more would make a chart many screens tall.
	maxSingleLanes = 400
)

// timeline is a document.Timeline as the page's script reads it.
type timeline struct {
	Unit string `json:"unit"`
	// Length is the longest makespan. All other times are shares of it, since a float32 then has digits enough.
	Length       float64        `json:"length"`
	Gap          string         `json:"gap"`
	Keys         []document.Key `json:"keys"`
	HasCritical  bool           `json:"hasCritical"`
	NamesTasks   bool           `json:"namesTasks"`
	WaitsInCalls bool           `json:"waitsInCalls"`
	Panels       []panel        `json:"panels"`
	// Types and Names are what spans and waits refer to by index.
	Types []document.Key `json:"types"`
	Names []string       `json:"names"`
	// Bins is how many slices the length is cut into, or 0 if there are spans.
	Bins int `json:"bins"`
	// LanesPerRow is above 1 where a row of bins is the mean of several lanes.
	LanesPerRow int    `json:"lanesPerRow"`
	Note        string `json:"-"`
}

// timelines is a document.Timelines whose parts are packed.
type timelines struct {
	document.Timelines
	Packed []*timeline
}

func packTimelines(source document.Timelines) *timelines {
	all := &timelines{Timelines: source}
	for _, each := range source.All {
		all.Packed = append(all.Packed, packTimeline(each, min(maxTimelineBytes, maxTimelinesBytes/len(source.All))))
	}
	return all
}

// panel has either Spans and Waits, or Bins and their Reasons.
type panel struct {
	Title     string   `json:"title"`
	Makespan  float64  `json:"makespan"`
	IsSummary bool     `json:"isSummary"`
	Rows      []string `json:"rows"`
	// Ends has when each row's last span ends.
	Ends  []float32    `json:"ends"`
	Spans *spanColumns `json:"spans,omitempty"`
	Waits *waitColumns `json:"waits,omitempty"`
	// Bins has, for each row and bin, the share of each of the Keys and then of the critical path, in 255ths.
	Bins []byte `json:"bins,omitempty"`
	// Leading has bytesPerLeading for each row and bin, which say what most of its waiting is for.
	Leading []byte      `json:"leading,omitempty"`
	Reasons []binReason `json:"reasons,omitempty"`
}

// packTimeline keeps every span if they all fit into so many bytes, and else sums them up in bins.
func packTimeline(source document.Timeline, room int) *timeline {
	t := &timeline{
		Unit:         source.Unit,
		Gap:          source.Gap,
		NamesTasks:   source.NamesTasks,
		WaitsInCalls: source.WaitsInCalls,
		LanesPerRow:  1,
		Note:         source.Note,
		Keys:         []document.Key{},
		Types:        []document.Key{},
		Names:        []string{},
	}

	var isUsed [document.Waiting]bool // by colour
	roomForNames := room
	lanes := 0
	for _, chart := range source.Panels {
		t.Length = max(t.Length, chart.Makespan)
		lanes = max(lanes, len(chart.Lanes))
		for span := range chart.Spans {
			roomForNames -= maxBytesPerSpan
			isUsed[chart.Type(span.Type).Colour] = true
			t.HasCritical = t.HasCritical || span.IsCritical
		}
		for range waitsOf(chart) {
			roomForNames -= maxBytesPerWait
		}
	}
	for _, key := range source.Keys {
		if isUsed[key.Colour] {
			t.Keys = append(t.Keys, labelled(key))
		}
	}

	if roomForNames >= 0 && lanes <= maxSingleLanes {
		panels, names := packSpans(source.Panels, t.Length)
		if names.bytes <= roomForNames {
			t.Panels = panels
			t.Types = append(t.Types, names.types...)
			t.Names = append(t.Names, names.names...)
			t.Note = cmp.Or(source.NoteOnSpans, t.Note)
			return t
		}
	}
	t.packBins(source.Panels, lanes, room)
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
