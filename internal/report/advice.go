package report

import (
	"fmt"
	"slices"
	"strings"

	"github.com/pathtune/pathtune/advisor"
	"github.com/pathtune/pathtune/internal/base/printable"
	"github.com/pathtune/pathtune/internal/base/units"
	"github.com/pathtune/pathtune/trace"
)

const (
	// A leader of the profile gains nothing if it gains less than this share of the run, which no re-run could show,
	negligibleGain = 0.005
	// and less than this part of what its share of the profile promises.
	negligiblePart = 0.1
	smallestLeader = 0.05
)

// Advice writes a plan.
func Advice(out Output, run *trace.Run, options advisor.Options, plan *advisor.Plan) error {
	if plan.Loop != nil {
		run = plan.Loop.Before
	}
	a := advice{wording: wordingOf(run, options.By), options: options, Plan: new(*plan)}
	a.Warnings = a.blindSpot.addedTo(plan.Warnings, out.Format)
	return Write(out, a, notSaid(a.Warnings, out.Format, plan.Headroom))
}

type advice struct {
	wording
	options advisor.Options
	*advisor.Plan
	inputs   []string     // of Runs
	averaged []*trace.Run // the runs that those inputs gave
}

func (a advice) Document() *Document {
	d := a.begin()
	a.sayLimits(d)
	a.sayLink(d)
	a.showPlan(d)
	a.sayEvidence(d)
	d.Say("%s", a.assumed())
	return d
}

func (a advice) showPlan(d *Document) {
	if a.Runs != nil {
		d.Say("All times are means over %s.", units.Count(len(a.Runs), "run"))
	}
	switch {
	case len(a.Recommendations) == 0 && a.Loop != nil:
		d.Say("Tune nothing. %s", a.outcome(a.Prediction))
	case len(a.Recommendations) == 0:
		a.sayNothingHelps(d)
	default:
		d.Say("%sSpeed up %s. %s %s", a.missedGoal(), units.Count(len(a.Recommendations), a.noun()), a.outcome(a.Prediction), a.proof())
		a.showRecommendations(d)
	}
	a.showRuns(d)
	if a.Loop != nil {
		a.showLoop(d)
	} else if a.Steps != nil {
		if a.Model == advisor.Redispatched {
			d.Say("The path method's own steps keep every task in its present order.")
		}
		a.showSteps(d)
	} else if idle := a.idleLeaders(); idle != "" {
		d.Say("%s", idle)
	}
	if len(a.Recommendations) > 0 && a.Predicted > 0 {
		d.Say("Afterwards the critical path is %s.%s", a.spentOn(a.After, a.Predicted), a.beyond())
	}
	if a.PhaseTime != nil {
		d.Say("The phase is %s of the critical path, so the gain is %s of it. What the same changes gain outside it is not counted.",
			a.time(*a.PhaseTime), percentOf(a.Makespan-a.Predicted, *a.PhaseTime))
	}
	if a.Network != nil {
		d.Say("%s", a.networkRemark(a.Network))
	}
	if remark := a.balanceRemark(a.Balance); remark != "" {
		d.Say("%s", remark)
	}
	a.sayMoldable(d)
}

func (a advice) assumed() string {
	limits, model := "", "any task can run on any processor"
	if a.Loop == nil {
		model = a.assumption(a.Model)
	}
	if len(a.options.Limits)+len(a.run.Limits) > 0 {
		limits = " without a limit of its own"
	}
	return fmt.Sprintf("Assumed: at most %s can come off a %s%s, evenly wherever it runs; %s.", units.Percent(a.options.MaxImprovement), a.noun(), limits, model)
}

// pathLength is that of the critical path which the plan's figures refer to.
func (a advice) pathLength() float64 {
	if a.Loop != nil {
		return a.Loop.Untuned
	}
	return a.Makespan
}

func (a advice) weighsEffort() bool { return a.options.Budget != nil || a.options.Goal != nil }

func (a advice) showRecommendations(d *Document) {
	header := []string{a.heading(), "Source", "Take off", "That is", "Profile", "Critical path", "Gain alone"}
	if a.weighsEffort() {
		header = append(header, "Effort")
	}
	d.show(header, 2, len(a.Recommendations), func(i int) []string {
		r := a.Recommendations[i]
		alone := ""
		if r.GainAlone != nil {
			alone = units.Percent(*r.GainAlone)
		}
		return []string{
			r.Type, briefSource(r.Function), units.Percent(r.Improvement), a.time(r.Improvement*r.Total) + " of " + a.time(r.Total),
			percentOf(r.Total, a.CodeTime), percentOf(r.Critical, a.pathLength()), alone, units.Number(r.Effort),
		}[:len(header)]
	})
	var enough []string
	for _, r := range a.Recommendations {
		if r.Improvement < r.Limit {
			enough = append(enough, printable.Short(r.Type))
		}
	}
	note := "Each is at its limit."
	switch {
	case len(enough) > 0 && (a.weighsEffort() || a.Steps != nil):
		note = ""
	case len(enough) > 3:
		note = "Where the share is below the limit, taking off more gains nothing."
	case len(enough) > 0:
		note = fmt.Sprintf("Taking more off %s gains nothing.", joinWithAnd(enough))
	}
	d.Say("%s", strings.TrimSpace("Take that share off each one's own time, which is summed over all processors. "+note))
}

var ordinals = [...]string{"first", "second", "third", "fourth", "fifth"}

// idleLeaders names the types that a flat profile would suggest in vain.
func (a advice) idleLeaders() string {
	var sentences []string
	for i, leader := range a.Leaders[:min(len(a.Leaders), len(ordinals))] {
		share := leader.Total / a.CodeTime
		if share < smallestLeader || leader.Limit == 0 || *leader.GainAlone >= min(negligibleGain, negligiblePart*share*leader.Limit) {
			continue
		}
		why := "another path is at least as long"
		switch {
		case len(a.Recommendations) > 1 && slices.ContainsFunc(a.Recommendations, func(r advisor.Candidate) bool { return r.Type == leader.Type }):
			why = "it pays only together with the others"
		case leader.Critical*leader.Limit >= negligibleGain*a.Makespan:
			why = "another path is nearly as long"
		case leader.Critical > 0:
			why = "little of it is on the critical path"
		}
		sentences = append(sentences, fmt.Sprintf("%s, %s in the profile (%s), gains nothing alone: %s.", printable.Short(leader.Type), ordinals[i], units.Percent(share), why))
	}
	return strings.Join(sentences, " ")
}

// beyond says what a plan without a limit on its size would reach.
func (a advice) beyond() string {
	if a.Predicted-a.Floor < negligibleGain*a.Makespan {
		return " " + a.blindSpot.hedged(fmt.Sprintf("tuning more %ss adds little or nothing.", a.noun()))
	}
	return fmt.Sprintf(" Tuning every %s to its limit would reach %s.", a.noun(), a.time(a.Floor))
}
