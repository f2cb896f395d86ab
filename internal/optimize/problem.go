package optimize

import (
	"context"
	"fmt"

	"github.com/pathtune/pathtune/internal/replay"
	"github.com/pathtune/pathtune/lp"
	"github.com/pathtune/pathtune/taskgraph"
)

// Problem is a run with the costs of tuning it. It is not safe for concurrent use.
type Problem struct {
	Predictor
	pool *pool
	// queues is nil if the run keeps its order.
	queues *queueSolver
	costs  Costs
	solver lp.Solver
}

// NewProblem takes costs for the types of the model.
func NewProblem(model replay.Model, costs Costs, solver lp.Solver) *Problem {
	paths := newPool(model.Types(), costs, solver)
	if model.Traits().KeepsOrder {
		return &Problem{Predictor: paths, pool: paths, costs: costs, solver: solver}
	}
	queues := &queueSolver{cachedReplay: &cachedReplay{model: model, makespan: paths.makespan}, own: paths}
	return &Problem{Predictor: queues, pool: paths, queues: queues, costs: costs, solver: solver}
}

// On returns the same problem for another model of the same types.
func (p *Problem) On(model replay.Model) *Problem { return NewProblem(model, p.costs, p.solver) }

// Solve finds the best plan. When the context ends it returns the best so far, and no error.
func (p *Problem) Solve(ctx context.Context, o Objective) (Solution, error) {
	var quickPlans []Changes
	if p.queues != nil {
		quickPlans = p.queues.prepare(ctx, o)
	}
	best, err := p.pool.solve(ctx, o)
	if err != nil {
		return best, err
	}
	if p.queues != nil {
		best = p.queues.solve(ctx, o, append(quickPlans, best.Changes)...)
	}
	return best, p.checkBudget(o, best)
}

// SolveByPaths is Solve by Keller's method.
func (p *Problem) SolveByPaths(ctx context.Context, o Objective, method PathMethod) (Solution, *PathSteps, error) {
	best, steps, err := p.pool.solveByPaths(ctx, o, method)
	if err != nil {
		return best, nil, err
	}
	if p.queues != nil { // the method is about one critical path, so the plan stays and only its outcome changes
		best = Solution{
			Changes:  best.Changes,
			Makespan: p.queues.MakespanAt(best.Changes),
			Bound:    p.queues.relaxedPool(p.pool).floor().makespan,
		}
		steps.Exact = nil
		if other, err := p.Solve(ctx, o); err == nil && ctx.Err() == nil {
			steps.Exact = &other.Makespan
		}
	}
	return best, steps, p.checkBudget(o, best)
}

func (p *Problem) checkBudget(o Objective, best Solution) error {
	if !p.pool.affords(o, best.Changes) {
		return fmt.Errorf("%w: it is over the budget, perhaps because the efforts are too unequal", errSolverDisagrees)
	}
	return nil
}

// Types returns those that the problem's numbers refer to.
func (p *Problem) Types() *taskgraph.Types { return p.pool.types }

// Makespan returns the length of the unchanged run.
func (p *Problem) Makespan() float64 { return p.pool.makespan }

// Floor returns the makespan with every type at its limit.
func (p *Problem) Floor() float64 { return p.MakespanAt(p.pool.utmost()) }

// Limits returns the most that can come off each type. The caller must not change them.
func (p *Problem) Limits() []float64 { return p.pool.limit }

// CriticalTime returns the time of type k on the critical path of the unchanged run.
func (p *Problem) CriticalTime(k int) float64 { return p.pool.criticalTime(k) }

// Effort adds up what changes cost.
func (p *Problem) Effort(changes ...Change) float64 { return p.pool.effortOf(changes...) }

// Sweeps returns how often a graph has been swept so far.
func (p *Problem) Sweeps() int { return p.pool.sweeps }

// Misses reports whether the objective has a target, and a run of this length does not reach it.
func (p *Problem) Misses(o Objective, makespan float64) bool {
	return o.Target != nil && !p.pool.reaches(o, makespan)
}
