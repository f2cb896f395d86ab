package reportdata

import (
	"slices"

	"github.com/pathtune/pathtune/advisor"
)

// All three are judgements.
const (
	// ProfileRanks is how far down a flat profile a user would look for something to tune.
	ProfileRanks = 5
	// temptingShare is the least share of the profile at which a user would think a type worth tuning.
	temptingShare = 0.05
	// keptPromise is the part of what its share of the profile promises that a type must gain, to be no false lead.
	// Without it, any type with a very low limit would be called one.
	keptPromise = 0.1
)

// FalseLead is a type that a flat profile suggests, and that gains nothing alone.
type FalseLead struct {
	Type string
	// Rank is its place in the profile, from 0 and below ProfileRanks. Share is its part of the time of all code.
	Rank   int
	Share  float64
	Reason NoGainReason
}

// NoGainReason says why a type gains nothing alone.
type NoGainReason int

// The reasons.
const (
	OffThePath      NoGainReason = iota // none of it is on the critical path
	LittleOnThePath                     // too little of it is
	NextPathIsClose                     // enough of it is, but another path takes over at once
	NeedsTheOthers                      // it is in the plan, and pays together with the rest of that
)

// FalseLeads returns them in the order of the profile.
func FalseLeads(plan *advisor.Plan) []FalseLead {
	var leads []FalseLead
	for rank, leader := range plan.Leaders[:min(len(plan.Leaders), ProfileRanks)] {
		share := leader.Total / plan.CodeTime
		if share < temptingShare || leader.Limit == 0 {
			continue
		}
		// Where the run is mostly waiting, all that comes off the code is a smaller share of it than of the profile.
		promise := min(share, leader.Total/plan.Makespan) * leader.Limit
		enough := min(NegligibleGain, keptPromise*promise)
		if *leader.GainAlone >= enough || leader.RangeAlone != nil && Gain(plan.Makespan, leader.RangeAlone.Shortest) >= enough {
			continue
		}
		leads = append(leads, FalseLead{Type: leader.Type, Rank: rank, Share: share, Reason: whyNoGain(plan, leader)})
	}
	return leads
}

func whyNoGain(plan *advisor.Plan, leader advisor.Candidate) NoGainReason {
	isPlanned := slices.ContainsFunc(plan.Recommendations, func(planned advisor.Candidate) bool { return planned.Type == leader.Type })
	switch {
	case isPlanned && len(plan.Recommendations) > 1:
		return NeedsTheOthers
	case leader.Critical*leader.Limit >= NegligibleGain*plan.Makespan:
		return NextPathIsClose
	case leader.Critical > 0:
		return LittleOnThePath
	}
	return OffThePath
}
