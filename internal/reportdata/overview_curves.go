package reportdata

import (
	"context"

	"github.com/pathtune/pathtune/advisor"
)

// These limit the time that a report takes, and are judgements. They count work and not seconds, so that a report repeats.
const (
	// replayBudget is how many tasks may be swept for the samples. The bound gets half as much again.
	replayBudget = 500_000_000
	// sweepsPerSimulation is about how many sweeps a replay through queues costs.
	sweepsPerSimulation = 30
	// maxTasksForExactCurves is the largest graph whose corners are searched for, at a sweep or two for each.
	maxTasksForExactCurves = 20_000
	// maxCorners is about as many as a plot is wide in pixels.
	maxCorners = 500
)

// sampleSteps are the percents between samples to choose from. Each divides 100.
var sampleSteps = []int{1, 2, 5, 10}

// findExactCurves gives all leaders their exact corners if those are few and quick to find, and else sets AreCurvesSampled.
func (o *Overview) findExactCurves(ctx context.Context) {
	if !o.keepsOrder || o.Subject.Graph.Len() > maxTasksForExactCurves {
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

// sampleLeaders replays the run with each leader alone, at every step.
func (o *Overview) sampleLeaders() {
	o.Step = o.finestStep()
	for i := range o.Leaders {
		leader := &o.Leaders[i]
		for percent := 0; percent <= 100; percent += o.Step {
			share := float64(percent) / 100
			makespan := o.makespanAlone(*leader, share)
			leader.Samples = append(leader.Samples, makespan)
			if o.AreCurvesSampled {
				leader.Curve = append(leader.Curve, advisor.CurvePoint{Improvement: share, Predicted: makespan})
			}
		}
	}
}

// finestStep returns the smallest step that the budget allows, or failing that the largest.
func (o *Overview) finestStep() int {
	costPerStep := o.Subject.Graph.Len() * len(o.Leaders)
	if !o.keepsOrder {
		costPerStep *= sweepsPerSimulation
	}
	for _, step := range sampleSteps {
		if 100/step*costPerStep <= replayBudget {
			return step
		}
	}
	return sampleSteps[len(sampleSteps)-1]
}
