package advisor

import (
	"github.com/pathtune/pathtune/internal/base/hidden"
	"github.com/pathtune/pathtune/internal/base/numeric"
	"github.com/pathtune/pathtune/internal/diagnose"
	"github.com/pathtune/pathtune/internal/replay/crews"
	"github.com/pathtune/pathtune/internal/warning"
	"github.com/pathtune/pathtune/taskgraph"
	"github.com/pathtune/pathtune/trace"
)

// Model says how a changed run was predicted.
type Model string

const (
	// Fixed keeps every task on its processor and in its order, and every message with its receive.
	Fixed Model = "fixed"
	// Redispatched places the tasks of the changed run anew, by a workflow's engine, a farm's master or a scheduler.
	Redispatched Model = "redispatched"
)

func modelName(keepsOrder bool) Model {
	if keepsOrder {
		return Fixed
	}
	return Redispatched
}

// Prediction is a run's length before and after a change.
type Prediction struct {
	Makespan  float64
	Predicted float64
	// Range is nil unless some threads deal their work in a way that is not recognised. It holds Predicted, for which they keep it.
	Range *Range
	Model Model
	// After is the critical path of the changed run.
	After Breakdown
	// Warnings has the run's warnings too.
	Warnings []trace.Warning

	predictionExtras //nolint:unused // it is reached through hidden.Of
}

// predictionExtras is what a report needs of a prediction beyond its released fields.
type predictionExtras = hidden.Part[struct { //nolint:unused // see Prediction
	// Resized is nil unless the scenario has other numbers of threads or workers.
	Resized *crews.Summary
	// Straggler is the rank that the scenario makes faster, or empty.
	Straggler string
}]

// Gain returns the share of the makespan that is saved.
func (p Prediction) Gain() float64 { return numeric.Ratio(p.Makespan-p.Predicted, p.Makespan) }

func newPrediction(p diagnose.Prediction, warnings []trace.Warning) Prediction {
	return Prediction{
		Makespan:  p.Makespan,
		Predicted: p.Predicted,
		Model:     modelName(p.KeepsOrder),
		After:     newBreakdown(p.After),
		Warnings:  warnings,
	}
}

func (p *Prediction) warn(code warning.Code, format string, args ...any) {
	p.Warnings = append(p.Warnings, code.New(1, format, args...))
}

// Usage is where one type's time goes.
type Usage struct {
	Type string
	// Function is the function that the type is, or is part of.
	Function taskgraph.Function
	// Total is its time on all processors, and Critical its time on the critical path.
	Total    float64
	Critical float64
}

func newUsage(usage diagnose.Usage) Usage { return Usage(usage) }

// Breakdown is what a critical path spends its time on.
type Breakdown struct {
	// Types has those on the path, the longest there first.
	Types []Usage
	// Delay is the time on its edges.
	Delay float64
}

func newBreakdown(b diagnose.Breakdown) Breakdown {
	return Breakdown{Types: convert(b.Types, newUsage), Delay: b.Delay}
}
