package report

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/pathtune/pathtune/advisor"
	"github.com/pathtune/pathtune/internal/units"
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
	return write(out, advice{wording{run, options.By}, options, plan}, plan.Warnings)
}

type advice struct {
	wording
	options advisor.Options
	*advisor.Plan
}

func (a advice) document() *document {
	d := a.begin()
	if len(a.Recommendations) == 0 {
		a.sayNothingHelps(d)
	} else {
		d.say("Speed up %s. %s %s", units.Count(len(a.Recommendations), a.noun()), a.outcome(a.Prediction), a.proof())
		a.showRecommendations(d)
	}
	if idle := a.idleLeaders(); idle != "" {
		d.say("%s", idle)
	}
	if len(a.Recommendations) > 0 && a.Predicted > 0 {
		d.say("Afterwards the critical path is %s.%s", a.spentOn(a.After, a.Predicted), a.beyond())
	}
	limits := ""
	if len(a.options.Limits)+len(a.run.Limits) > 0 {
		limits = " without a limit of its own"
	}
	d.say("Assumed: at most %s can come off a %s%s, evenly wherever it runs; %s.", units.Percent(a.options.MaxImprovement), a.noun(), limits, a.fixedModel())
	return d
}

func (a advice) sayNothingHelps(d *document) {
	verdict := fmt.Sprintf("No %s shortens the run within its limit.", a.noun())
	switch {
	case !a.Optimal:
		verdict = "The search found nothing that helps. " + a.proof()
	case a.Floor < a.Makespan && a.options.Top > 0:
		verdict = fmt.Sprintf("No choice of %s shortens the run: several paths are equally long.", units.Count(a.options.Top, a.noun()))
	}
	if a.Makespan == 0 {
		d.say("%s The run takes no time.", verdict)
		return
	}
	d.say("%s Its %s go to %s.%s", verdict, a.time(a.Makespan), a.spentOn(a.After, a.Makespan), a.beyond())
}

func (a advice) proof() string {
	switch {
	case !a.Optimal:
		return fmt.Sprintf("The search stopped early, so this is not proved best; no plan can get below %s.", a.time(a.Bound))
	case a.options.Top == 0:
		return "No plan within the limits gains more."
	}
	return fmt.Sprintf("No other choice of up to %s gains more.", units.Count(a.options.Top, a.noun()))
}

func (a advice) showRecommendations(d *document) {
	header := []string{a.heading(), "Source", "Take off", "That is", "Profile", "Critical path", "Gain alone"}
	d.show(header, 2, len(a.Recommendations), func(i int) []string {
		r := a.Recommendations[i]
		alone := ""
		if r.GainAlone != nil {
			alone = units.Percent(*r.GainAlone)
		}
		return []string{
			r.Type, r.Function.Source(), units.Percent(r.Improvement), a.time(r.Improvement*r.Total) + " of " + a.time(r.Total),
			percentOf(r.Total, a.CodeTime), percentOf(r.Critical, a.Makespan), alone,
		}
	})
	var enough []string
	for _, r := range a.Recommendations {
		if r.Improvement < r.Limit {
			enough = append(enough, shorten(r.Type))
		}
	}
	note := "Each is at its limit."
	switch {
	case len(enough) > 3:
		note = "Where the share is below the limit, taking off more gains nothing."
	case len(enough) > 0:
		note = fmt.Sprintf("Taking more off %s gains nothing.", joinWithAnd(enough))
	}
	d.say("Take that share off each one's own time, which is summed over all processors. %s", note)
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
		sentences = append(sentences, fmt.Sprintf("%s, %s in the profile (%s), gains nothing alone: %s.", shorten(leader.Type), ordinals[i], units.Percent(share), why))
	}
	return strings.Join(sentences, " ")
}

// beyond says what a plan without a limit on its size would reach.
func (a advice) beyond() string {
	if a.Predicted-a.Floor < negligibleGain*a.Makespan {
		return fmt.Sprintf(" Tuning more %ss adds little or nothing.", a.noun())
	}
	return fmt.Sprintf(" Tuning every %s (--top all) would reach %s.", a.noun(), a.time(a.Floor))
}

type adviceJSON struct {
	outcomeJSON
	Optimal         bool            `json:"optimal"`
	Bound           float64         `json:"bound"`
	Floor           float64         `json:"floor"`
	Sweeps          int             `json:"sweeps"`
	Recommendations []candidateJSON `json:"recommendations"`
	Leaders         []candidateJSON `json:"profile_leaders"`
	afterJSON
}

type candidateJSON struct {
	Type         string   `json:"type"`
	Improvement  float64  `json:"improvement"`
	Source       *string  `json:"source"`
	Limit        float64  `json:"limit"`
	TotalTime    float64  `json:"total_time"`
	CriticalTime float64  `json:"critical_time"`
	GainAlone    *float64 `json:"gain_alone"`
}

func candidatesJSON(candidates []advisor.Candidate) []candidateJSON {
	list := make([]candidateJSON, len(candidates))
	for i, c := range candidates {
		list[i] = candidateJSON{c.Type, c.Improvement, optional(c.Function.Source()), c.Limit, c.Total, c.Critical, c.GainAlone}
	}
	return list
}

func (a advice) json() adviceJSON {
	return adviceJSON{
		outcomeJSON: a.outcomeJSON(a.Prediction), Optimal: a.Optimal, Bound: a.Bound, Floor: a.Floor, Sweeps: a.Sweeps,
		Recommendations: candidatesJSON(a.Recommendations), Leaders: candidatesJSON(a.Leaders), afterJSON: newAfterJSON(a.Prediction),
	}
}

func (a advice) csv() [][]string {
	rows := [][]string{{"type", "improvement", "source", "limit", "total_time", "critical_time", "gain_alone", "makespan", "predicted", "gain", "optimal"}}
	for _, r := range a.Recommendations {
		rows = append(rows, []string{
			csvText(r.Type), csvNumber(r.Improvement), csvText(r.Function.Source()), csvNumber(r.Limit), csvNumber(r.Total), csvNumber(r.Critical),
			csvOptional(r.GainAlone), csvNumber(a.Makespan), csvNumber(a.Predicted), csvNumber(a.Gain()), strconv.FormatBool(a.Optimal),
		})
	}
	return rows
}
