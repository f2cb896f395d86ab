package reportdata

import (
	"cmp"
	"slices"

	"github.com/pathtune/pathtune/advisor"
	"github.com/pathtune/pathtune/internal/base/hidden"
	"github.com/pathtune/pathtune/internal/diagnose"
)

// Option is one thing that a user could do, by itself, and its gain.
type Option struct {
	Kind OptionKind
	Gain float64
	// Range is only for Tune. It has the least and the most gain, where those are far apart.
	Range *[2]float64
	// Evidence is only for Mend.
	Evidence diagnose.Evidence
	// MergesRegions is only for ForkLess. The barrier that stays between them may take over some of the fork's cost.
	MergesRegions bool
}

// OptionKind says what is done.
type OptionKind int

// The kinds of option.
const (
	Tune          OptionKind = iota // the plan
	EvenOut                         // the most uneven function
	FasterNetwork                   // half the time for all communication
	Mend                            // a cause that the recording shows in the code
	FreeLock
	ForkLess
	AddWorkers // twice as many
)

// IsUpperBound reports whether the gain takes a cost to vanish, of which a real change will leave a part.
func (o Option) IsUpperBound() bool {
	return o.Kind == Mend && o.Evidence.Saving == 1 || o.Kind == FreeLock || o.Kind == AddWorkers || o.MergesRegions
}

// likelyGain is the middle of a range.
func (o Option) likelyGain() float64 {
	if o.Range == nil {
		return o.Gain
	}
	return (o.Range[0] + o.Range[1]) / 2
}

func tuning(plan *advisor.Plan) Option {
	option := Option{Kind: Tune, Gain: plan.Gain()}
	if IsWide(plan.Range, plan.Makespan) {
		least, most := plan.Range.Gains(plan.Makespan)
		option.Range = &[2]float64{least, most}
	}
	return option
}

// RankedOptions returns the plan and all else that is known to help, the largest gain first.
func RankedOptions(plan *advisor.Plan) (options []Option) {
	if len(plan.Recommendations) > 0 {
		options = append(options, tuning(plan))
	}
	if uneven := WorthEveningOut(plan.Balance); len(uneven) > 0 {
		options = append(options, Option{Kind: EvenOut, Gain: uneven[0].Gain})
	}
	if plan.Network != nil && plan.Network.HalvedGain != nil {
		options = append(options, Option{Kind: FasterNetwork, Gain: *plan.Network.HalvedGain})
	}

	extras := hidden.Of(plan)
	for _, evidence := range extras.Explanation.Evidence {
		options = append(options, Option{Kind: Mend, Gain: evidence.Gain, Evidence: evidence})
	}
	if extras.Lock != nil {
		options = append(options, Option{Kind: FreeLock, Gain: extras.Lock.Gain})
	}
	if extras.ShortRegion != nil {
		options = append(options, Option{Kind: ForkLess, Gain: extras.ShortRegion.Gain, MergesRegions: extras.ShortRegion.ShouldMerge})
	}
	if extras.MoreWorkers != nil {
		options = append(options, Option{Kind: AddWorkers, Gain: extras.MoreWorkers.Gain})
	}
	slices.SortStableFunc(options, func(a, b Option) int { return cmp.Compare(b.likelyGain(), a.likelyGain()) })
	return options
}

// OptionsOnSameHardware leaves out more workers. That gain is mostly the largest, and only a user knows what it costs.
func OptionsOnSameHardware(plan *advisor.Plan) []Option {
	return slices.DeleteFunc(RankedOptions(plan), func(option Option) bool { return option.Kind == AddWorkers })
}

// IsPlanOfProfile reports whether a plan is just the tunable types with the most time, each at its limit.
// It is false for a plan of more types than the leaders that it knows.
func IsPlanOfProfile(plan *advisor.Plan) bool {
	tunable := slices.DeleteFunc(slices.Clone(plan.Leaders), func(leader advisor.Candidate) bool { return leader.Limit == 0 })
	count := len(plan.Recommendations)
	if count == 0 || count > len(tunable) || plan.Loop != nil {
		return false
	}
	for _, planned := range plan.Recommendations {
		leads := slices.ContainsFunc(tunable[:count], func(leader advisor.Candidate) bool { return leader.Type == planned.Type })
		if !leads || planned.Improvement < planned.Limit-visibleShare {
			return false
		}
	}
	return true
}
