package advisor

import (
	"context"
	"slices"

	"github.com/pathtune/pathtune/internal/graph"
	"github.com/pathtune/pathtune/internal/linegraph"
	"github.com/pathtune/pathtune/taskgraph"
)

// tieTolerance is the share of the makespan within which paths of the unchanged run are equally long. It is only rounding:
// a long trace has many paths within nanoseconds of the longest.
const tieTolerance = 1e-12

// PathSteps is how PathMethod came to its plan.
type PathSteps struct {
	Rounds []Round
	// Targets has each type that may be tuned on the critical path, if that is unique and there was one round.
	Targets []Target
	// Separate has the critical paths that were solved on their own.
	Separate []SeparatePath
	// Exact is the makespan that ExactMethod reaches under the same options, or nil if the search ended before it was known.
	Exact *float64
}

// Round is one application of PathMethod.
type Round struct {
	// Paths is the number of critical paths when it began, and NewTasks are their tasks that had not been critical before.
	Paths    PathCount
	NewTasks []taskgraph.Task
	// Joined are the types that it freed.
	Joined   []string
	Makespan float64
}

// SeparatePath is one of several critical paths, with the length that it can reach on its own.
type SeparatePath struct {
	Tasks   []taskgraph.Task
	Reaches float64
}

func (p *pool) solveByPaths(ctx context.Context, options Options) (solution, *PathSteps, error) {
	o, steps := options.objective(p.makespan), &PathSteps{}
	best := solution{makespan: p.makespan, proved: true}
	freed := freedTypes{limit: make([]float64, len(p.limit)), wasCritical: make([]bool, p.types.Graph().Len()+2)}
	// The first round may be held back by its own rules, so a second is worth running even with the same types.
	for wasHeldBack := true; len(steps.Rounds) < max(options.Rounds, 1) && best.proved; {
		isFirst := len(steps.Rounds) == 0
		round := p.freeCriticalTypes(best.changes, &freed, isFirst)
		if len(round.Joined) == 0 && !wasHeldBack {
			break
		}
		restricted := p.withLimits(freed.limit)
		o.keepsPath = isFirst && round.Paths.Count == 1
		wasHeldBack = o.keepsPath || isFirst && options.Ties == Separate
		var next solution
		var err error
		if wasHeldBack && !o.keepsPath {
			next, steps.Separate, err = restricted.solveSeparately(ctx, options.By)
		} else {
			next, err = restricted.solve(ctx, o)
		}
		if err != nil {
			return best, nil, err
		}
		if best.proved = next.proved; next.proved || next.makespan < best.makespan {
			best = next
		}
		round.Makespan = best.makespan
		steps.Rounds = append(steps.Rounds, round)
		if best.makespan <= p.floor().makespan+p.tolerance || o.target != nil && best.makespan <= *o.target+solverSlack*p.makespan {
			break
		}
	}
	if !best.proved {
		best.bound = p.floor().makespan
	} else if len(steps.Rounds) == 1 && steps.Rounds[0].Paths.Count == 1 {
		steps.Targets = p.withLimits(freed.limit).targets(ctx, best.changes)
	}
	steps.Exact = p.exactMakespan(ctx, options.objective(p.makespan))
	return best, steps, nil
}

func (p *pool) exactMakespan(ctx context.Context, o objective) *float64 {
	if o.isPlain() {
		return new(p.floor().makespan)
	}
	if exact, err := p.solve(ctx, o); err == nil && exact.proved {
		return &exact.makespan
	}
	return nil
}

type freedTypes struct {
	limit       []float64 // 0 for a type that is not free
	wasCritical []bool    // by task
}

// freeCriticalTypes begins a round: it frees the types on every path that is critical after the changes.
func (p *pool) freeCriticalTypes(changes []change, freed *freedTypes, isFirst bool) Round {
	tolerance := solverSlack * p.makespan
	if isFirst {
		tolerance = tieTolerance * p.makespan
	}
	p.sweep(changes)
	g, slack := p.types.Graph(), p.sweeper.Slack()
	var round Round
	round.Paths = PathCount(linegraph.CountPaths(g, p.sweeper, slack, tolerance))
	for t := range g.Tasks() {
		if slack[t] > tolerance || freed.wasCritical[t] {
			continue
		}
		freed.wasCritical[t], round.NewTasks = true, append(round.NewTasks, t)
		for k, work := range p.types.Work(t) {
			if work.Time > 0 && freed.limit[k] != p.limit[k] {
				freed.limit[k], round.Joined = p.limit[k], append(round.Joined, p.types.Name(k))
			}
		}
	}
	return round
}

// solveSeparately solves Keller's program for one critical path with its rivals broken, and again for each rival that is
// then the longest of them. A type gets the most that any path wants of it, less what the slowest path makes useless.
func (p *pool) solveSeparately(ctx context.Context, by taskgraph.By) (solution, []SeparatePath, error) {
	g, tolerance := p.types.Graph(), tieTolerance*p.makespan
	work := graph.Of(g).Work
	own := unconstrained
	own.keepsPath = true
	wanted := make([]float64, len(p.limit))
	var paths []SeparatePath
	var solved []taskgraph.Path
	p.sweep(nil)
	slack := p.sweeper.Slack()
	rivals := graph.Variant(g, g.Calls(), linegraph.New(g, p.sweeper, nil).OnlyLongest(slack, tolerance), work).Types(by).NewSweeper()
	for ctx.Err() == nil {
		rivals.Sweep(wanted)
		path, tasks := rivals.CriticalPath(), rivals.CriticalTasks()
		isSolved := slices.ContainsFunc(solved, func(other taskgraph.Path) bool { return slices.Equal(other.Times, path.Times) })
		if isSolved || path.Length(nil) < p.makespan-p.tolerance {
			break
		}
		alone := graph.Variant(g, g.Calls(), linegraph.New(g, p.sweeper, tasks).WithoutRivals(slack, tolerance), work)
		limit := make([]float64, len(p.limit))
		for _, part := range path.Times {
			limit[part.Type] = p.limit[part.Type]
		}
		s, err := newPool(alone.Types(by), costs{limit, p.effort}, p.solver).solve(ctx, own)
		if err != nil {
			return solution{}, nil, err
		}
		for _, c := range s.changes {
			wanted[c.typ] = max(wanted[c.typ], c.share)
		}
		solved, paths = append(solved, path), append(paths, SeparatePath{Tasks: tasks, Reaches: s.makespan})
	}
	joined, err := p.withLimits(wanted).solve(ctx, unconstrained)
	joined.proved = joined.proved && ctx.Err() == nil
	return joined, paths, err
}
