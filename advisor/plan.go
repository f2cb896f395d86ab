package advisor

import (
	"github.com/pathtune/pathtune/internal/base/hidden"
	"github.com/pathtune/pathtune/internal/base/units"
	"github.com/pathtune/pathtune/internal/diagnose"
	"github.com/pathtune/pathtune/internal/replay"
	"github.com/pathtune/pathtune/internal/requests"
	"github.com/pathtune/pathtune/internal/warning"
)

// Plan is the advice.
type Plan struct {
	Prediction
	// Optimal is set if no plan under the same options is better.
	Optimal bool
	// Bound is a makespan that no plan under the same options can beat. It is nil under a malus or a goal that was met,
	// which do not ask for the shortest run.
	Bound *float64
	// Floor is the makespan with every type at its limit.
	Floor float64
	// FloorRange is to Floor what Range is to Predicted.
	FloorRange *Range
	Effort     float64
	// MissesGoal is set if the goal is out of reach. The plan then comes as near to it as it can.
	MissesGoal bool
	// Recommendations come in order of the time that they take off the critical path.
	Recommendations []Candidate
	// Leaders are the few types of code with the most time, each at its limit, the largest first.
	Leaders []Candidate
	// CodeTime is the time of all code on all processors.
	CodeTime float64
	// Sweeps is how often the search replayed the graph.
	Sweeps int

	// Runs is nil except from AdviseOnAverage. It has the outcome in each.
	Runs []RunOutcome
	// Loop is nil except from AdviseAndReschedule.
	Loop *Loop
	// Steps is nil except under PathMethod.
	Steps *PathSteps
	// Network is nil unless communication leads the critical path.
	Network *Network
	// Balance is nil unless the run is data-parallel. It has the few functions most out of balance, and no processors.
	Balance *Balance
	// Link is nil unless a master sends the tasks their files.
	Link *Link
	// Bottlenecks is nil unless the run is a workflow's.
	Bottlenecks *Bottlenecks
	// Headroom is the same.
	//
	// Deprecated: Use Bottlenecks.
	Headroom *Headroom
	// PhaseTime is the part of the critical path within the phase that the run was confined to, or nil.
	PhaseTime *float64

	planExtras //nolint:unused // it is reached through hidden.Of
}

// planExtras is what a report needs of a plan beyond its released fields.
type planExtras = hidden.Part[struct { //nolint:unused // see Plan
	// LimitByType is the most that can come off each type of the run, which after a Loop is that Loop's Run.
	LimitByType []float64
	// Requests is the advice on what a workflow's steps should ask for, or nil.
	Requests *requests.Comparison
	// These are as in diagnose.Findings.
	Waits       []diagnose.WaitState
	Lock        *diagnose.LockContention
	ShortRegion *diagnose.ShortRegion
	MoreWorkers *replay.MoreWorkers
	GPU         *diagnose.GPULimits
	// Explanation has the lines and callees of the Recommendations, and why they are slow.
	Explanation diagnose.Explanation
}]

// Candidate is a type with an improvement.
type Candidate struct {
	Usage
	Improvement float64
	Limit       float64
	// Effort is what the improvement costs.
	Effort float64
	// GainAlone is the share of the makespan saved if nothing else changes. It is nil where it was not worked out.
	GainAlone *float64
	// RangeAlone has the makespans then, if the plan has a Range.
	RangeAlone *Range
}

// sharesByName returns the plan's improvement of each type.
func (p *Plan) sharesByName() map[string]float64 {
	shares := map[string]float64{}
	for _, r := range p.Recommendations {
		shares[r.Type] = r.Improvement
	}
	return shares
}

func (p *Plan) warnOfMissedGoal(options Options) {
	if p.MissesGoal && p.Range != nil {
		least, most := p.Range.Gains(p.Makespan)
		p.warn(warning.GoalOutOfReach, "the goal of %s is not reached in the recorded order; the best plan found gains %s to %s",
			units.Percent(*options.Goal), units.Percent(least), units.Percent(most))
	} else if p.MissesGoal {
		p.warn(warning.GoalOutOfReach, "the goal of %s is not reached; the best plan found gains %s",
			units.Percent(*options.Goal), units.Percent(p.Gain()))
	}
}
