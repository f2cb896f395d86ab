package report

import (
	"github.com/pathtune/pathtune/internal/base/units"
	"github.com/pathtune/pathtune/internal/report/document"
)

func (o overview) showSliders(doc *document.Document) {
	data := o.data
	if len(data.Leaders) == 0 {
		return
	}

	doc.Add(document.Heading("Try it"))
	invitation := "Choose the share to take off each " + o.noun() + "'s time. Limits do not apply here."
	if data.HasNewSchedule() {
		invitation += " The time is that on the new schedule, and the gain includes that."
	}
	doc.Say(invitation)
	doc.Add(o.sliders())

	if hidden := len(o.plan.Recommendations) - len(data.Leaders); hidden > 0 {
		doc.Asidef("The plan has %s without a slider. Those stay as they are here, so the time differs from the plan's.",
			units.Count(hidden, "more "+o.noun()))
	}
	o.sayHowExact(doc)
}

func (o overview) sliders() document.Sliders {
	data := o.data
	sliders := document.Sliders{
		Unit:     o.run.Unit,
		Makespan: data.Makespan(),
		Baseline: o.plan.Makespan,
		Step:     1,
		Model:    data.PortableModel,
		Ends:     data.PortableEnds,
	}
	if data.Bound != nil {
		sliders.Step = data.Step
		sliders.Paths = data.Bound.Paths
		sliders.AtPlan = data.Bound.AtPlan
	}
	for i, leader := range data.Leaders {
		slider := document.Slider{Key: o.leaderKey(i), Planned: data.Planned[leader.Type]}
		if data.Bound != nil {
			slider.Alone = leader.Samples
		}
		sliders.Sliders = append(sliders.Sliders, slider)
	}
	return sliders
}

func (o overview) sayHowExact(doc *document.Document) {
	whatIf := "pathtune whatif"
	if o.data.HasNewSchedule() {
		whatIf += ", on the graph that advise --reschedule writes with -o,"
	}

	bound := o.data.Bound
	switch {
	case o.data.HasRanges && o.data.PortableEnds == nil:
		doc.Asidef("The run is too large for the page to hold its ranges. These times are for the recorded order, and %s gives the range.",
			whatIf)
	case bound == nil:
		doc.Asidef("The page holds the whole run, so every time is exact: it is what %s predicts.", whatIf)
	case len(o.data.Leaders) == 1:
		doc.Asidef("The run is too large for the page to hold, so the time at each step was worked out beforehand. It is exact.")
	default:
		doc.Asidef("The run is too large for the page to hold. The time is exact for the plan, and for one slider alone. "+
			"Otherwise it is a lower bound from %s, which at %d random settings fell short by %s of the run at worst. "+
			"%s gives the exact time.",
			units.Count(len(bound.Paths), "path"), bound.Checks, units.Percent(bound.Shortfall), whatIf)
	}
}
