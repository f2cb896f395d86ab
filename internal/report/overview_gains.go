package report

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/pathtune/pathtune/internal/base/printable"
	"github.com/pathtune/pathtune/internal/base/units"
	"github.com/pathtune/pathtune/internal/report/document"
	"github.com/pathtune/pathtune/internal/reportdata"
)

func shareBar(key document.Key, share float64) document.Bar {
	return document.Bar{Key: key, Value: share, Text: units.Percent(share)}
}

// showShares sets what a profile promises for each leader against what it really gains.
func (o overview) showShares(doc *document.Document) {
	makespan := o.data.Makespan()
	if len(o.data.Leaders) == 0 || makespan == 0 {
		return
	}

	profileKey := document.Key{Name: "Share of the profile", Colour: document.OtherCode}
	pathKey := document.Key{Name: "Share of the critical path", Colour: document.MPI}
	gainKey := document.Key{Name: "Real gain, alone at its limit"}
	bars := document.Bars{Keys: []document.Key{profileKey, pathKey, gainKey}}
	for i, leader := range o.data.Leaders {
		gain := shareBar(gainKey, leader.Gain)
		if reportdata.IsWide(leader.Range, makespan) {
			_, gain.Value = leader.Range.Gains(makespan)
			gain.Text = gainsOver(leader.Range, makespan)
		}
		gain.Text += " for " + units.Percent(leader.Limit) + " off"
		bars.Rows = append(bars.Rows, document.BarRow{
			Label: o.leaderKey(i).Name,
			Bars:  []document.Bar{shareBar(profileKey, leader.Total/o.plan.CodeTime), shareBar(pathKey, leader.Critical/makespan), gain},
		})
	}

	doc.Add(document.Heading("What a profile says, and what is gained"))
	doc.Add(bars)
	if o.data.HasGainFromNewOrder() {
		doc.Asidef("Since the order changes with the times, a gain can be larger than the present critical path promises.")
	}
	if others := o.data.OtherTypes(); others > 0 {
		doc.Asidef("Left out here and from the curves: %s.", units.Count(others, "more "+o.noun()))
	}
}

// showCurves plots the gain of each leader that has any, and names the rest.
func (o overview) showCurves(doc *document.Document) {
	if len(o.data.Leaders) == 0 || o.data.LacksCurves {
		return
	}

	var plots document.Plots
	var inVain []string
	for i, leader := range o.data.Leaders {
		name := o.leaderKey(i).Name
		payoff := reportdata.PayoffOf(o.data.Makespan(), leader.Curve)
		switch {
		case reportdata.IsAnyWide(leader.Ranges, o.data.Makespan()):
			plots = append(plots, o.rangePlot(name, leader))
		case payoff.Kind == reportdata.NeverPays:
			inVain = append(inVain, printable.Short(name))
		default:
			plots = append(plots, o.curvePlot(name, leader, payoff))
		}
	}

	doc.Add(document.Heading("Where each " + o.noun() + " stops paying"))
	if plots != nil {
		doc.Add(plots)
	}
	if inVain != nil {
		doc.Sayf("Nothing is gained from %s alone, however much comes off.", joinWith("or", inVain))
	}
	if plots != nil {
		doc.Add(o.noteOnCurves(plots))
	}
}

func (o overview) curvePlot(name string, leader reportdata.Leader, payoff reportdata.Payoff) document.Plot {
	plot := document.Plot{
		Title: name,
		Note:  describePayoff(payoff),
		XAxis: document.Axis{Name: "Taken off", Kind: document.Share},
		YAxis: document.Axis{Name: "Gain", Kind: document.Share},
		Limit: &leader.Limit,
	}
	if payoff.Share < 1 {
		plot.Mark = &[2]float64{payoff.Share, payoff.Gain}
	}

	var gains document.Line
	for _, point := range leader.Curve {
		plot.X = append(plot.X, point.Improvement)
		gains.Y = append(gains.Y, reportdata.Gain(o.data.Makespan(), point.Predicted))
	}
	plot.Lines = []document.Line{gains}
	return plot
}

func describePayoff(payoff reportdata.Payoff) string {
	share := units.Percent(payoff.Share)
	gain := units.Percent(payoff.Gain)
	switch payoff.Kind {
	case reportdata.StopsPaying:
		return fmt.Sprintf("Stops paying at %s, for a gain of %s.", share, gain)
	case reportdata.PaysMuchLess:
		return fmt.Sprintf("Pays much less beyond %s, which gains %s of a possible %s.", share, gain, units.Percent(payoff.MostGain))
	}
	return fmt.Sprintf("Pays to the end, for a gain of %s.", gain)
}

func (o overview) noteOnCurves(plots document.Plots) document.Aside {
	note := "Each is tuned alone, and has a scale of its own. The dashed line is its limit."
	if slices.ContainsFunc(plots, func(plot document.Plot) bool { return plot.Mark != nil }) {
		note += " Beyond a ring, a further percent gains under a fifth of what the first did."
	}
	if o.data.AreCurvesSampled {
		note += fmt.Sprintf(" The curves are sampled at every %d%%.", o.data.Step)
	}
	return document.Aside(note)
}

func (o overview) showGainByCount(doc *document.Document) {
	best := o.data.GainByCount
	if len(best.Choices) == 0 || o.data.HasRanges { // The choices are the best for one end only.
		return
	}

	var bars document.Bars
	var previous []string
	for i, choice := range best.Choices {
		names := shortNames(mapped(choice.Types, o.briefName))
		bars.Rows = append(bars.Rows, document.BarRow{
			Label:  fmt.Sprintf("%d:\u00a0%s", i+1, cmp.Or(changeOfChoice(previous, names), "the same")),
			IsList: true,
			Bars:   []document.Bar{shareBar(document.Key{}, reportdata.Gain(best.Makespan, choice.Predicted))},
		})
		previous = names
	}
	if reportdata.EndsAboveFloor(best) {
		all := shareBar(document.Key{Colour: document.OtherCode}, reportdata.Gain(best.Makespan, best.Floor))
		bars.Rows = append(bars.Rows, document.BarRow{Label: "All " + o.nouns(), Bars: []document.Bar{all}})
	}

	proof := "Every choice is proved best."
	switch {
	case o.blindSpot.IsLarge():
		proof = "Other choices may well be better, since so much of the run is not explained."
	case !reportdata.AreAllProved(best):
		proof = "These are the best choices that were found; not all are proved best."
	}
	doc.Add(document.Heading("The best gain by number of " + o.nouns()))
	doc.Add(bars)
	doc.Asidef("A row says how its choice differs from the one above. Each %s is at its limit. %s", o.noun(), proof)
}
