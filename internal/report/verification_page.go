package report

import (
	"fmt"
	"slices"

	"github.com/pathtune/pathtune/internal/base/units"
	"github.com/pathtune/pathtune/internal/naming"
	"github.com/pathtune/pathtune/internal/report/document"
	"github.com/pathtune/pathtune/internal/reportdata"
)

// mostChangesDrawn leaves the others to the table. It is a judgement.
const mostChangesDrawn = 12

var (
	beforeKey = document.Key{Name: "Before", Colour: document.OtherCode}
	afterKey  = document.Key{Name: "After"}
)

func (v verification) Page() *document.Document {
	v.names = naming.Briefest(slices.Concat(v.after, v.before)...)
	result := v.result
	doc := v.newDocument()
	doc.Add(document.Verdict(v.headline()))
	if result.Load != nil {
		doc.Add(document.Alert(v.loadVerdict()))
	}
	doc.Add(document.Tiles{
		{Label: "Before", Value: v.time(result.MeasuredBefore)},
		{Label: "After", Value: v.time(result.MeasuredAfter)},
		{Label: "Measured gain", Value: units.Percent(result.MeasuredGain())},
		{Label: "Predicted gain", Value: units.Percent(result.PredictedGain())},
	})

	doc.Add(document.Heading("Predicted against measured"))
	doc.Add(v.runTimeBars())
	doc.Say(v.comparison())

	doc.Add(document.Heading("What changed"))
	if bars := v.changeBars(); len(bars.Rows) > 0 {
		doc.Add(bars)
	}
	v.sayWhatChanged(doc)

	v.showBothRuns(doc)
	doc.Add(document.Heading("What to tune next"))
	doc.Say(v.next())
	return doc
}

func (v verification) headline() string {
	result := v.result
	change := fmt.Sprintf("The run went from %s to %s", v.time(result.MeasuredBefore), v.time(result.MeasuredAfter))
	interval := reportdata.IntervalOf(result)
	switch {
	case result.Load != nil:
		return change + ", but the load on the machine changed too."
	case interval != nil && interval.IsWithinNoise:
		return change + ", which is within the noise."
	}
	return fmt.Sprintf("%s, %s. For those changes, the model predicts %s.",
		change, gainOrLoss(result.MeasuredGain()), gainOrLoss(result.PredictedGain()))
}

func (v verification) timeBar(key document.Key, time float64) document.Bar {
	return document.Bar{Key: key, Value: time, Text: v.time(time)}
}

func (v verification) runTimeBars() document.Bars {
	result := v.result
	predicted := v.timeBar(document.Key{Colour: document.MPI}, result.MeasuredBefore*(1-result.PredictedGain()))
	measured := v.timeBar(document.Key{}, result.MeasuredAfter)
	if result.Margin != nil {
		measured.Margin = *result.Margin * result.MeasuredBefore
		measured.Text += " ± " + v.time(measured.Margin)
	}
	return document.Bars{Rows: []document.BarRow{
		{Label: "Before, measured", Bars: []document.Bar{v.timeBar(document.Key{Colour: document.OtherCode}, result.MeasuredBefore)}},
		{Label: "After, predicted", Bars: []document.Bar{predicted}},
		{Label: "After, measured", Bars: []document.Bar{measured}},
	}}
}

func (v verification) changeBars() document.Bars {
	bars := document.Bars{Keys: []document.Key{beforeKey, afterKey}}
	add := func(name string, before, after float64) {
		if len(bars.Rows) < mostChangesDrawn {
			pair := []document.Bar{v.timeBar(beforeKey, before), v.timeBar(afterKey, after)}
			bars.Rows = append(bars.Rows, document.BarRow{Label: v.name(name), Bars: pair})
		}
	}
	for _, change := range v.result.Changes {
		add(change.Type, change.ComparedTotal, change.ComparedTotal*(1-change.Improvement))
	}
	for _, added := range v.result.Added {
		add(added.Type, 0, added.Total)
	}
	return bars
}

// showBothRuns draws them on one scale of time. Of repeated runs it takes the middle one.
func (v verification) showBothRuns(doc *document.Document) {
	before := titledCourse{"Before", reportdata.CourseOf(reportdata.MiddleRun(v.before), v.by)}
	after := titledCourse{"After", reportdata.CourseOf(reportdata.MiddleRun(v.after), v.by)}
	if before.Makespan == 0 || after.Makespan == 0 || len(before.Lanes) == 0 || len(after.Lanes) == 0 {
		return
	}

	colours := newPalette(reportdata.TypesToColour(v.result, before.Types), v.name)
	maker := timelineMaker{wording: v.wording, colours: colours, nameOf: v.name, overhead: overheadKey}
	timeline := maker.timeline(before, after)
	doc.Add(document.Heading("The two runs side by side"))
	doc.Add(timeline)

	fixedName := overheadKey.Name
	if before.IsOfProgram {
		fixedName = "Communication and overhead"
	}
	spent := [][]string{{"Code"}, {fixedName}, {timeline.Gap}}
	for _, course := range []titledCourse{before, after} {
		code, fixed := course.BusyTimes()
		for row, time := range []float64{code, fixed, course.WaitingTime()} {
			spent[row] = append(spent[row], v.time(time))
		}
	}
	doc.Add(document.Table{Header: []string{"Summed over the rows", "Before", "After"}, TextColumns: 1, Rows: spent})
	if len(v.before)+len(v.after) > 2 {
		doc.Asidef("Of several runs, the one of middle length is shown.")
	}
}
