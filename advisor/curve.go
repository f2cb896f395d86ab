package advisor

import (
	"context"

	"github.com/pathtune/pathtune/internal/diagnose"
	"github.com/pathtune/pathtune/internal/naming"
	"github.com/pathtune/pathtune/internal/optimize"
	"github.com/pathtune/pathtune/internal/replay"
	"github.com/pathtune/pathtune/internal/transform"
	"github.com/pathtune/pathtune/taskgraph"
	"github.com/pathtune/pathtune/trace"
)

// Curve is the makespan against the improvement of one type, from 0 to 1. It is straight between its points.
type Curve struct {
	Usage
	Makespan float64
	Model    Model
	// Points has the two ends, and between them each improvement at which another path takes over.
	// If the Model is Redispatched the curve may jump, and they are only samples, at every 5%.
	Points []CurvePoint
	// Ranges is nil where a Prediction has no Range. Otherwise it has one for each of the RangeSteps, and first for 0.
	Ranges []Range
	// MaxError is 0, unless the context ended early: then the true curve may lie this far below the straight pieces.
	MaxError float64
	Warnings []trace.Warning
}

// CurvePoint is a corner of a Curve.
type CurvePoint struct {
	Improvement float64
	Predicted   float64
	// Takeover is the type that the path after the corner has most more of than the one before. It may be empty.
	Takeover string
}

// GainCurve finds the curve of the named type. If the context ends first, it returns a coarser one.
// A glob gives the curve of all that it matches, improved together. An unknown name is a *NameError.
func GainCurve(ctx context.Context, run *trace.Run, by taskgraph.By, name string) (*Curve, error) {
	run = transform.SplitOff(run, by, []string{name})
	types := run.Graph.Types(by)
	named, err := naming.NewFinder(run, types, by).Find(name)
	if err != nil {
		return nil, withNameError(err)
	}

	model := replay.ModelOf(run, types)
	found := optimize.GainCurve(ctx, model, named...)
	curve := &Curve{
		Usage:    jointUsage(types, named, name, found.CriticalTime),
		Makespan: found.Makespan,
		Model:    modelName(model.Traits().KeepsOrder),
		Points:   convert(found.Points, func(point optimize.CurvePoint) CurvePoint { return CurvePoint(point) }),
		Ranges:   rangesAlong(run, model, named),
		MaxError: found.MaxError,
		Warnings: diagnose.Warnings(run),
	}

	if found.IsCutShort {
		outcome := "the curve lacks its smallest corners"
		if curve.Model == Redispatched {
			outcome = "the curve lacks some samples"
		}
		curve.Warnings = append(curve.Warnings, stopWarning(ctx, outcome))
	}
	return curve, nil
}

// jointUsage is that of one type, or the sum of several under the glob that has matched them.
func jointUsage(types *taskgraph.Types, named []int, glob string, critical float64) Usage {
	if len(named) == 1 {
		return Usage(diagnose.UsageOf(types, named[0], critical))
	}
	usage := Usage{Type: glob, Function: taskgraph.Function{Name: glob}, Critical: critical}
	for _, k := range named {
		usage.Total += types.Total(k)
	}
	return usage
}
