package report

import (
	"fmt"

	"github.com/pathtune/pathtune/advisor"
	"github.com/pathtune/pathtune/internal/base/units"
	"github.com/pathtune/pathtune/internal/reportdata"
)

// verdict is the paragraph that says what to do, what that gains, and how sure it is.
func (a advice) verdict() string {
	plan := a.plan
	verdict := reportdata.VerdictOf(plan, a.options, a.blindSpot.Unmodelled)
	switch {
	case verdict == reportdata.SpeedUp:
		action := fmt.Sprintf("Speed up %s.", units.Count(len(plan.Recommendations), a.noun()))
		return joinSentences(a.missedGoal(), action, a.outcome(plan.Prediction), a.proof())
	case verdict == reportdata.OnlyReschedule:
		return "Tune nothing. " + a.outcome(plan.Prediction)
	case plan.Makespan == 0:
		return a.whyNothingHelps(verdict) + " The run takes no time."
	}
	spent := fmt.Sprintf("Its %s go to %s.", a.time(plan.Makespan), a.spentOn(plan.After, plan.Makespan))
	return joinSentences(a.missedGoal(), a.whyNothingHelps(verdict), spent, a.beyondThePlan())
}

func (a advice) missedGoal() string {
	if !reportdata.IsGoalOutOfReach(a.plan) {
		return ""
	}
	return a.blindSpot.hedged(fmt.Sprintf("the goal of %s is out of reach: the most that a %s gains is %s.",
		units.Percent(*a.options.Goal), a.planUnderRules(), units.Percent(a.plan.Gain())))
}

func (a advice) whyNothingHelps(verdict reportdata.Verdict) string {
	switch verdict {
	case reportdata.NothingFound:
		return "The search found nothing that helps. " + a.proof()
	case reportdata.NothingInModel:
		return "No plan was found for the part of the run that the model explains."
	case reportdata.NoGainAtLimits:
		return fmt.Sprintf("No %s shortens the run within its limit.", a.noun())
	case reportdata.GoalAlreadyMet:
		return "The goal is met as it is."
	case reportdata.NoGainAboveMalus:
		return fmt.Sprintf("No plan gains its malus of %s for each %s.", units.Percent(a.options.Malus), a.noun())
	case reportdata.NoGainWithinRules:
		return fmt.Sprintf("No %s shortens the run.", a.planUnderRules())
	}
	return fmt.Sprintf("No choice of %s shortens the run: several paths are equally long.", units.Count(a.options.Top, a.noun()))
}

// planUnderRules is the word "plan" with what narrows the choice, as in "plan with up to 3 functions".
func (a advice) planUnderRules() string {
	words := "plan"
	if a.options.Top > 0 {
		words += " with up to " + units.Count(a.options.Top, a.noun())
	}
	if a.options.Budget != nil {
		words += " within the budget of " + units.Number(*a.options.Budget)
	}
	if a.plan.Steps != nil {
		words += " of the path method"
	}
	return words
}

// proof says how the plan compares with all others.
func (a advice) proof() string {
	plan := a.plan
	rival := a.planUnderRules()
	switch proof := reportdata.ProofOf(plan, a.options, a.blindSpot.Unmodelled); proof {
	case reportdata.UnprovedSchedule, reportdata.UnprovedRange, reportdata.UnprovedModel,
		reportdata.UnprovedOrder, reportdata.UnprovedSearch:
		if reportdata.WeighsEffort(a.options) && len(plan.Recommendations) > 0 {
			return fmt.Sprintf("It takes an effort of %s. %s", units.Number(plan.Effort), a.whyUnproved(proof))
		}
		return a.whyUnproved(proof)
	case reportdata.LeastEffort:
		return fmt.Sprintf("It takes an effort of %s, and no %s reaches the goal with less.", units.Number(plan.Effort), rival)
	case reportdata.BestAfterMalus:
		return fmt.Sprintf("No %s gains more after a malus of %s for each %s.", rival, units.Percent(a.options.Malus), a.noun())
	case reportdata.BestInBudget:
		return fmt.Sprintf("It takes an effort of %s, and no %s gains more.", units.Number(plan.Effort), rival)
	case reportdata.BestForEachPath:
		return "It joins the best plan for each critical path."
	case reportdata.BestOfPathMethod:
		if len(plan.Steps.Rounds) == 1 {
			return fmt.Sprintf("No %s gains more.", rival)
		}
		return fmt.Sprintf("No %s gains more in %s.", rival, units.Count(len(plan.Steps.Rounds), "round"))
	case reportdata.BestInLimits:
		return "No plan within the limits gains more."
	}
	return fmt.Sprintf("No other choice of up to %s gains more.", units.Count(a.options.Top, a.noun()))
}

func (a advice) whyUnproved(proof reportdata.Proof) string {
	plan := a.plan
	switch proof {
	case reportdata.UnprovedSchedule:
		return fmt.Sprintf("It comes from %s of tuning and rescheduling, and is not proved best.", units.Count(plan.Loop.Rounds, "round"))
	case reportdata.UnprovedRange:
		return "Another plan may be better at one end of it."
	case reportdata.UnprovedModel:
		const unproved = "Another plan may well be better, since so much of the run is not explained"
		if plan.Optimal || plan.Model == advisor.Fixed {
			return unproved + "."
		}
		return unproved + a.distanceToBound("in the model, ") + "."
	case reportdata.UnprovedOrder:
		return "Since the order changes with the times, this is not proved best" + a.distanceToBound("") + "."
	}

	const unproved = "The search stopped early, so this is not proved best"
	if plan.Bound == nil {
		return unproved + "."
	}
	return fmt.Sprintf("%s; no plan can %s.", unproved, a.bound(*plan.Bound, plan.Predicted))
}

// distanceToBound is a further clause on how far a plan on queues is from the best that any order allows, or nothing.
func (a advice) distanceToBound(opening string) string {
	plan := a.plan
	if plan.Bound == nil {
		return ""
	}
	clause := fmt.Sprintf("; %sno %s can %s in any order", opening, a.planUnderRules(), a.bound(*plan.Bound, plan.Predicted))
	if gap := *reportdata.GapToBound(plan); !units.IsTinyShare(gap) {
		clause += ", which would gain " + units.Percent(gap) + " more"
	}
	return clause
}
