package reportdata

import (
	"cmp"
	"context"
	"slices"

	"github.com/pathtune/pathtune/advisor"
	"github.com/pathtune/pathtune/internal/replay"
)

// These limit the time that a report takes, and are judgements. They count work and not seconds, so that a report repeats.
const (
	// replayBudget is how many tasks may be swept for the samples. The bound gets half as much again.
	replayBudget = 500_000_000
	// sideBudget is the same for the gains of the flame graph, and again for the checks of the bound.
	sideBudget = 100_000_000
	// maxTasksForExactCurves is the largest graph whose corners are searched for, at a sweep or two for each.
	maxTasksForExactCurves = 20_000
	// maxCorners is about as many as a plot is wide in pixels.
	maxCorners = 500
)

// sampleSteps are the percents between samples to choose from. Each divides 100.
var sampleSteps = []int{1, 2, 5, 10, 20, 25}

// findExactCurves gives all leaders their exact corners if those are few and quick to find, and else sets AreCurvesSampled.
func (o *Overview) findExactCurves(ctx context.Context) {
	if !o.keepsOrder || o.Subject.Graph.Len() > maxTasksForExactCurves || ctx.Err() != nil {
		o.AreCurvesSampled = true
		return
	}

	var curves [][]advisor.CurvePoint
	for _, leader := range o.Leaders {
		curve, err := advisor.GainCurve(ctx, o.Subject, o.by, o.Types.Name(leader.Type))
		if err != nil || curve.MaxError > 0 || len(curve.Points) > maxCorners {
			o.AreCurvesSampled = true
			return
		}
		curves = append(curves, curve.Points)
	}
	for i, points := range curves {
		o.Leaders[i].Curve = points
	}
}

// sampleLeaders replays the run with each leader alone, at every step. It goes from coarse steps to fine ones, so that it
// has all samples of some step whenever the context ends.
func (o *Overview) sampleLeaders(ctx context.Context) {
	finest := o.finestStep()
	known := make([]map[int]float64, len(o.Leaders)) // by leader, and then by percent
	for i, leader := range o.Leaders {
		known[i] = map[int]float64{0: o.Makespan(), 100: o.makespanAlone(leader, 1)}
	}
	o.Step = 100
	for step := o.Step / 2; step >= finest; step-- {
		if 100%step == 0 && step%finest == 0 && o.sampleAtEvery(ctx, step, known) {
			o.Step = step
		}
	}
	o.LacksCurves = o.AreCurvesSampled && o.Step > slices.Max(sampleSteps)

	for i := range o.Leaders {
		leader := &o.Leaders[i]
		for percent := 0; percent <= 100; percent += o.Step {
			makespan := known[i][percent]
			leader.Samples = append(leader.Samples, makespan)
			if o.AreCurvesSampled {
				leader.Curve = append(leader.Curve, advisor.CurvePoint{Improvement: float64(percent) / 100, Predicted: makespan})
			}
		}
		if o.AreCurvesSampled {
			o.addPointAtLimit(leader)
		}
	}
}

// sampleAtEvery adds the samples of one step that are not known yet, and reports whether it has had time for all.
func (o *Overview) sampleAtEvery(ctx context.Context, step int, known []map[int]float64) bool {
	for i, leader := range o.Leaders {
		for percent := step; percent < 100; percent += step {
			if _, isKnown := known[i][percent]; isKnown {
				continue
			}
			if ctx.Err() != nil {
				return false
			}
			known[i][percent] = o.makespanAlone(leader, float64(percent)/100)
		}
	}
	return true
}

// addPointAtLimit makes a sampled curve agree with the gain that is given for the leader.
func (o *Overview) addPointAtLimit(leader *Leader) {
	place, isSampled := slices.BinarySearchFunc(leader.Curve, leader.Limit, func(point advisor.CurvePoint, limit float64) int {
		return cmp.Compare(point.Improvement, limit)
	})
	if !isSampled {
		atLimit := advisor.CurvePoint{Improvement: leader.Limit, Predicted: o.Makespan() * (1 - leader.Gain)}
		leader.Curve = slices.Insert(leader.Curve, place, atLimit)
	}
}

// finestStep returns the smallest step that the budget allows, or failing that the largest.
func (o *Overview) finestStep() int {
	for _, step := range sampleSteps {
		if 100/step*len(o.Leaders) <= replay.Affordable(o.model, replayBudget) {
			return step
		}
	}
	return sampleSteps[len(sampleSteps)-1]
}
