package report

import (
	"fmt"

	"github.com/pathtune/pathtune/advisor"
	"github.com/pathtune/pathtune/internal/base/printable"
	"github.com/pathtune/pathtune/internal/base/units"
	"github.com/pathtune/pathtune/internal/naming"
	"github.com/pathtune/pathtune/internal/report/document"
	"github.com/pathtune/pathtune/internal/reportdata"
	"github.com/pathtune/pathtune/internal/warning"
	"github.com/pathtune/pathtune/trace"
)

// Overview writes the page of the report command. It returns the verdict that the page opens with, fit for a terminal.
func Overview(out Output, options advisor.Options, data *reportdata.Overview) (verdict string, _ error) {
	words := newWording(data.Before, options.By)
	words.names = naming.Briefest(data.Before) // Figures have little room, and a step has one name throughout.
	words.blindSpot = words.blindSpotOf(data.Before)
	words.sparesFlags = true
	page := overview{advice: newAdvice(words, options, *data.Plan, out), data: data, withSource: out.WithSource}
	page.cutApart = page.findCutsApart()
	verdict = joinSentences(page.blindSpot.verdict(), page.headline())

	out.Warn(data.Plan.Warnings)
	return printable.Text(verdict), out.writePage(page.document())
}

// overview is advice with figures around it.
type overview struct {
	advice
	data       *reportdata.Overview
	withSource bool
	// cutApart has other forms for the long names that would look the same once cut.
	cutApart map[string]string
}

func (o overview) document() *document.Document {
	doc := o.newDocument()
	o.showOpening(doc)

	doc.Add(document.Heading("The plan"))
	o.showPlan(doc, o.pointToCode)
	o.sayOtherRemedies(doc)
	listCaveats(doc, o.caveats())

	now, withPlan := o.data.Courses()
	o.showRequestsToChange(doc)
	o.showResources(doc, now.Timetable)
	o.showQueueWaits(doc, now.Timetable)
	o.showCoreCurve(doc)
	o.showSliders(doc)
	o.showTimeline(doc, now, withPlan)
	o.showWhoWaits(doc, now)
	o.showCode(doc)
	o.showShares(doc)
	o.showCurves(doc)
	o.showGainByCount(doc)
	o.showWaiting(doc, now.Timetable)
	o.showRemedies(doc)
	o.showCommands(doc)
	return doc
}

// showOpening is for a reader who goes no further: the verdict, what speaks against it, and four figures.
func (o overview) showOpening(doc *document.Document) {
	plan := o.plan
	doc.Add(document.Verdict(o.headline()))
	for _, damage := range warningSentences(withCode(plan.Warnings, warning.DamagedFiles)) {
		doc.Add(document.Alert(damage))
	}
	for _, bottleneck := range o.bottlenecks() {
		doc.Add(document.Alert(bottleneck))
	}
	o.showGPULimits(doc)
	doc.Add(document.Tiles{
		{Label: "Now", Value: o.time(plan.Makespan)},
		{Label: "With the plan", Value: o.timeOrRange(plan.Predicted, plan.Range, plan.Makespan)},
		{Label: "Gain", Value: gainOrRange(plan.Gain(), plan.Range, plan.Makespan)},
		{Label: "All at their limits", Value: o.timeOrRange(plan.Floor, plan.FloorRange, plan.Makespan)},
	})
	doc.Say(o.pointerToRequests())
	doc.Say(o.linkRemark())
}

// headline is the plan in one sentence.
func (o overview) headline() string {
	plan := o.plan
	now := o.time(plan.Makespan)
	saving := plan.Makespan - plan.Predicted
	gain := units.Percent(plan.Gain())

	switch reportdata.HeadlineOf(plan, o.options) {
	case reportdata.NothingGains:
		return fmt.Sprintf("No plan was found that shortens the run of %s.", now)
	case reportdata.RulesAllowNoGain:
		return fmt.Sprintf("No plan was found that shortens the run of %s under the given rules.", now)
	case reportdata.GainsAlmostNothing:
		return fmt.Sprintf("The plan gains almost nothing: it takes %s off the run of %s, a gain of %s.", o.time(saving), now, gain)
	}

	if reportdata.IsWide(plan.Range, plan.Makespan) {
		return fmt.Sprintf("%s to cut the run of %s by %s.", o.action(), now, gainsOver(plan.Range, plan.Makespan))
	}

	subject := "run"
	gap := reportdata.GapToRecord(o.run, plan.Makespan)
	if gap != 0 {
		subject = "modelled run"
	}
	if gap > 0 {
		gain += fmt.Sprintf(", or %s of the recorded %s", percentOf(saving, o.run.Measured), o.time(o.run.Measured))
	}
	return fmt.Sprintf("%s to cut the %s from %s to %s, a gain of %s.", o.action(), subject, now, o.time(plan.Predicted), gain)
}

// action is what the plan asks for, as the start of a sentence.
func (o overview) action() string {
	planned := o.plan.Recommendations
	if len(planned) == 0 {
		return "Schedule anew"
	}

	var names []string
	for _, candidate := range planned[:min(len(planned), maxNamesInSentence)] {
		names = append(names, printable.Short(o.briefName(candidate.Type)))
	}
	if more := len(planned) - len(names); more > 0 {
		names = append(names, units.Count(more, "more "+o.noun()))
	}
	if o.data.HasNewSchedule() {
		return "Speed up " + joinWith("and", names) + ", and schedule anew,"
	}
	return "Speed up " + joinWith("and", names)
}

func (o overview) caveats() []string {
	caveats := []string{o.assumed()}
	if evidence := o.evidence(); evidence != "" {
		caveats = append(caveats, evidence)
	}
	if o.plan.PhaseTime != nil {
		caveats = append(caveats, "Only the chosen phase is tuned. The run time, the timeline and the waiting are those of the whole run.")
	}
	if o.data.HasRanges {
		caveats = append(caveats, "The timeline and the waiting are those of the recorded order.")
	}
	if o.data.HasNewSchedule() {
		caveats = append(caveats, fmt.Sprintf("The sliders, shares and curves below are those of the new schedule, "+
			"which takes %s before any tuning.", o.time(o.data.Makespan())))
	}

	findings := mapped(o.furtherWarnings(), func(whole trace.Warning) trace.Warning {
		finding, _ := o.cutAtFlag(whole)
		return finding
	})
	return append(caveats, warningSentences(findings)...)
}

// furtherWarnings leaves out those that the opening and the evidence have said.
func (o overview) furtherWarnings() []trace.Warning {
	unsaid := withoutCodes(o.warningsBesideText(), warning.Unreliable, warning.DamagedFiles, warning.InferredEdges)
	inText := o.names.InText()
	for i := range unsaid {
		unsaid[i].Message = inText.Replace(unsaid[i].Message)
	}
	return unsaid
}

// leaderKey gives the leader at an index its name and its colour, which are the same in every figure.
func (o overview) leaderKey(index int) document.Key {
	return document.Key{
		Name:   printable.Text(o.leaderName(o.data.Leaders[index])),
		Colour: min(document.Colour(index), document.OtherCode),
	}
}
