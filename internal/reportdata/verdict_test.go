package reportdata

import (
	"slices"
	"testing"

	"github.com/pathtune/pathtune/advisor"
	"github.com/pathtune/pathtune/internal/replay"
)

var muchUnexplained = replay.Unmodelled{Share: 0.5}

// planOf is a proved plan that takes a run from 100 to the predicted time, where 50 is possible with all types.
func planOf(predicted float64, changes ...func(*advisor.Plan)) *advisor.Plan {
	plan := &advisor.Plan{Prediction: advisor.Prediction{Makespan: 100, Predicted: predicted}, Floor: 50, CodeTime: 100, Optimal: true}
	if predicted < 100 {
		plan.Recommendations = []advisor.Candidate{{Usage: advisor.Usage{Type: "a"}}}
	}
	for _, change := range changes {
		change(plan)
	}
	return plan
}

func unproved(plan *advisor.Plan)     { plan.Optimal = false }
func redispatched(plan *advisor.Plan) { plan.Model = advisor.Redispatched }
func rescheduled(plan *advisor.Plan)  { plan.Loop = &advisor.Loop{} }
func atFloor(plan *advisor.Plan)      { plan.Floor = plan.Predicted }
func missingGoal(plan *advisor.Plan)  { plan.MissesGoal = true }
func byPathMethod(plan *advisor.Plan) { plan.Steps = &advisor.PathSteps{} }
func pathByPath(plan *advisor.Plan) {
	plan.Steps = &advisor.PathSteps{Separate: make([]advisor.SeparatePath, 2)}
}

var (
	topThree = advisor.Options{Top: 3}
	goal     = advisor.Options{Goal: new(0.1)}
	malus    = advisor.Options{Malus: 0.1}
	budget   = advisor.Options{Budget: new(1.0)}
)

func TestWhichVerdictLeads(t *testing.T) {
	for name, c := range map[string]struct {
		plan       *advisor.Plan
		options    advisor.Options
		unmodelled replay.Unmodelled
		want       Verdict
	}{
		"any recommendation":     {plan: planOf(90, unproved, rescheduled), unmodelled: muchUnexplained, want: SpeedUp},
		"a schedule alone":       {plan: planOf(100, rescheduled, unproved), want: OnlyReschedule},
		"an unfinished search":   {plan: planOf(100, unproved), unmodelled: muchUnexplained, want: NothingFound},
		"a blind model":          {plan: planOf(100, atFloor), unmodelled: muchUnexplained, want: NothingInModel},
		"blind, and goal missed": {plan: planOf(100, missingGoal), options: goal, unmodelled: muchUnexplained, want: NothingInModel},
		"blind, but goal met":    {plan: planOf(100), options: goal, unmodelled: muchUnexplained, want: GoalAlreadyMet},
		"limits of zero":         {plan: planOf(100, atFloor), options: malus, want: NoGainAtLimits},
		"a malus":                {plan: planOf(100), options: malus, want: NoGainAboveMalus},
		"a budget":               {plan: planOf(100), options: budget, want: NoGainWithinRules},
		"the path method":        {plan: planOf(100, byPathMethod), want: NoGainWithinRules},
		"too few types":          {plan: planOf(100), options: topThree, want: TiedPaths},
	} {
		if got := VerdictOf(c.plan, c.options, c.unmodelled); got != c.want {
			t.Errorf("%s: got verdict %d, want %d", name, got, c.want)
		}
	}
}

func TestWhatMayBeClaimed(t *testing.T) {
	for name, c := range map[string]struct {
		plan       *advisor.Plan
		options    advisor.Options
		unmodelled replay.Unmodelled
		want       Proof
	}{
		"rescheduled":       {plan: planOf(90, rescheduled), unmodelled: muchUnexplained, want: UnprovedSchedule},
		"a blind model":     {plan: planOf(90), options: topThree, unmodelled: muchUnexplained, want: UnprovedModel},
		"a changing order":  {plan: planOf(90, unproved, redispatched), options: goal, want: UnprovedOrder},
		"stopped early":     {plan: planOf(90, unproved), options: goal, want: UnprovedSearch},
		"a goal met":        {plan: planOf(90), options: goal, want: LeastEffort},
		"a goal missed":     {plan: planOf(95, missingGoal), options: goal, want: BestInLimits},
		"a malus":           {plan: planOf(90), options: malus, want: BestAfterMalus},
		"a budget":          {plan: planOf(90), options: budget, want: BestInBudget},
		"separate paths":    {plan: planOf(90, pathByPath), want: BestForEachPath},
		"the path method":   {plan: planOf(90, byPathMethod), want: BestOfPathMethod},
		"a number of types": {plan: planOf(90, redispatched), options: topThree, want: BestOfTop},
	} {
		if got := ProofOf(c.plan, c.options, c.unmodelled); got != c.want {
			t.Errorf("%s: got proof %d, want %d", name, got, c.want)
		}
	}
}

func TestAHeadlineNeedsHalfAPercent(t *testing.T) {
	for name, c := range map[string]struct {
		plan    *advisor.Plan
		options advisor.Options
		want    Headline
	}{
		"0.6%":             {plan: planOf(99.4), want: WorthDoing},
		"0.4%":             {plan: planOf(99.6), want: GainsAlmostNothing},
		"0.4% as a goal":   {plan: planOf(99.6), options: goal, want: WorthDoing},
		"none under rules": {plan: planOf(100), want: RulesAllowNoGain},
		"none at all":      {plan: planOf(100, atFloor), want: NothingGains},
	} {
		if got := HeadlineOf(c.plan, c.options); got != c.want {
			t.Errorf("%s: got headline %d, want %d", name, got, c.want)
		}
	}
}

func TestAGoalIsOutOfReachOnlyAfterACompleteSearch(t *testing.T) {
	if !IsGoalOutOfReach(planOf(95, missingGoal)) || IsGoalOutOfReach(planOf(95, missingGoal, unproved)) {
		t.Error("only the proved plan shows that")
	}
}

func TestFalseLeads(t *testing.T) {
	leader := func(name string, total, critical, limit, gain float64) advisor.Candidate {
		return advisor.Candidate{Usage: advisor.Usage{Type: name, Total: total, Critical: critical}, Limit: limit, GainAlone: &gain}
	}
	for _, c := range []struct {
		leader advisor.Candidate
		want   []NoGainReason
	}{
		{leader("off the path", 40, 0, 0.3, 0), []NoGainReason{OffThePath}},
		{leader("0.3 of 100 can come off", 40, 1, 0.3, 0.003), []NoGainReason{LittleOnThePath}},
		{leader("6 can come off, to no avail", 40, 20, 0.3, 0.001), []NoGainReason{NextPathIsClose}},
		{leader("planned", 40, 20, 0.3, 0), []NoGainReason{NeedsTheOthers}},
		{leader("gains", 40, 20, 0.3, 0.006), nil},
		{leader("gains all that its low limit allows", 40, 40, 0.01, 0.004), nil},
		{leader("cannot be tuned", 40, 0, 0, 0), nil},
		{leader("too small to tempt", 4, 0, 0.3, 0), nil},
	} {
		plan := planOf(90)
		plan.Recommendations = append(plan.Recommendations, advisor.Candidate{Usage: advisor.Usage{Type: "planned"}})
		plan.Leaders = []advisor.Candidate{c.leader}

		var got []NoGainReason
		for _, lead := range FalseLeads(plan) {
			got = append(got, lead.Reason)
		}
		if !slices.Equal(got, c.want) {
			t.Errorf("%s: got %v, want %v", c.leader.Type, got, c.want)
		}
	}
}

func TestRemediesThatGainNothingAreLeftOut(t *testing.T) {
	plan := planOf(90)
	plan.Bottlenecks = &advisor.Bottlenecks{UnlimitedCores: 99.9, WithoutQuotas: 99.9, WithoutOverhead: 70}
	want := []Remedy{{Kind: Tuning, Makespan: 90}, {Kind: NoOverhead, Makespan: 70}}
	if got := (&Overview{Plan: plan}).Remedies(); !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}

func TestMoreCoresAreNoLossBesideRequests(t *testing.T) {
	plan := planOf(90)
	plan.Bottlenecks = &advisor.Bottlenecks{UnlimitedCores: 105, WithoutQuotas: 60}
	want := []Remedy{{Kind: TuningAlone, Makespan: 90}, {Kind: EnoughCores, Makespan: 100}, {Kind: NoLimits, Makespan: 60}}
	if got := RemediesBesideRequests(plan); !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}
