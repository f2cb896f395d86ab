package reportdata

import (
	"github.com/pathtune/pathtune/advisor"
	"github.com/pathtune/pathtune/internal/replay"
)

// Verdict is what advice opens with.
type Verdict int

// The verdicts. All but the first two give a reason why nothing is recommended.
const (
	SpeedUp           Verdict = iota // the plan has types to tune
	OnlyReschedule                   // tuning adds nothing to the best schedule
	NothingFound                     // the search found no gain, and did not prove that there is none
	NothingInModel                   // the model has no gain, but leaves much of the run unexplained
	NoGainAtLimits                   // the run is as long with every type at its limit
	GoalAlreadyMet                   // the goal asks for no change
	NoGainAboveMalus                 // no type gains its malus
	NoGainWithinRules                // the budget, or the path method, allows no gain
	TiedPaths                        // it would take more types than Top to shorten all critical paths
)

// VerdictOf says what a plan comes to. The options are those that it was made under.
func VerdictOf(plan *advisor.Plan, options advisor.Options, unmodelled replay.Unmodelled) Verdict {
	meetsGoal := options.Goal != nil && !plan.MissesGoal
	switch {
	case len(plan.Recommendations) > 0:
		return SpeedUp
	case plan.Loop != nil:
		return OnlyReschedule
	case !plan.Optimal:
		return NothingFound
	case unmodelled.IsLarge() && !meetsGoal && (options.Malus == 0 || plan.Floor >= plan.Makespan):
		return NothingInModel
	case plan.Floor >= plan.Makespan:
		return NoGainAtLimits
	case meetsGoal:
		return GoalAlreadyMet
	case options.Malus > 0:
		return NoGainAboveMalus
	case options.Budget != nil || plan.Steps != nil:
		return NoGainWithinRules
	}
	return TiedPaths
}

// Proof is what may be claimed for a plan against all others.
type Proof int

// The claims. The first five say why a plan is not proved best.
const (
	UnprovedSchedule Proof = iota // it comes from rounds of tuning and rescheduling
	UnprovedRange                 // the gains of all plans are only known as ranges
	UnprovedModel                 // other plans may act on the time that the model does not explain
	UnprovedOrder                 // the order of the tasks changes with their times
	UnprovedSearch                // the search stopped early
	LeastEffort                   // no plan reaches the goal with less effort
	BestAfterMalus                // no plan gains more, once each type has paid its malus
	BestInBudget                  // no plan within the budget gains more
	BestForEachPath               // the path method solved each critical path on its own
	BestOfPathMethod              // no plan of the path method gains more in as many rounds
	BestInLimits                  // no plan with any number of types gains more
	BestOfTop                     // no other choice of as many types gains more
)

// ProofOf returns the strongest claim that holds.
func ProofOf(plan *advisor.Plan, options advisor.Options, unmodelled replay.Unmodelled) Proof {
	switch {
	case plan.Loop != nil:
		return UnprovedSchedule
	case IsWide(plan.Range, plan.Makespan):
		return UnprovedRange
	case unmodelled.IsLarge():
		return UnprovedModel
	case !plan.Optimal && plan.Model == advisor.Redispatched:
		return UnprovedOrder
	case !plan.Optimal:
		return UnprovedSearch
	case options.Goal != nil && !plan.MissesGoal:
		return LeastEffort
	case options.Malus > 0:
		return BestAfterMalus
	case options.Budget != nil:
		return BestInBudget
	case plan.Steps != nil && len(plan.Steps.Separate) > 0:
		return BestForEachPath
	case plan.Steps != nil:
		return BestOfPathMethod
	case options.Top == 0:
		return BestInLimits
	}
	return BestOfTop
}

// IsGoalOutOfReach reports whether no plan can meet the goal. That a search missed it is not enough, unless it was complete.
func IsGoalOutOfReach(plan *advisor.Plan) bool {
	return plan.MissesGoal && plan.Optimal && plan.Range == nil
}

// Headline is what a plan comes to, where there is room for only one sentence.
type Headline int

// The headlines.
const (
	WorthDoing         Headline = iota
	GainsAlmostNothing          // and no goal asked for so little
	RulesAllowNoGain            // there is none, but with every type at its limit there would be
	NothingGains
)

// HeadlineOf goes by the gain alone, where VerdictOf goes by what is recommended.
func HeadlineOf(plan *advisor.Plan, options advisor.Options) Headline {
	shortest := Shortest(plan.Predicted, plan.Range)
	switch {
	case shortest >= plan.Makespan && Shortest(plan.Floor, plan.FloorRange) >= plan.Makespan:
		return NothingGains
	case shortest >= plan.Makespan:
		return RulesAllowNoGain
	case Gain(plan.Makespan, shortest) < NegligibleGain && options.Goal == nil:
		return GainsAlmostNothing
	}
	return WorthDoing
}
