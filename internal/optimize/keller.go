package optimize

import (
	"context"

	"github.com/pathtune/pathtune/internal/base/numeric"
	"github.com/pathtune/pathtune/internal/linegraph"
	"github.com/pathtune/pathtune/taskgraph"
)

// PathMethod sets up Keller's method: only types on the critical path change, and that path stays a longest one.
// Each further round frees the types on every path that is then critical, and drops that rule.
type PathMethod struct {
	// Rounds is how often it is applied at most, and at least 1.
	Rounds int
	// SeparatesTies has the first round solve each of several critical paths as if the others were not there.
	SeparatesTies bool
	// By is what the problem's types divide the work by.
	By taskgraph.By
}

// PathSteps is how Keller's method came to its plan.
type PathSteps struct {
	Rounds []Round
	// Targets is nil unless the critical path is unique and there was one round.
	Targets  []Target
	Separate []SeparatePath
	// Exact is the makespan that Solve reaches, or nil if the context ended before that was known.
	Exact *float64
}

// Round is one application of Keller's method.
type Round struct {
	// Paths is the number of critical paths when it began, and NewTasks are their tasks that had not been critical before.
	Paths    linegraph.PathCount
	NewTasks []taskgraph.Task
	// Freed are the types that could not change before.
	Freed    []int
	Makespan float64
}

// SeparatePath is one of several critical paths, with the length that it can reach on its own.
type SeparatePath struct {
	Tasks   []taskgraph.Task
	Reaches float64
}

// pathRounds is the state of Keller's method between its rounds.
type pathRounds struct {
	*pool
	PathMethod
	objective Objective

	freeLimit   []float64 // by type: 0 until it is freed
	wasCritical []bool    // by task
	best        Solution
	steps       PathSteps
}

func (p *pool) solveByPaths(ctx context.Context, o Objective, method PathMethod) (Solution, *PathSteps, error) {
	r := &pathRounds{
		pool:        p,
		PathMethod:  method,
		objective:   o,
		freeLimit:   make([]float64, len(p.limit)),
		wasCritical: make([]bool, p.types.Graph().Len()+1),
		best:        Solution{Makespan: p.makespan, IsProved: true},
	}
	if err := r.run(ctx); err != nil {
		return r.best, nil, err
	}

	rounds := r.steps.Rounds
	if !r.best.IsProved {
		r.best.Bound = p.floor().makespan
	} else if len(rounds) == 1 && rounds[0].Paths.Count == 1 {
		r.steps.Targets = p.withLimits(r.freeLimit).targets(ctx, r.best.Changes)
	}
	r.steps.Exact = p.exactMakespan(ctx, o)
	return r.best, &r.steps, nil
}

func (r *pathRounds) run(ctx context.Context) error {
	// The first round may be held back by its own rules, so a second is worth running even with the same types.
	wasHeldBack := true
	for len(r.steps.Rounds) < r.Rounds && r.best.IsProved {
		isFirst := len(r.steps.Rounds) == 0
		round := r.freeCriticalTypes(isFirst)
		if len(round.Freed) == 0 && !wasHeldBack {
			break
		}

		keepsPath := isFirst && round.Paths.Count == 1
		isSeparate := isFirst && !keepsPath && r.SeparatesTies
		wasHeldBack = keepsPath || isSeparate
		if err := r.solveRound(ctx, keepsPath, isSeparate); err != nil {
			return err
		}
		round.Makespan = r.best.Makespan
		r.steps.Rounds = append(r.steps.Rounds, round)

		if r.best.Makespan <= r.floor().makespan+r.tolerance || r.reaches(r.objective, r.best.Makespan) {
			break
		}
		if len(r.steps.Rounds) < r.Rounds && ctx.Err() != nil {
			r.best.IsProved = false
		}
	}
	return nil
}

// freeCriticalTypes begins a round: it frees the types on every path that is critical under the best plan.
func (r *pathRounds) freeCriticalTypes(isFirst bool) Round {
	tolerance := SolverSlack * r.makespan // the paths that a solver has made equal
	if isFirst {
		tolerance = numeric.TieTolerance * r.makespan
	}
	g := r.types.Graph()
	r.sweep(r.best.Changes)
	slack := r.sweeper.Slack()

	round := Round{Paths: linegraph.CountPaths(g, r.sweeper, slack, tolerance)}
	for task := range g.Tasks() {
		if slack[task] > tolerance || r.wasCritical[task] {
			continue
		}
		r.wasCritical[task] = true
		round.NewTasks = append(round.NewTasks, task)
		for k, work := range r.types.Work(task) {
			if work.Time > 0 && r.freeLimit[k] != r.limit[k] {
				r.freeLimit[k] = r.limit[k]
				round.Freed = append(round.Freed, k)
			}
		}
	}
	return round
}

func (r *pathRounds) solveRound(ctx context.Context, keepsPath, isSeparate bool) error {
	restricted := r.withLimits(r.freeLimit)
	var next Solution
	var err error
	if isSeparate {
		next, r.steps.Separate, err = restricted.solveSeparately(ctx, r.By)
	} else {
		o := r.objective
		o.keepsPath = keepsPath
		next, err = restricted.solve(ctx, o)
	}
	if err != nil {
		return err
	}

	r.best.IsProved = next.IsProved
	if next.IsProved || next.Makespan < r.best.Makespan {
		r.best = next
	}
	return nil
}

func (p *pool) exactMakespan(ctx context.Context, o Objective) *float64 {
	if o.IsUnconstrained() {
		return new(p.floor().makespan)
	}
	if exact, err := p.solve(ctx, o); err == nil && exact.IsProved {
		return &exact.Makespan
	}
	return nil
}
