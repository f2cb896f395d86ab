package report

import (
	"slices"
	"strings"

	"github.com/pathtune/pathtune/advisor"
	"github.com/pathtune/pathtune/internal/base/units"
	page "github.com/pathtune/pathtune/internal/report/html"
	"github.com/pathtune/pathtune/trace"
)

// showAlternatives sets tuning against the other ways to a shorter run.
func (r surveyPage) showAlternatives(d *Document) {
	bars := &page.Bars{}
	add := func(label string, colour page.Colour, makespan float64) {
		text := r.time(makespan)
		if gain := gainOf(r.Makespan, makespan); gain > 1e-9 {
			text += ", " + units.Percent(gain) + " less"
		}
		bars.Rows = append(bars.Rows, page.BarRow{Label: label, Bars: []page.Bar{{Key: page.Key{Colour: colour}, Value: makespan, Text: text}}})
	}
	add("Now", page.OtherCode, r.Makespan)
	both, title := r.s.Rescheduled, "Tuning against other remedies"
	if both != nil {
		title = "Tuning against rescheduling"
		add("Tuning alone", 0, both.Loop.TuningAlone)
		add(reschedulingAlone(both.Loop), 0, both.Loop.ReschedulingAlone)
		add("Both", 0, both.Predicted)
	} else {
		add("Tuning", 0, r.Predicted)
	}
	if h := r.Headroom; h != nil {
		if gainOf(r.Makespan, h.UnlimitedCores) > negligibleGain {
			add("Enough cores alone", page.MPI, h.UnlimitedCores)
		}
		if gainOf(r.Makespan, h.WithoutOverhead) > negligibleGain {
			add("No overhead alone", page.MPI, h.WithoutOverhead)
		}
	}
	if len(bars.Rows) == 2 && !r.s.IsTooLargeToReschedule {
		return
	}
	d.heading(title)
	d.Put(page.Block{Bars: bars})
	switch {
	case r.s.IsTooLargeToReschedule:
		d.Aside("Rescheduling is left out for so many tasks; --reschedule best adds it.")
	case both != nil && both != r.Plan:
		news := slices.DeleteFunc(slices.Clone(both.Warnings), func(w trace.Warning) bool {
			return slices.Contains(r.Warnings, w) || strings.HasPrefix(w.Code, advisor.Obstacle("").Code())
		})
		d.Aside("%s", strings.Join(slices.Insert(sentencesOf(news), 0, "Rescheduling assumes that any task can run on any processor, and is not proved best. "+
			"With --reschedule best, the plan is that for both."), " "))
	}
}
