package report

import (
	"slices"

	"github.com/pathtune/pathtune/internal/page"
	"github.com/pathtune/pathtune/internal/replay"
	"github.com/pathtune/pathtune/taskgraph"
)

var (
	codeKey     = page.Key{Name: "Code"}
	mpiKey      = page.Key{Name: "MPI", Colour: page.MPI}
	overheadKey = page.Key{Name: "Overhead", Colour: page.Overhead}
	waitingKey  = page.Key{Name: "Waiting", Colour: page.Waiting}
)

// palette colours some types by name, and the rest by kind.
type palette []page.Key

func (p palette) keys(noun string) []page.Key {
	return slices.Concat(p, []page.Key{{Name: "Other " + noun + "s", Colour: page.OtherCode}, mpiKey, overheadKey})
}

func (p palette) keyOf(name string, kind taskgraph.Kind) page.Key {
	key := page.Key{Name: name, Colour: [...]page.Colour{taskgraph.Code: page.OtherCode, taskgraph.MPI: page.MPI, taskgraph.Overhead: page.Overhead}[kind]}
	if i := slices.IndexFunc(p, func(named page.Key) bool { return named.Name == name }); i >= 0 {
		key.Colour = p[i].Colour
	}
	return key
}

func (p palette) play(title string, t *replay.Timetable) page.Play {
	keys := make([]page.Key, t.Types.Len())
	for k := range keys {
		keys[k] = p.keyOf(t.Types.Name(k), t.Types.Function(k).Kind)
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

func (r surveyPage) showTimeline(d *document, before *replay.Timetable) {
	if before.Makespan == 0 || len(before.Lanes) == 0 {
		return
	}
	var colours palette
	for i, leader := range r.s.Leaders[:min(len(r.s.Leaders), page.NamedColours)] {
		colours = append(colours, page.Key{Name: r.s.Types.Name(leader.Type), Colour: page.Colour(i)})
	}
	plays, gap := []page.Play{colours.play("Now", before)}, "Idle"
	if r.Predicted < r.Makespan {
		plays = append(plays, colours.play("With the plan", r.s.Player.Timetable(r.s.Planned)))
	}
	if r.run.Pinned {
		gap = waitingKey.Name
	}
	d.heading("Timeline")
	d.put(page.Block{Timeline: page.NewTimeline(r.run.Unit, gap, colours.keys(r.noun()), plays...)})
	switch {
	case r.run.Pinned:
		d.aside("Between two calls of MPI, each function's time is drawn in one piece.")
	case !slices.Equal(before.Lanes, r.run.Graph.Processors()):
		d.aside("Each task is drawn on the first rows that are free when it starts, so a row is no particular core.")
	}
}
