package report

import (
	"slices"

	"github.com/pathtune/pathtune/internal/replay"
	"github.com/pathtune/pathtune/internal/report/document"
	"github.com/pathtune/pathtune/taskgraph"
)

// Beyond either of these the eye loses the critical path, so it gets lanes of its own. Both are judgements.
const (
	maxLanesToFollow = 16
	maxTasksToFollow = 5000
)

func (o overview) showTimeline(doc *document.Document, now *replay.Timetable) {
	if now.Makespan == 0 || len(now.Lanes) == 0 {
		return
	}

	colours := newPalette(o.data.Leaders, o.leaderName)
	panels := []document.Panel{o.panel("Now", colours, now)}
	if o.plan.Predicted < o.plan.Makespan {
		panels = append(panels, o.panel("With the plan", colours, o.data.TimetableWithPlan()))
	}
	if len(now.Lanes) > maxLanesToFollow || o.run.Graph.Len() > maxTasksToFollow {
		panels = append([]document.Panel{document.CriticalPaths(panels...)}, panels...)
	}

	timeline := document.Timeline{
		Unit:   o.run.Unit,
		Panels: panels,
		Keys:   colours.legend(o.noun(), o.communicationKey(), o.overheadKey()),
		Gap:    "Idle",
	}
	if o.run.Pinned {
		timeline.Gap = waitingKey.Name
		timeline.NoteOnSpans = "Between two calls that may wait, each function's time is drawn in one piece."
	}
	if !slices.Equal(now.Lanes, o.run.Graph.Processors()) {
		timeline.Note = "Each task is drawn on the first rows that are free when it starts, so a row is no particular core."
	}
	doc.Add(document.Heading("Timeline"))
	doc.Add(timeline)
}

func (o overview) panel(title string, colours palette, timetable *replay.Timetable) document.Panel {
	types := timetable.Types
	keys := make([]document.Key, types.Len())
	for k := range keys {
		keys[k] = colours.keyOf(o.briefName(types.Name(k)), types.Function(k).Kind)
	}

	spans := func(yield func(document.Span) bool) {
		for lane, piece := range timetable.All {
			isFirstLane := lane == int(timetable.Lane[piece.Task]) // the path is drawn under one lane only
			span := document.Span{
				Lane:       lane,
				Type:       piece.Type,
				Task:       int(piece.Task),
				Start:      piece.Start,
				Duration:   piece.Duration,
				IsCritical: timetable.IsCritical[piece.Task] && isFirstLane,
			}
			if !yield(span) {
				return
			}
		}
	}
	return document.Panel{
		Title:    title,
		Makespan: timetable.Makespan,
		Lanes:    timetable.Lanes,
		Spans:    spans,
		Type:     func(k int) document.Key { return keys[k] },
		Task:     func(task int) string { return types.Graph().ID(taskgraph.Task(task)) },
	}
}

// overheadKey allows for a chosen phase, outside which all time is fixed and so is drawn as overhead.
func (o overview) overheadKey() document.Key {
	if o.plan.PhaseTime != nil {
		return document.Key{Name: "Outside the phase, or overhead", Colour: document.Overhead}
	}
	return overheadKey
}
