package report

import (
	"fmt"

	"github.com/pathtune/pathtune/advisor"
	"github.com/pathtune/pathtune/internal/base/units"
	"github.com/pathtune/pathtune/internal/report/document"
	"github.com/pathtune/pathtune/internal/reportdata"
)

func shareAtStep(step int) float64 { return float64(step) / advisor.RangeSteps }

// showRanges stands in place of a curve's points.
func (g gainCurve) showRanges(doc *document.Document) {
	curve := g.curve
	doc.Sayf("Tuning %s alone gains at most %s of the run's %s. %s", g.nameInSentence(curve.Type),
		gainsOver(&curve.Ranges[advisor.RangeSteps], curve.Makespan), g.time(curve.Makespan), g.rangeMeaning())
	doc.AddTable(document.Columns{Text: []string{"Take off", "Gain", "Run time"}}, len(curve.Ranges), func(step int) []string {
		r := &curve.Ranges[step]
		gain := gainOrRange(reportdata.Gain(curve.Makespan, r.Longest), r, curve.Makespan)
		return []string{units.Percent(shareAtStep(step)), gain, g.timeOrRange(r.Longest, r, curve.Makespan)}
	})
}

type rangeAtJSON struct {
	Improvement float64 `json:"improvement"`
	*rangeJSON
}

func (g gainCurve) rangesJSON() (ranges []rangeAtJSON) {
	for step := range g.curve.Ranges {
		ends := newRangeJSON(&g.curve.Ranges[step], g.curve.Makespan)
		ranges = append(ranges, rangeAtJSON{Improvement: shareAtStep(step), rangeJSON: ends})
	}
	return ranges
}

// rangePlot has a line for each end of a leader's range.
func (o overview) rangePlot(name string, leader reportdata.Leader) document.Plot {
	makespan := o.data.Makespan()
	plot := document.Plot{
		Title: name,
		Note:  fmt.Sprintf("Gains %s at its limit.", gainOrRange(leader.Gain, leader.Range, makespan)),
		XAxis: document.Axis{Name: "Taken off", Kind: document.Share},
		YAxis: document.Axis{Name: "Gain", Kind: document.Share},
		Limit: &leader.Limit,
	}
	upper := document.Line{Key: document.Key{Name: "Shared evenly"}}
	lower := document.Line{Key: document.Key{Name: "Each keeps its work", Colour: document.OtherCode}}
	for step, r := range leader.Ranges {
		least, most := r.Gains(makespan)
		plot.X = append(plot.X, shareAtStep(step))
		lower.Y = append(lower.Y, least)
		upper.Y = append(upper.Y, most)
	}
	plot.Lines = []document.Line{upper, lower}
	return plot
}
