package reportdata

import (
	"context"
	"math"
	"slices"

	"github.com/pathtune/pathtune/advisor"
	"github.com/pathtune/pathtune/internal/base/numeric"
	"github.com/pathtune/pathtune/internal/replay"
)

const (
	// usualLeaders is as many as the page has colours for.
	usualLeaders = 7
	// maxLeaders holds even for a plan with more types. It is a judgement of how many sliders can be handled.
	maxLeaders = 12
	// smallestLeader is the share of the profile, or of the critical path, that a type must exceed to fill up the leaders.
	// It is a judgement.
	smallestLeader = 0.001
	// leastReplaysOfALeader are those at its limit and at 100%.
	leastReplaysOfALeader = 2
)

// Leader is one of the types that matter most. Each gets a slider, a curve and a colour.
type Leader struct {
	Type  int
	Limit float64
	// Total is its time on all processors, and Critical that on the critical path.
	Total    float64
	Critical float64
	// Gain is that at its limit, alone.
	Gain float64
	// Samples has the makespan at every Step from 0 to 100%, where the curves or a Bound need that.
	Samples []float64
	// Curve has the exact corners, or else the samples.
	Curve []advisor.CurvePoint
	// Range goes with Gain, and Ranges is as in advisor.Curve. Both are nil unless the overview HasRanges.
	Range  *advisor.Range
	Ranges []advisor.Range
}

// chooseLeaders takes the plan's types, and then in turn those with most time in the profile and on the critical path.
func (o *Overview) chooseLeaders(ctx context.Context, limits []float64) {
	most := maxLeaders
	if ctx.Err() != nil {
		most = min(most, 1+replay.Affordable(o.model, replay.HastyBudget)/leastReplaysOfALeader)
	}

	critical := make([]float64, o.Types.Len())
	for _, part := range o.Types.CriticalPath().Times {
		critical[part.Type] = part.Time
	}

	chosen := o.plannedTypes()
	o.Planned = make([]float64, o.Types.Len())
	for i, k := range chosen {
		o.Planned[k] = o.Plan.Recommendations[i].Improvement
	}

	candidates := slices.DeleteFunc(codeTypes(o.Types), func(k int) bool {
		return o.Types.Total(k) <= smallestLeader*o.Plan.CodeTime && critical[k] <= smallestLeader*o.Plan.Makespan
	})
	byTotal := largestFirst(candidates, o.Types.Total)
	byCritical := largestFirst(byTotal, func(k int) float64 { return critical[k] })
	for rank := range candidates {
		for _, k := range []int{byTotal[rank], byCritical[rank]} {
			if len(chosen) < min(usualLeaders, most) && !slices.Contains(chosen, k) {
				chosen = append(chosen, k)
			}
		}
	}

	leading := min(len(chosen), most)
	o.RestOfPlan = chosen[leading:]
	for _, k := range chosen[:leading] {
		leader := Leader{Type: k, Limit: limits[k], Total: o.Types.Total(k), Critical: critical[k]}
		leader.Gain = o.gainAt(o.makespanAlone(leader, leader.Limit))
		o.Leaders = append(o.Leaders, leader)
	}
}

// plannedTypes returns the number of each recommended type, since a plan only has their names.
func (o *Overview) plannedTypes() []int {
	placeInPlan := map[string]int{}
	for place, recommended := range o.Plan.Recommendations {
		placeInPlan[recommended.Type] = place
	}
	planned := make([]int, len(o.Plan.Recommendations))
	for _, k := range codeTypes(o.Types) {
		if place, isPlanned := placeInPlan[o.Types.Name(k)]; isPlanned {
			planned[place] = k
		}
	}
	return planned
}

// typesWithSliders returns the leaders, and then the RestOfPlan.
func (o *Overview) typesWithSliders() []int {
	var types []int
	for _, leader := range o.Leaders {
		types = append(types, leader.Type)
	}
	return append(types, o.RestOfPlan...)
}

// makespanAlone returns the makespan if only the leader changes.
func (o *Overview) makespanAlone(leader Leader, share float64) float64 {
	cannotGain := leader.Critical == 0 && o.keepsOrder
	if share == 0 || cannotGain {
		return o.Makespan()
	}
	shares := make([]float64, o.Types.Len())
	shares[leader.Type] = share
	return o.model.Makespan(shares)
}

// gainAt does not let rounding pass for a gain or a loss.
func (o *Overview) gainAt(predicted float64) float64 {
	gain := Gain(o.Makespan(), predicted)
	if math.Abs(gain) <= numeric.TimeTolerance {
		return 0
	}
	return gain
}

// OtherTypes returns how many types of code take time, and are no leaders.
func (o *Overview) OtherTypes() int {
	count := 0
	for _, k := range codeTypes(o.Types) {
		if o.Types.Total(k) > 0 {
			count++
		}
	}
	return count - len(o.Leaders)
}

// HasGainFromNewOrder reports whether a leader gains more than comes off the critical path, as only a change of order allows.
func (o *Overview) HasGainFromNewOrder() bool {
	return slices.ContainsFunc(o.Leaders, func(leader Leader) bool {
		return leader.Gain > leader.Limit*leader.Critical/o.Makespan()+NegligibleGain
	})
}
