package advisor

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/pathtune/pathtune/internal/base/hidden"
	"github.com/pathtune/pathtune/internal/base/units"
	"github.com/pathtune/pathtune/internal/replay"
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
	// Optimal is set if no plan under the same options is better.
	Optimal bool
	// Bound is a makespan that no plan under the same options can beat. It is nil under a malus or a goal that was met,
	// which do not ask for the shortest run.
	Bound *float64
	// Floor is the makespan with every type at its limit.
	Floor  float64
	Effort float64
	// MissesGoal is set if the goal is out of reach. The plan then comes as near to it as it can.
	MissesGoal bool
	// Recommendations come in order of the time that they take off the critical path.
	Recommendations []Candidate
	// Leaders are the few types of code with the most time, each at its limit, the largest first.
	Leaders []Candidate
	// CodeTime is the time of all code on all processors.
	CodeTime float64
	// Sweeps is how often the search replayed the graph.
	Sweeps int

	// Runs is nil except from AdviseOnAverage. It has the outcome in each.
	Runs []RunOutcome
	// Loop is nil except from AdviseAndReschedule.
	Loop *Loop
	// Steps is nil except under PathMethod.
	Steps *PathSteps
	// Network is nil unless communication leads the critical path.
	Network *Network
	// Balance is nil unless the run is data-parallel. It has the few functions most out of balance, and no processors.
	Balance *Balance
	// Link is nil unless a master sends the tasks their files.
	Link *Link
	// Headroom is nil unless the run is a workflow's.
	Headroom *Headroom
	// PhaseTime is the part of the critical path within the phase that the run was confined to, or nil.
	PhaseTime *float64

	planExtras
}

// planExtras is what a report needs of a plan beyond its released fields.
type planExtras = hidden.Part[struct {
	// LimitByType is the most that can come off each type of the run, which after a Loop is that Loop's Run.
	LimitByType []float64
}]

// Candidate is a type with an improvement.
type Candidate struct {
	Usage
	Improvement float64
	Limit       float64
	// Effort is what the improvement costs.
	Effort float64
	// GainAlone is the share of the makespan saved if nothing else changes. It is nil where it was not worked out.
	GainAlone *float64
}

// Advise finds the best plan. If the context ends first, it returns the best so far, which is not Optimal.
func Advise(ctx context.Context, run *trace.Run, options Options) (*Plan, error) {
	options, ctx, stop := options.withDefaults(ctx, run)
	defer stop()
	return advise(ctx, run, options, func(types *taskgraph.Types) replay.Model { return replay.ModelOf(run, types) })
}

func advise(ctx context.Context, run *trace.Run, options Options, modelOf func(*taskgraph.Types) replay.Model) (*Plan, error) {
	plan := &Plan{Prediction: Prediction{Model: Fixed}}
	diagnosed := make(chan struct{})
	go func() { // it shares nothing with the search but the graph
		defer close(diagnosed)
		diagnose(run, plan)
	}()
	defer func() { <-diagnosed }()

	p, warnings, err := prepare(run, options)
	if err != nil {
		return nil, err
	}
	plan.Warnings = slices.Concat(warningsOf(run), warnings)
	hidden.Of(plan).LimitByType = p.limit
	o := options.objective(p.makespan)
	var best solution
	if options.Method == PathMethod {
		best, plan.Steps, err = p.solveByPaths(ctx, options)
	} else {
		best, err = p.solve(ctx, o)
	}
	if err != nil {
		return nil, err
	}
	var judge evaluator = p
	if e := modelOf(p.types); !e.Traits().KeepsOrder {
		d := &cachedReplay{Model: e, makespan: p.makespan}
		plan.Model, judge, best = Redispatched, d, d.revise(ctx, p, o, best, options.Method)
		plan.Warnings = append(plan.Warnings, d.doubts(best.changes)...)
	}
	if !p.affords(o, best.changes) {
		return nil, fmt.Errorf("%w: it is over the budget, perhaps because the efforts are too unequal", errSolverDisagrees)
	}
	plan.Optimal, plan.Sweeps = best.proved && ctx.Err() == nil, p.sweeps
	p.explain(plan, best.changes, judge)
	plan.MissesGoal = o.target != nil && plan.Predicted > *o.target+solverSlack*p.makespan
	if o.malus == 0 && (o.target == nil || plan.MissesGoal) {
		plan.Bound = new(min(best.bound, plan.Predicted))
	}
	switch {
	case !plan.Optimal && (plan.Model == Fixed || ctx.Err() != nil):
		plan.Warnings = append(plan.Warnings, stopWarning(ctx, "this is the best plan found until then"))
	case best.untrimmed != nil:
		plan.warn("not_least", "a plan with less effort may gain as much: %v", best.untrimmed)
	}
	plan.warnOfMissedGoal(options)
	if <-diagnosed; plan.Headroom != nil {
		plan.findLimits(run)
	}
	return plan, nil
}

const goalOutOfReach = "goal_out_of_reach"

func (p *Plan) warnOfMissedGoal(options Options) {
	if p.MissesGoal {
		p.warn(goalOutOfReach, "the goal of %s is not reached; the best plan found gains %s", units.Percent(*options.Goal), units.Percent(p.Gain()))
	}
}

func prepare(run *trace.Run, options Options) (*pool, []trace.Warning, error) {
	if err := options.Check(); err != nil {
		return nil, nil, err
	}
	types := run.Graph.Types(options.By)
	c, warnings, err := resolveCosts(run, types, options)
	if err != nil {
		return nil, nil, err
	}
	return newPool(types, c, options.Solver), warnings, nil
}

func stopWarning(ctx context.Context, outcome string) trace.Warning {
	how := "was interrupted"
	if errors.Is(ctx.Err(), context.DeadlineExceeded) {
		how = "reached its time limit"
	}
	return trace.Warning{Code: "search_stopped", Count: 1, Message: fmt.Sprintf("the search %s; %s", how, outcome)}
}

func (p *Prediction) warn(code, format string, args ...any) {
	p.Warnings = append(p.Warnings, trace.Warning{Code: code, Count: 1, Message: fmt.Sprintf(format, args...)})
}
