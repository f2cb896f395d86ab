package report

import (
	"fmt"
	"slices"
	"strings"

	"github.com/pathtune/pathtune/advisor"
	"github.com/pathtune/pathtune/internal/base/printable"
	"github.com/pathtune/pathtune/internal/base/units"
	page "github.com/pathtune/pathtune/internal/report/html"
	"github.com/pathtune/pathtune/internal/reportdata"
	"github.com/pathtune/pathtune/trace"
)

// Overview writes the page of the report command, and returns its verdict.
func Overview(out Output, options advisor.Options, s *reportdata.Overview) (verdict string, _ error) {
	r := surveyPage{advice{wording: wordingOf(s.Before, options.By), options: options, Plan: s.Plan}, s, briefNames(s)}
	out.Warn(r.Warnings)
	d := r.begin()
	d.command = "pathtune advise "
	d.Put(page.Block{Verdict: r.verdict()})
	for _, sentence := range sentencesOf(slices.DeleteFunc(slices.Clone(r.Warnings), func(w trace.Warning) bool { return w.Code != damaged })) {
		d.Put(page.Block{Alert: sentence})
	}
	limits := &Document{}
	r.sayLimits(limits)
	for _, limit := range limits.blocks {
		d.Put(page.Block{Alert: limit.paragraph})
	}
	d.Put(page.Block{Tiles: r.tiles()})
	r.sayLink(d)
	d.heading("The plan")
	r.showPlan(d)
	d.listCaveats(r.caveats())
	r.showSliders(d)
	before := s.Unchanged(options.By)
	r.showTimeline(d, before)
	r.showShares(d)
	r.showCurves(d)
	r.showLadder(d)
	r.showWaiting(d, before)
	r.showAlternatives(d)
	return printable.Text(strings.TrimSpace(r.blindSpot.verdict() + " " + r.verdict())), d.writePage(out)
}

// damaged is the code of the warning that part of the run is lost.
const damaged = "damaged_files"

type surveyPage struct {
	advice
	s     *reportdata.Overview
	brief map[string]string // by name, where there is a shorter one
}

func (r surveyPage) verdict() string {
	const mostNamed = 3
	var names []string
	for _, c := range r.Recommendations[:min(len(r.Recommendations), mostNamed)] {
		names = append(names, printable.Short(r.nameOf(c.Type)))
	}
	if more := len(r.Recommendations) - len(names); more > 0 {
		names = append(names, units.Count(more, "more "+r.noun()))
	}
	action := "Speed up " + joinWithAnd(names)
	switch {
	case r.Predicted >= r.Makespan:
		return fmt.Sprintf("No plan was found that shortens the run of %s%s.", r.time(r.Makespan), r.withinRules())
	case r.Gain() < negligibleGain && r.options.Goal == nil:
		return fmt.Sprintf("The plan gains almost nothing: it takes %s off the run of %s, a gain of %s.", r.time(r.Makespan-r.Predicted), r.time(r.Makespan), units.Percent(r.Gain()))
	case names == nil:
		action = "Schedule anew"
	case r.Loop != nil && r.Loop.Run != r.Loop.Before:
		action += ", and schedule anew,"
	}
	subject, gain := "run", units.Percent(r.Gain())
	if r.againstRecord(r.Prediction) != "" {
		if subject = "modelled run"; r.run.Measured > r.Makespan {
			gain += fmt.Sprintf(", or %s of the recorded %s", percentOf(r.Makespan-r.Predicted, r.run.Measured), r.time(r.run.Measured))
		}
	}
	return fmt.Sprintf("%s to cut the %s from %s to %s, a gain of %s.", action, subject, r.time(r.Makespan), r.time(r.Predicted), gain)
}

func (r surveyPage) withinRules() string {
	if r.Floor >= r.Makespan {
		return ""
	}
	return " under the given rules"
}

func (r surveyPage) tiles() []page.Tile {
	return []page.Tile{
		{Label: "Now", Value: r.time(r.Makespan)}, {Label: "With the plan", Value: r.time(r.Predicted)},
		{Label: "Gain", Value: units.Percent(r.Gain())}, {Label: "All at their limits", Value: r.time(r.Floor)},
	}
}

func (r surveyPage) caveats() []string {
	caveats := []string{r.assumed()}
	if r.traits().Reconstruction != nil {
		caveats = append(caveats, r.evidence())
	}
	if r.PhaseTime != nil {
		caveats = append(caveats, "Only the chosen phase is tuned. The run time, the timeline and the waiting are those of the whole run.")
	}
	if r.s.Subject != r.s.Before {
		caveats = append(caveats, fmt.Sprintf("The sliders, shares and curves below are those of the new schedule, which takes %s before any tuning.", r.time(r.s.Subject.Graph.Makespan())))
	}
	isSaid := func(w trace.Warning) bool {
		return w.Code == "inferred_edges" || w.Code == damaged || w.Code == trace.Unreliable
	}
	return slices.Concat(caveats, sentencesOf(slices.DeleteFunc(slices.Clone(notSaid(r.Warnings, HTML, r.Headroom)), isSaid)))
}

// keyOf gives the leader at an index its colour.
func (r surveyPage) keyOf(index int) page.Key {
	return page.Key{Name: printable.Text(r.nameOf(r.s.Types.Name(r.s.Leaders[index].Type))), Colour: min(page.Colour(index), page.OtherCode)}
}
