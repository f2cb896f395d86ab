package optimize

import (
	"context"

	"github.com/pathtune/pathtune/internal/replay"
	"github.com/pathtune/pathtune/lp"
)

// curveSamples is the number of steps in a curve that can only be sampled. It is a judgement: one at every 5%.
const curveSamples = 20

// Curve is the makespan against the improvement of one type or of several alike, from 0 to 1.
type Curve struct {
	Makespan float64
	// CriticalTime is their time on the critical path of the unchanged run.
	CriticalTime float64
	Points       []CurvePoint
	// IsCutShort is set if the context ended first. An exact curve may then lie MaxError below its straight pieces.
	IsCutShort bool
	MaxError   float64
}

// CurvePoint is a corner or a sample of a Curve.
type CurvePoint struct {
	Improvement float64
	Predicted   float64
	// Takeover names the type that grows most from the path before a corner to the path after it. It may be empty.
	Takeover string
}

// GainCurve finds the curve of some types, which are in order. In a fixed order it is convex and piecewise linear, and all
// corners are found. Through queues it may jump, and is sampled.
func GainCurve(ctx context.Context, model replay.Model, types ...int) Curve {
	problem := NewProblem(model, nothingTunable(model.Types()), lp.Solver{})
	var curve Curve
	if problem.queues != nil {
		curve = problem.sampleCurve(ctx, types)
	} else {
		curve = problem.pool.exactCurve(ctx, types)
	}
	for _, k := range types {
		curve.CriticalTime += problem.CriticalTime(k)
	}
	return curve
}

func (p *Problem) sampleCurve(ctx context.Context, types []int) Curve {
	curve := Curve{Makespan: p.Makespan()}
	for step := range curveSamples + 1 {
		isEnd := step == 0 || step == curveSamples
		if !isEnd && ctx.Err() != nil {
			curve.IsCutShort = true
			continue
		}
		share := float64(step) / curveSamples
		curve.Points = append(curve.Points, CurvePoint{Improvement: share, Predicted: p.MakespanAt(alike(types, share))})
	}
	return curve
}

// alike takes one share off each of the types.
func alike(types []int, share float64) Changes {
	changes := make(Changes, len(types))
	for i, k := range types {
		changes[i] = Change{Type: k, Share: share}
	}
	return changes
}
