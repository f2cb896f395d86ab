package report

import (
	"fmt"
	"slices"

	"github.com/pathtune/pathtune/advisor"
	"github.com/pathtune/pathtune/internal/base/hidden"
	"github.com/pathtune/pathtune/internal/base/units"
	"github.com/pathtune/pathtune/internal/report/document"
	"github.com/pathtune/pathtune/internal/reportdata"
	"github.com/pathtune/pathtune/internal/source"
	"github.com/pathtune/pathtune/trace"
)

// Advice writes a plan. The options are those that it was made under.
func Advice(out Output, run *trace.Run, options advisor.Options, plan *advisor.Plan) error {
	if plan.Loop != nil {
		run = plan.Loop.Before
	}
	a := newAdvice(newModelWording(run, options.By), options, *plan, out)
	if out.Format.isData() {
		return Write(out, a, a.plan.Warnings)
	}
	return Write(out, a, a.warningsBesideText())
}

type advice struct {
	wording
	options advisor.Options
	plan    *advisor.Plan
	// For a plan on several runs, inputs has the name of each, and runs what it held.
	inputs []string
	runs   []*trace.Run
	// sources is the zero value where the text of lines must not be shown.
	sources source.Files
}

// newAdvice takes a copy of the plan, since it may add a warning to it.
func newAdvice(w wording, options advisor.Options, plan advisor.Plan, out Output) advice {
	plan.Warnings = w.blindSpot.addedTo(plan.Warnings, out.Format)
	a := advice{wording: w, options: options, plan: &plan}
	if out.Format != HTML || out.WithSource {
		a.sources = sourcesOf(w.run)
	}
	return a
}

func (a advice) Document() *document.Document {
	doc := a.newDocument()
	for _, bottleneck := range a.bottlenecks() {
		doc.Say(bottleneck)
	}
	a.showGPULimits(doc)
	doc.Say(a.pointerToRequests())
	doc.Say(a.linkRemark())
	doc.Say(a.leadingRemedy())
	a.showPlan(doc, a.showInsides)
	a.showRequests(doc)
	a.sayOtherRemedies(doc)
	doc.Say(a.evidence())
	doc.Say(a.assumed())
	return doc
}

// showPlan is the part that the text of advise and the page of report have in common. Each leads on to the code in its own way.
func (a advice) showPlan(doc *document.Document, showCode func(*document.Document)) {
	plan := a.plan
	if plan.Runs != nil {
		doc.Sayf("All times are means over %s.", units.Count(len(plan.Runs), "run"))
	}
	doc.Say(joinSentences(a.verdict(), a.profileRemark()))
	if len(plan.Recommendations) > 0 {
		a.showRecommendations(doc)
		showCode(doc)
	}
	if plan.Runs != nil {
		a.showRuns(doc)
	}

	switch {
	case plan.Loop != nil:
		a.showRescheduling(doc)
	case plan.Steps != nil:
		a.showPathMethod(doc)
	default:
		doc.Say(joinSentences(mapped(reportdata.FalseLeads(plan), a.describeFalseLead)...))
	}

	if len(plan.Recommendations) > 0 && plan.Predicted > 0 {
		doc.Say(joinSentences(a.pathAfterwards(plan.Prediction), a.beyondThePlan()))
	}
}

func (a advice) sayOtherRemedies(doc *document.Document) {
	plan := a.plan
	if plan.PhaseTime != nil {
		doc.Sayf("The phase is %s of the critical path, so the gain is %s of it. What the same changes gain outside it is not counted.",
			a.time(*plan.PhaseTime), percentOf(plan.Makespan-plan.Predicted, *plan.PhaseTime))
	}
	a.showRemedyRanking(doc)
	doc.Say(a.waitRemark(hidden.Of(plan).Waits))
	if reportdata.CouldAdviseOnCores(a.run, plan) {
		doc.Say(doc.Flagged("Tasks are moldable: --reschedule best also says how many cores to give each.",
			"Tasks are moldable, so other numbers of cores may shorten the run too."))
	}
}

func (a advice) showRecommendations(doc *document.Document) {
	plan := a.plan
	columns := document.Columns{
		Text:    []string{a.nounHeading(), "Source"},
		Numbers: []string{"Take off", "That is", "Profile", "Critical path", "Gain alone"},
	}
	weighsEffort := reportdata.WeighsEffort(a.options)
	if weighsEffort {
		columns.Numbers = append(columns.Numbers, "Effort")
	}

	doc.AddTable(columns, len(plan.Recommendations), func(i int) []string {
		planned := plan.Recommendations[i]
		row := []string{
			a.name(planned.Type),
			a.sourceInTable(planned),
			units.Percent(planned.Improvement),
			a.time(planned.Improvement*planned.Total) + " of " + a.time(planned.Total),
			percentOf(planned.Total, plan.CodeTime),
			percentOf(planned.Critical, reportdata.PathLength(plan)),
			a.gainAlone(planned),
		}
		if weighsEffort {
			row = append(row, units.Number(planned.Effort))
		}
		return row
	})
	const meaning = "Take that share off each one's own time, which is summed over all processors."
	doc.Say(joinSentences(meaning, a.limitsRemark(), a.missingSymbols()))
}

// sourceInTable leaves the source to the list of hot lines, where long names need the room.
func (a advice) sourceInTable(planned advisor.Candidate) string {
	const roomForName = 32 // With a source and the numbers, that fills a terminal of 130 columns.
	isLong := func(other advisor.Candidate) bool { return len(a.name(other.Type)) > roomForName }
	areLinesListed := len(a.plan.Recommendations) <= typesLookedInto && len(a.insideOf(0).Lines) > 0
	if areLinesListed && slices.ContainsFunc(a.plan.Recommendations, isLong) {
		return ""
	}
	return briefSource(planned.Function)
}

// gainAlone adds the time where the share is too small to show, as in a run that is mostly waiting.
func (a advice) gainAlone(planned advisor.Candidate) string {
	if reportdata.IsWide(planned.RangeAlone, a.plan.Makespan) {
		return gainsOver(planned.RangeAlone, a.plan.Makespan)
	}
	share := optionalPercent(planned.GainAlone)
	if planned.GainAlone != nil && units.IsTinyShare(*planned.GainAlone) && units.IsTinyShare(a.plan.Gain()) {
		return fmt.Sprintf("%s (%s)", a.time(*planned.GainAlone*a.plan.Makespan), share)
	}
	return share
}

// limitsRemark says whether it would pay to take off more than the plan does.
func (a advice) limitsRemark() string {
	below, isEnough := reportdata.BelowTheirLimits(a.plan, a.options)
	switch {
	case len(below) == 0:
		return "Each is at its limit."
	case !isEnough:
		return ""
	case len(below) > maxNamesInSentence:
		return "Where the share is below the limit, taking off more gains nothing."
	}
	return fmt.Sprintf("Taking more off %s gains nothing.", joinWith("and", mapped(below, a.nameInSentence)))
}

var ordinals = [reportdata.ProfileRanks]string{"first", "second", "third", "fourth", "fifth"}

var noGainReasons = map[reportdata.NoGainReason]string{
	reportdata.OffThePath:      "another path is at least as long",
	reportdata.LittleOnThePath: "little of it is on the critical path",
	reportdata.NextPathIsClose: "another path is nearly as long",
	reportdata.NeedsTheOthers:  "it pays only together with the others",
}

func (a advice) describeFalseLead(lead reportdata.FalseLead) string {
	return fmt.Sprintf("%s, %s in the profile (%s), gains nothing alone: %s.",
		a.nameInSentence(lead.Type), ordinals[lead.Rank], units.Percent(lead.Share), noGainReasons[lead.Reason])
}

// beyondThePlan says what a plan with any number of types would reach.
func (a advice) beyondThePlan() string {
	if reportdata.ExactMethodBeatsAllAtLimits(a.plan) { // the text has given that better time already
		return ""
	}
	if reportdata.MoreTypesWouldHelp(a.plan) {
		floor := a.timeOrRange(a.plan.Floor, a.plan.FloorRange, a.plan.Makespan)
		return fmt.Sprintf("Tuning every %s to its limit would reach %s.", a.noun(), floor)
	}
	return a.blindSpot.hedged(fmt.Sprintf("tuning more %s adds little or nothing.", a.nouns()))
}

func (a advice) assumed() string {
	subject := a.aNoun()
	if len(a.options.Limits)+len(a.run.Limits) > 0 {
		subject += " without a limit of its own"
	}
	model := a.assumption(a.plan.Model)
	if a.plan.Loop != nil {
		model = "any task can run on any processor"
	}
	return fmt.Sprintf("Assumed: at most %s can come off %s, evenly wherever it runs; %s.",
		units.Percent(a.options.MaxImprovement), subject, model)
}
