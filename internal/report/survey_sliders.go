package report

import (
	"github.com/pathtune/pathtune/internal/base/units"
	page "github.com/pathtune/pathtune/internal/report/html"
)

func (r surveyPage) showSliders(d *Document) {
	s := r.s
	if len(s.Leaders) == 0 {
		return
	}
	sliders := &page.Sliders{Unit: r.run.Unit, Makespan: s.Subject.Graph.Makespan(), Baseline: r.Makespan, Step: 1, Model: s.Model}
	for i, leader := range s.Leaders {
		slider := page.Slider{Key: r.keyOf(i), Planned: s.Planned[leader.Type]}
		if s.Bound != nil {
			slider.Alone = leader.Samples
		}
		sliders.Sliders = append(sliders.Sliders, slider)
	}
	d.heading("Try it")
	schedule, whatIf := "", "pathtune whatif"
	if s.Subject != s.Before {
		schedule, whatIf = " The time is that on the new schedule, and the gain includes that.", "pathtune whatif, on the graph that advise --reschedule writes with -o,"
	}
	d.Say("Choose the share to take off each %s's time. Limits do not apply here.%s", r.noun(), schedule)
	d.Put(page.Block{Sliders: sliders})
	if hidden := len(r.Recommendations) - len(s.Leaders); hidden > 0 {
		d.Aside("The plan has %s without a slider. Those stay as they are here, so the time differs from the plan's.", units.Count(hidden, "more "+r.noun()))
	}
	if s.Bound == nil {
		d.Aside("The page holds the whole run, so every time is exact: it is what %s predicts.", whatIf)
		return
	}
	sliders.Step, sliders.Paths, sliders.AtPlan = s.Step, s.Bound.Paths, s.Bound.AtPlan
	if len(s.Leaders) == 1 {
		d.Aside("The run is too large for the page to hold, so the time at each step was worked out beforehand. It is exact.")
		return
	}
	d.Aside("The run is too large for the page to hold. The time is exact for the plan, and for one slider alone. Otherwise it is a lower bound from %s, "+
		"which at %d random settings fell short by %s of the run at worst. %s gives the exact time.",
		units.Count(len(s.Bound.Paths), "path"), s.Bound.Checks, units.Percent(s.Bound.Shortfall), whatIf)
}
