package report

import (
	"slices"

	"github.com/pathtune/pathtune/internal/replay"
	page "github.com/pathtune/pathtune/internal/report/html"
	"github.com/pathtune/pathtune/taskgraph"
)

func (r surveyPage) play(title string, p palette, t *replay.Timetable) page.Play {
	keys := make([]page.Key, t.Types.Len())
	for k := range keys {
		keys[k] = p.keyOf(r.nameOf(t.Types.Name(k)), t.Types.Function(k).Kind)
	}
	return page.Play{
		Title: title, Makespan: t.Makespan, Lanes: t.Lanes,
		Type: func(k int) page.Key { return keys[k] },
		Task: func(task int) string { return t.Types.Graph().ID(taskgraph.Task(task)) },
		Spans: func(yield func(page.Span) bool) {
			for lane, piece := range t.All {
				isCritical := t.IsCritical[piece.Task] && lane == int(t.Lane[piece.Task])
				if !yield(page.Span{Lane: lane, Type: piece.Type, Task: int(piece.Task), Start: piece.Start, Duration: piece.Duration, IsCritical: isCritical}) {
					return
				}
			}
		},
	}
}

func (r surveyPage) showTimeline(d *Document, before *replay.Timetable) {
	if before.Makespan == 0 || len(before.Lanes) == 0 {
		return
	}
	var colours palette
	for i, leader := range r.s.Leaders[:min(len(r.s.Leaders), page.NamedColours)] {
		colours = append(colours, page.Key{Name: r.nameOf(r.s.Types.Name(leader.Type)), Colour: page.Colour(i)})
	}
	plays, gap := []page.Play{r.play("Now", colours, before)}, "Idle"
	if r.Predicted < r.Makespan {
		plays = append(plays, r.play("With the plan", colours, r.s.Replay.Timetable(r.s.Planned)))
	}
	const lanesToFollow, tasksToFollow = 16, 5000 // beyond which the eye loses the path
	if len(before.Lanes) > lanesToFollow || r.run.Graph.Len() > tasksToFollow {
		plays = slices.Insert(plays, 0, page.CriticalPaths(plays...))
	}
	if r.run.Pinned {
		gap = waitingKey.Name
	}
	d.heading("Timeline")
	timeline := page.NewTimeline(r.run.Unit, gap, colours.keys(r.noun(), mpiKey, r.overheadKey()), plays...)
	d.Put(page.Block{Timeline: timeline})
	switch {
	case r.run.Pinned && timeline.Bins == 0:
		d.Aside("Between two calls of MPI, each function's time is drawn in one piece.")
	case !slices.Equal(before.Lanes, r.run.Graph.Processors()):
		d.Aside("Each task is drawn on the first rows that are free when it starts, so a row is no particular core.")
	}
}

func (r surveyPage) overheadKey() page.Key {
	if r.PhaseTime != nil {
		return page.Key{Name: "Outside the phase, or overhead", Colour: page.Overhead}
	}
	return overheadKey
}
