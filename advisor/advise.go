package advisor

import (
	"context"
	"errors"
	"slices"
	"sync"

	"github.com/pathtune/pathtune/internal/base/garbage"
	"github.com/pathtune/pathtune/internal/base/hidden"
	"github.com/pathtune/pathtune/internal/diagnose"
	"github.com/pathtune/pathtune/internal/optimize"
	"github.com/pathtune/pathtune/internal/replay"
	"github.com/pathtune/pathtune/internal/warning"
	"github.com/pathtune/pathtune/trace"
)

// Advise finds the best plan. If the context ends first, it returns the best so far, which is not Optimal.
func Advise(ctx context.Context, run *trace.Run, options Options) (*Plan, error) {
	options, ctx, stop := options.withDefaults(ctx, run)
	defer stop()
	return advise(ctx, run, options, replay.ModelOf, replay.TraitsOf(run))
}

// largeGraph is from how many tasks the arrays of the replays that are over would double the peak of memory.
const largeGraph = 500_000

// advise takes the model and the traits apart from the run, since that may be the mean of several.
func advise(ctx context.Context, run *trace.Run, options Options, modelOf modelFunc, traits replay.Traits) (*Plan, error) {
	if run.Graph.Len() > largeGraph {
		defer garbage.CollectOften()()
	}

	// The diagnosis shares nothing with the search but the graph, so the two run side by side.
	var findings diagnose.Findings
	var diagnosis sync.WaitGroup
	diagnosis.Go(func() { findings = diagnose.BesideTuning(run, traits) })
	plan, err := findPlan(ctx, run, options, modelOf)
	diagnosis.Wait()
	if err != nil {
		return nil, err
	}

	plan.PhaseTime = findings.PhaseTime
	plan.Network = newNetwork(findings.Network)
	plan.Balance = newBalance(findings.Balance)
	plan.Link = (*Link)(findings.Link)
	hidden.Of(plan).Waits = findings.Waits
	hidden.Of(plan).Lock = findings.Lock
	hidden.Of(plan).ShortRegion = findings.ShortRegion
	hidden.Of(plan).MoreWorkers = findings.MoreWorkers
	hidden.Of(plan).GPU = findings.GPU
	plan.setBottlenecks(ctx, run, findings.Bottlenecks)
	return plan, nil
}

func findPlan(ctx context.Context, run *trace.Run, options Options, modelOf modelFunc) (*Plan, error) {
	s, err := newSearch(run, options, modelOf)
	if err != nil {
		return nil, err
	}

	objective := options.objective(s.Makespan())
	var best optimize.Solution
	var steps *optimize.PathSteps
	if options.Method == PathMethod {
		best, steps, err = s.SolveByPaths(ctx, objective, options.pathMethod())
	} else {
		best, err = s.Solve(ctx, objective)
	}
	if err != nil {
		return nil, err
	}

	// A search through queues often ends without a proof although nothing stopped it.
	wasStopped := !best.IsProved && s.model.Traits().KeepsOrder
	if options.Method != PathMethod { // which is about the recorded critical path
		best = s.bestOverRange(ctx, objective, best)
	}

	plan := &Plan{Optimal: best.IsProved && ctx.Err() == nil, Sweeps: s.Sweeps(), Steps: s.describeSteps(steps)}
	s.describe(ctx, plan, best.Changes)
	plan.Warnings = slices.Concat(diagnose.Warnings(run), s.warnings, plan.Warnings)
	plan.MissesGoal = s.Misses(objective, plan.Predicted)
	askedForShortest := options.Malus == 0 && (options.Goal == nil || plan.MissesGoal)
	if askedForShortest {
		plan.Bound = new(min(best.Bound, plan.Predicted))
	}

	if wasStopped || ctx.Err() != nil {
		plan.Warnings = append(plan.Warnings, stopWarning(ctx, "this is the best plan found until then"))
	} else if best.Untrimmed != nil {
		plan.warn(warning.NotLeast, "a plan with less effort may gain as much: %v", best.Untrimmed)
	}
	plan.warnOfMissedGoal(options)
	return plan, nil
}

func stopWarning(ctx context.Context, outcome string) trace.Warning {
	how := "was interrupted"
	if errors.Is(ctx.Err(), context.DeadlineExceeded) {
		how = "reached its time limit"
	}
	return warning.SearchStopped.New(1, "the search %s; %s", how, outcome)
}
