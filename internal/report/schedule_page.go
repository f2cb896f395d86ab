package report

import (
	"fmt"
	"slices"
	"strconv"

	"github.com/pathtune/pathtune/internal/base/units"
	"github.com/pathtune/pathtune/internal/naming"
	"github.com/pathtune/pathtune/internal/report/document"
	"github.com/pathtune/pathtune/internal/reportdata"
)

func (s schedules) Page() *document.Document {
	s.names = naming.Briefest(s.run)
	doc := s.newDocument()
	doc.Add(document.Verdict(s.headline()))
	doc.Add(document.Tiles{
		{Label: "Makespan", Value: s.time(s.chosen.Makespan)},
		{Label: "Algorithm", Value: s.algorithm},
		{Label: "Processors used", Value: fmt.Sprintf("%d of %d", s.chosen.Used(), processorsOf(s.chosen))},
		{Label: "Busy, on average", Value: units.Percent(s.chosen.BusyShare())},
	})
	doc.Say(joinSentences(s.proof(), s.comparison(), s.sizingWithCaveat()))

	if len(s.all) > 1 {
		doc.Add(document.Heading("Makespan by number of processors"))
		s.showScalingOnPage(doc)
	}
	if s.chosen.Makespan > 0 {
		doc.Add(document.Heading("Gantt chart"))
		doc.Add(s.ganttCharts())
	}
	if s.chosen.Transfers != nil {
		doc.Add(document.Heading("Transfers"))
		s.showTransfers(doc)
	}
	if s.chosen.Layers != nil {
		doc.Add(document.Heading("Layers"))
		s.showLayers(doc)
	}
	return doc
}

func (s schedules) headline() string {
	count := processorsOf(s.chosen)
	headline := fmt.Sprintf("%s %s on %s", s.tasksTake(), s.time(s.chosen.Makespan), units.Count(count, "processor"))
	if used := s.chosen.Used(); used < count {
		headline += fmt.Sprintf(", using %d of them", used)
	}
	switch {
	case s.chosen.GainsByMore(s.sizing):
		return headline + ", and more would still pay."
	case len(s.all) > 1 && s.chosen.Schedule != s.all[len(s.all)-1].Schedule:
		return fmt.Sprintf("%s; the larger numbers that were tried gain under %s.", headline, units.Percent(reportdata.WorthMoreProcessors))
	}
	return headline + "."
}

func (s schedules) showScalingOnPage(doc *document.Document) {
	first := s.all[0]
	againstFirst := "Gain against " + units.Count(processorsOf(first), "processor")
	columns := document.Columns{
		Numbers: []string{"Processors", "Used", "Makespan", "Lower bound", againstFirst, "Gain against the row above", "Busy"},
	}
	doc.Add(document.Plots{s.scalingPlot()})
	doc.AddWholeTable(columns, len(s.all), func(i int) []string {
		row := s.all[i]
		gains := []string{"", ""}
		if i > 0 {
			gains = []string{percentGained(first.Makespan, row.Makespan), percentGained(s.all[i-1].Makespan, row.Makespan)}
		}
		counts := []string{strconv.Itoa(processorsOf(row)), strconv.Itoa(row.Used())}
		times := []string{s.time(row.Makespan), s.time(row.LowerBound)}
		return slices.Concat(counts, times, gains, []string{units.Percent(row.BusyShare())})
	})
	doc.Asidef("Used counts the processors that get a task, and Busy is their share of the time of all. "+
		"The ring marks the fewest that come within %s of the shortest schedule.", units.Percent(reportdata.WorthMoreProcessors))
}

func (s schedules) scalingPlot() document.Plot {
	makespans := document.Line{Key: document.Key{Name: "Makespan"}}
	bounds := document.Line{Key: document.Key{Name: "Lower bound", Colour: 1}}
	var counts []float64
	for _, row := range s.all {
		counts = append(counts, float64(processorsOf(row)))
		makespans.Y = append(makespans.Y, row.Makespan)
		bounds.Y = append(bounds.Y, row.LowerBound)
	}
	return document.Plot{
		XAxis:       document.Axis{Name: "Processors", Kind: document.Count}.Spanning(counts),
		YAxis:       document.Axis{Name: "Makespan", Kind: document.Time, Unit: s.run.Unit}.Spanning(makespans.Y, bounds.Y),
		X:           counts,
		Lines:       []document.Line{makespans, bounds},
		Mark:        &[2]float64{float64(processorsOf(s.chosen)), s.chosen.Makespan},
		ShowsPoints: true,
	}
}
