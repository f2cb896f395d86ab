package report

import (
	"slices"

	"github.com/pathtune/pathtune/internal/report/document"
	"github.com/pathtune/pathtune/internal/reportdata"
	"github.com/pathtune/pathtune/internal/warning"
	"github.com/pathtune/pathtune/trace"
)

// showRemedies sets tuning against the other ways to a shorter run, if there are any.
func (o overview) showRemedies(doc *document.Document) {
	data := o.data
	remedies := data.Remedies()
	if len(remedies) == 1 && !data.IsTooLargeToReschedule {
		return
	}

	bars := document.Bars{Rows: []document.BarRow{o.runTimeRow("Now", document.OtherCode, o.plan.Makespan)}}
	for _, remedy := range remedies {
		var colour document.Colour
		if remedy.Kind.LiftsObstacle() {
			colour = document.MPI
		}
		bars.Rows = append(bars.Rows, o.runTimeRow(remedyLabels[remedy.Kind], colour, remedy.Makespan))
	}

	if data.Rescheduled != nil {
		doc.Add(document.Heading("Tuning against rescheduling"))
	} else {
		doc.Add(document.Heading("Tuning against other remedies"))
	}
	doc.Add(bars)

	switch {
	case data.IsTooLargeToReschedule:
		doc.Asidef("Rescheduling is left out for so many tasks.")
	case data.Rescheduled != nil && data.Rescheduled != data.Plan:
		doc.Add(o.noteOnRescheduling())
	}
}

func (o overview) runTimeRow(label string, colour document.Colour, makespan float64) document.BarRow {
	bar := document.Bar{Key: document.Key{Colour: colour}, Value: makespan, Text: o.time(makespan)}
	if reportdata.IsShorter(o.plan.Makespan, makespan) {
		bar.Text += ", " + percentGained(o.plan.Makespan, makespan) + " less"
	}
	return document.BarRow{Label: label, Bars: []document.Bar{bar}}
}

// noteOnRescheduling is for a schedule that was only tried on the side. It has those of its warnings that are new.
func (o overview) noteOnRescheduling() document.Aside {
	warnings := withoutCodes(o.data.Rescheduled.Warnings,
		warning.LimitedByUnexplained, warning.LimitedByOverhead, warning.LimitedByCapacity, warning.LimitedByQuota)
	warnings = slices.DeleteFunc(warnings, func(w trace.Warning) bool { return slices.Contains(o.plan.Warnings, w) })

	return document.Aside(joinSentences(
		"Rescheduling assumes that any task can run on any processor, and is not proved best.",
		o.names.InText().Replace(joinSentences(warningSentences(warnings)...)),
	))
}
