package report

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/pathtune/pathtune/advisor"
	"github.com/pathtune/pathtune/internal/base/printable"
	"github.com/pathtune/pathtune/internal/base/units"
	page "github.com/pathtune/pathtune/internal/report/html"
	"github.com/pathtune/pathtune/internal/reportdata"
	"github.com/pathtune/pathtune/taskgraph"
)

func shareBar(key page.Key, share float64) page.Bar {
	return page.Bar{Key: key, Value: share, Text: units.Percent(share)}
}

func (r surveyPage) showShares(d *Document) {
	makespan := r.s.Subject.Graph.Makespan()
	if len(r.s.Leaders) == 0 || makespan == 0 {
		return
	}
	keys := []page.Key{{Name: "Share of the profile", Colour: page.OtherCode}, {Name: "Share of the critical path", Colour: page.MPI}, {Name: "Real gain, alone at its limit"}}
	bars := &page.Bars{Keys: keys}
	for i, leader := range r.s.Leaders {
		gain := shareBar(keys[2], leader.Gain)
		gain.Text += " for " + units.Percent(leader.Limit) + " off"
		bars.Rows = append(bars.Rows, page.BarRow{Label: r.keyOf(i).Name, Bars: []page.Bar{
			shareBar(keys[0], leader.Total/r.CodeTime), shareBar(keys[1], leader.Critical/makespan), gain,
		}})
	}
	d.heading("What a profile says, and what is gained")
	d.Put(page.Block{Bars: bars})
	if slices.ContainsFunc(r.s.Leaders, func(l reportdata.Leader) bool { return l.Gain > l.Limit*l.Critical/makespan+negligibleGain }) {
		d.Aside("Since the order changes with the times, a gain can be larger than the present critical path promises.")
	}
	if others := r.codeTypes() - len(r.s.Leaders); others > 0 {
		d.Aside("Left out here, from the sliders and from the curves: %s. pathtune path --format csv lists them all.", units.Count(others, "more "+r.noun()))
	}
}

func (r surveyPage) codeTypes() (count int) {
	for k := range r.s.Types.Len() {
		if r.s.Types.Function(k).Kind == taskgraph.Code && r.s.Types.Total(k) > 0 {
			count++
		}
	}
	return count
}

func (r surveyPage) showCurves(d *Document) {
	var plots []page.Plot
	var idle []string
	makespan, notes := r.s.Subject.Graph.Makespan(), "Each is tuned alone, and has a scale of its own. The dashed line is its limit."
	for i, leader := range r.s.Leaders {
		stop, key := leader.StopsPaying(), r.keyOf(i)
		if stop.Improvement == 0 {
			idle = append(idle, printable.Short(key.Name))
			continue
		}
		gain, line := gainOf(makespan, stop.Predicted), page.Line{}
		plot := page.Plot{
			Title: key.Name, Note: fmt.Sprintf("Pays to the end, for a gain of %s.", units.Percent(gain)), Limit: &leader.Limit,
			XAxis: page.Axis{Name: "Taken off", Kind: "share"}, YAxis: page.Axis{Name: "Gain", Kind: "share"},
		}
		if stop.Improvement < 1 {
			plot.Note, plot.Mark = fmt.Sprintf("Stops paying at %s, for a gain of %s.", units.Percent(stop.Improvement), units.Percent(gain)), &[2]float64{stop.Improvement, gain}
		}
		for _, point := range leader.Curve {
			plot.X, line.Y = append(plot.X, point.Improvement), append(line.Y, gainOf(makespan, point.Predicted))
		}
		const nearlyAll = 0.9
		if most := slices.Max(line.Y); gain < nearlyAll*most {
			plot.Note = fmt.Sprintf("Pays much less beyond %s, which gains %s of a possible %s.", units.Percent(stop.Improvement), units.Percent(gain), units.Percent(most))
		}
		plot.Lines = []page.Line{line}
		plots = append(plots, plot)
	}
	if len(r.s.Leaders) > 0 {
		d.heading("Where each " + r.noun() + " stops paying")
	}
	if plots != nil {
		d.Put(page.Block{Plots: plots})
	}
	if idle != nil {
		d.Say("Nothing is gained from %s alone, however much comes off.", joinWith("or", idle))
	}
	if plots == nil {
		return
	}
	if slices.ContainsFunc(plots, func(plot page.Plot) bool { return plot.Mark != nil }) {
		notes += " Beyond a ring, a further percent gains under a fifth of what the first did."
	}
	if r.s.AreCurvesSampled {
		notes += fmt.Sprintf(" The curves are sampled at every %d%%.", r.s.Step)
	}
	d.Aside("%s", notes)
}

func (r surveyPage) showLadder(d *Document) {
	l := r.s.Ladder
	if len(l.Rungs) == 0 {
		return
	}
	bars, before := &page.Bars{}, []string(nil)
	for i, rung := range l.Rungs {
		var names []string
		for _, name := range rung.Types {
			names = append(names, printable.Short(r.nameOf(name)))
		}
		bars.Rows = append(bars.Rows, page.BarRow{
			IsList: true, Label: fmt.Sprintf("%d:\u00a0%s", i+1, cmp.Or(difference(before, names), "the same")), Bars: []page.Bar{shareBar(page.Key{}, gainOf(l.Makespan, rung.Predicted))},
		})
		before = names
	}
	if l.Rungs[len(l.Rungs)-1].Predicted > l.Floor+1e-9*l.Makespan {
		bars.Rows = append(bars.Rows, page.BarRow{Label: "All " + r.noun() + "s", Bars: []page.Bar{shareBar(page.Key{Colour: page.OtherCode}, gainOf(l.Makespan, l.Floor))}})
	}
	d.heading("The best gain by number of " + r.noun() + "s")
	d.Put(page.Block{Bars: bars})
	proof := "Every choice is proved best."
	if slices.ContainsFunc(l.Rungs, func(rung advisor.Rung) bool { return !rung.Optimal }) {
		proof = "These are the best choices that were found; not all are proved best."
	}
	d.Aside("A row says how its choice differs from the one above. Each %s is at its limit. %s", r.noun(), proof)
}
