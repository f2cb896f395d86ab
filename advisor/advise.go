package advisor

import (
	"context"
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/pathtune/pathtune/lp"
	"github.com/pathtune/pathtune/taskgraph"
	"github.com/pathtune/pathtune/trace"
)

// Options are the rules that a plan must keep.
type Options struct {
	By taskgraph.By
	// Top is the largest number of types to tune, or 0 for any number.
	Top int
	// MaxImprovement is the largest share that can be taken off a type for which neither Limits nor the run has a limit.
	MaxImprovement float64
	Limits         []Limit
	Solver         lp.Solver
}

// Model says how a changed run was predicted.
type Model string

// Fixed keeps every task on its processor and in its order, and every message with its receive.
const Fixed Model = "fixed"

// Prediction is a run's length before and after a change.
type Prediction struct {
	Makespan  float64
	Predicted float64
	Model     Model
	// After is the critical path of the changed run.
	After Breakdown
	// Warnings has the run's warnings too.
	Warnings []trace.Warning
}

// Gain returns the share of the makespan that is saved.
func (p Prediction) Gain() float64 { return shareOf(p.Makespan-p.Predicted, p.Makespan) }

func shareOf(part, whole float64) float64 {
	if whole == 0 {
		return 0
	}
	return part / whole
}

// Plan is the advice.
type Plan struct {
	Prediction
	// Optimal is set if no plan under the same rules is shorter.
	Optimal bool
	// Bound is a makespan that no plan under the same rules can beat.
	Bound float64
	// Floor is the makespan with every type at its limit.
	Floor float64
	// Recommendations come in order of the time that they take off the critical path.
	Recommendations []Candidate
	// Leaders are the few types of code with the most time, each at its limit, the largest first.
	Leaders []Candidate
	// CodeTime is the time of all code on all processors.
	CodeTime float64
	// Sweeps is how often the search replayed the graph.
	Sweeps int
}

// Candidate is a type with an improvement.
type Candidate struct {
	Usage
	Improvement float64
	Limit       float64
	// GainAlone is the share of the makespan saved if nothing else changes. It is nil where it was not worked out.
	GainAlone *float64
}

// Advise finds the best plan. If the context ends first, it returns the best so far, which is not Optimal.
func Advise(ctx context.Context, run *trace.Run, options Options) (*Plan, error) {
	if options.Top < 0 {
		return nil, fmt.Errorf("cannot choose %d types", options.Top)
	}
	types := run.Graph.Types(options.By)
	limits, warnings, err := resolveLimits(run, types, options)
	if err != nil {
		return nil, err
	}
	plan := &Plan{Prediction: Prediction{Model: Fixed, Warnings: slices.Concat(run.Warnings, warnings)}}
	p := newPool(types, limits)
	if options.Top == 0 {
		options.Top = math.MaxInt
	}
	best := p.bestTypes(ctx, options.Top)
	if best.proved && ctx.Err() == nil {
		best.types = p.breakTies(ctx, best.types, best.makespan)
	}
	changes, err := p.trim(ctx, options.Solver, best.types)
	plan.Optimal, plan.Sweeps = best.proved && ctx.Err() == nil, p.sweeps
	switch {
	case !plan.Optimal:
		plan.warn("search_stopped", "the search %s; this is the best plan found until then", howStopped(ctx))
	case err != nil:
		plan.warn("not_least", "smaller improvements may gain as much as those shown, which are the limits: %v", err)
	}
	p.explain(plan, changes)
	plan.Bound = min(best.bound, plan.Predicted)
	return plan, nil
}

func howStopped(ctx context.Context) string {
	if errors.Is(ctx.Err(), context.DeadlineExceeded) {
		return "reached its time limit"
	}
	return "was interrupted"
}

func (p *Prediction) warn(code, format string, args ...any) {
	p.Warnings = append(p.Warnings, trace.Warning{Code: code, Count: 1, Message: fmt.Sprintf(format, args...)})
}
