package report

import (
	"fmt"

	"github.com/pathtune/pathtune/advisor"
	"github.com/pathtune/pathtune/internal/base/units"
)

func (a advice) missedGoal() string {
	if !a.MissesGoal || !a.Optimal {
		return ""
	}
	return a.blindSpot.hedged(fmt.Sprintf("the goal of %s is out of reach: the most that a plan%s gains is %s. ",
		units.Percent(*a.options.Goal), a.rules(), units.Percent(a.Gain())))
}

func (a advice) sayNothingHelps(d *Document) {
	var verdict string
	switch {
	case !a.Optimal:
		verdict = "The search found nothing that helps. " + a.proof()
	case a.blindSpot.IsLarge() && (a.options.Goal == nil || a.MissesGoal):
		verdict = "No plan was found for the part of the run that the model explains."
	case a.Floor >= a.Makespan:
		verdict = fmt.Sprintf("No %s shortens the run within its limit.", a.noun())
	case a.options.Goal != nil && !a.MissesGoal:
		verdict = "The goal is met as it is."
	case a.options.Malus > 0:
		verdict = fmt.Sprintf("No plan gains its malus of %s for each %s.", units.Percent(a.options.Malus), a.noun())
	case a.options.Budget != nil || a.Steps != nil:
		verdict = fmt.Sprintf("No plan%s shortens the run.", a.rules())
	default:
		verdict = fmt.Sprintf("No choice of %s shortens the run: several paths are equally long.", units.Count(a.options.Top, a.noun()))
	}
	if a.Makespan == 0 {
		d.Say("%s The run takes no time.", verdict)
		return
	}
	d.Say("%s%s Its %s go to %s.%s", a.missedGoal(), verdict, a.time(a.Makespan), a.spentOn(a.After, a.Makespan), a.beyond())
}

// rules words what narrows the choice, to follow "plan".
func (a advice) rules() (text string) {
	if a.options.Top > 0 {
		text += " with up to " + units.Count(a.options.Top, a.noun())
	}
	if a.options.Budget != nil {
		text += " within the budget of " + units.Number(*a.options.Budget)
	}
	if a.Steps != nil {
		text += " of the path method"
	}
	return text
}

// withoutProof claims nothing about other plans, since they may act on the time that the model does not explain.
func (a advice) withoutProof() string {
	const doubt = "Another plan may well be better, since so much of the run is not explained."
	if a.weighsEffort() {
		return fmt.Sprintf("It takes an effort of %s. %s", units.Number(a.Effort), doubt)
	}
	return doubt
}

func (a advice) proof() string {
	switch {
	case a.Loop != nil:
		return fmt.Sprintf("It comes from %s of tuning and rescheduling, and is not proved best.", units.Count(a.Loop.Rounds, "round"))
	case a.blindSpot.IsLarge():
		return a.withoutProof()
	case !a.Optimal && a.Model == advisor.Redispatched && a.Bound != nil:
		return fmt.Sprintf("Since the order changes with the times, this is not proved best; no plan%s can get below %s in any order.", a.rules(), a.time(*a.Bound))
	case !a.Optimal && a.Model == advisor.Redispatched:
		return "Since the order changes with the times, this is not proved best."
	case !a.Optimal && a.Bound != nil:
		return fmt.Sprintf("The search stopped early, so this is not proved best; no plan can get below %s.", a.time(*a.Bound))
	case !a.Optimal:
		return "The search stopped early, so this is not proved best."
	case a.options.Goal != nil && !a.MissesGoal:
		return fmt.Sprintf("It takes an effort of %s, and no plan%s reaches the goal with less.", units.Number(a.Effort), a.rules())
	case a.options.Malus > 0:
		return fmt.Sprintf("No plan%s gains more after a malus of %s for each %s.", a.rules(), units.Percent(a.options.Malus), a.noun())
	case a.options.Budget != nil:
		return fmt.Sprintf("It takes an effort of %s, and no plan%s gains more.", units.Number(a.Effort), a.rules())
	case a.Steps != nil && len(a.Steps.Separate) > 0:
		return "It joins the best plan for each critical path."
	case a.Steps != nil && len(a.Steps.Rounds) == 1:
		return fmt.Sprintf("No plan%s gains more.", a.rules())
	case a.Steps != nil:
		return fmt.Sprintf("No plan%s gains more in %s.", a.rules(), units.Count(len(a.Steps.Rounds), "round"))
	case a.options.Top == 0:
		return "No plan within the limits gains more."
	}
	return fmt.Sprintf("No other choice of up to %s gains more.", units.Count(a.options.Top, a.noun()))
}
