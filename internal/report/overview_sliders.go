package report

import (
	"github.com/pathtune/pathtune/internal/base/units"
	"github.com/pathtune/pathtune/internal/report/document"
)

// coarsestSliderStep divides every larger step of the samples.
const coarsestSliderStep = 5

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
	doc.Add(document.Hint(invitation))
	doc.Add(o.sliders())
	if len(data.RestOfPlan) > 0 {
		doc.Asidef("The last slider stands for the plan's %s. At 100%%, each loses the share that is planned for it.",
			units.Count(len(data.RestOfPlan), "other "+o.noun()))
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
		sliders.Sampling = data.Step
		sliders.Step = data.Step
		if len(data.Leaders) > 1 { // Then there are paths for the shares between the samples.
			sliders.Step = min(data.Step, coarsestSliderStep)
		}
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
	if len(data.RestOfPlan) > 0 {
		rest := document.Key{Name: "The rest of the plan", Colour: document.OtherCode}
		sliders.Sliders = append(sliders.Sliders, document.Slider{Key: rest, Planned: 1})
		sliders.Rest = mapped(data.RestOfPlan, func(k int) float64 { return data.Planned[k] })
	}
	return sliders
}

func (o overview) sayHowExact(doc *document.Document) {
	bound := o.data.Bound
	switch {
	case o.data.HasRanges && o.data.PortableEnds == nil:
		doc.Asidef("The run is too large for the page to hold its ranges. These times are for the recorded order.")
	case bound == nil:
		doc.Add(document.Hint("The page holds the whole run, so every time is just what the model predicts."))
	case len(o.data.Leaders) == 1:
		doc.Asidef("The run is too large for the page to hold, so the time at each step was worked out beforehand. It is exact.")
	default:
		doc.Asidef("The run is too large for the page to hold. The time is exact for the plan, and for one %s alone at every %d%%. "+
			"Otherwise it is a lower bound from %s, which at %d random settings fell short by %s of the run at worst.",
			o.noun(), o.data.Step, units.Count(len(bound.Paths), "path"), bound.Checks, units.Percent(bound.Shortfall))
	}
}
