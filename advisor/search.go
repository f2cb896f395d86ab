package advisor

import (
	"context"
	"errors"

	"github.com/pathtune/pathtune/internal/base/hidden"
	"github.com/pathtune/pathtune/internal/diagnose"
	"github.com/pathtune/pathtune/internal/optimize"
	"github.com/pathtune/pathtune/internal/replay"
	"github.com/pathtune/pathtune/taskgraph"
	"github.com/pathtune/pathtune/trace"
)

// modelFunc makes the model of a run, as replay.ModelOf does.
type modelFunc func(*trace.Run, *taskgraph.Types) replay.Model

// search is a run that is ready to be searched. Its methods put names on the numbers that package optimize returns.
type search struct {
	*optimize.Problem
	run *trace.Run
	// usualLimit is that of a type without one of its own.
	usualLimit float64
	model      replay.Model
	// ends is nil for a run whose pattern is known.
	ends *replay.Ends
	// warnings are those about the options.
	warnings []trace.Warning
}

func newSearch(run *trace.Run, options Options, modelOf modelFunc) (*search, error) {
	if err := options.Check(); err != nil {
		return nil, err
	}
	run = options.withLimitedParts(run)
	types := run.Graph.Types(options.By)
	if err := checkDivision(types); err != nil {
		return nil, err
	}
	resolved, warnings, err := options.costsOf(run, types)
	if err != nil {
		return nil, err
	}
	model := modelOf(run, types)
	problem := optimize.NewProblem(model, resolved, options.Solver)
	s := &search{Problem: problem, run: run, usualLimit: options.MaxImprovement, model: model, warnings: warnings}
	s.ends = replay.EndsOf(run, types)
	return s, nil
}

// lacking says what a run needs for the divisions that leave all other code fixed.
var lacking = map[taskgraph.By]string{
	taskgraph.ByKernel:     "the run has no kernels to choose from; those are in a trace of a GPU, from Score-P or PyTorch",
	taskgraph.ByOperator:   "the run has no operators to choose from; those are in a trace of PyTorch",
	taskgraph.ByAnnotation: "the run has no annotations to choose from; in PyTorch, record_function makes those",
}

// checkDivision keeps "nothing gains" from being the answer where there was nothing to choose.
func checkDivision(types *taskgraph.Types) error {
	fault, leavesCodeFixed := lacking[types.By()]
	if !leavesCodeFixed {
		return nil
	}
	for k := range types.Len() {
		if types.Function(k).Kind == taskgraph.Code {
			return nil
		}
	}
	return errors.New(fault)
}

// describe fills in what follows from a plan's changes.
func (s *search) describe(ctx context.Context, plan *Plan, changes optimize.Changes) {
	prediction := diagnose.Predict(s.model, s.Problem, s.Makespan(), changes)
	plan.Prediction = newPrediction(prediction, prediction.Doubts)
	plan.Range = s.rangeAt(changes...)
	plan.Floor = s.Floor()
	plan.FloorRange = s.rangeAtLimits()
	plan.Effort = s.Effort(changes...)
	planned := s.addCandidates(ctx, plan, changes)
	hidden.Of(plan).Explanation = diagnose.Explain(s.run, s.model, changes, planned, s.usualLimit)
	hidden.Of(plan).LimitByType = s.Limits()
}
