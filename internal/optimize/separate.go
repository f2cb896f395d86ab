package optimize

import (
	"context"
	"slices"

	"github.com/pathtune/pathtune/internal/base/numeric"
	"github.com/pathtune/pathtune/internal/graph"
	"github.com/pathtune/pathtune/internal/linegraph"
	"github.com/pathtune/pathtune/taskgraph"
)

// solveSeparately solves Keller's program for one critical path with its rivals broken, and again for each rival that is
// then the longest of them. A type gets the most that any path wants of it, less what the slowest path makes useless.
func (p *pool) solveSeparately(ctx context.Context, by taskgraph.By) (Solution, []SeparatePath, error) {
	g := p.types.Graph()
	tolerance := numeric.TieTolerance * p.makespan
	withEdges := func(edges *graph.Edges) *taskgraph.Types {
		return graph.Variant(g, g.Calls(), edges, graph.Of(g).Work).Types(by)
	}
	p.sweep(nil)
	slack := p.sweeper.Slack()
	rivals := withEdges(linegraph.New(g, p.sweeper, nil).OnlyLongest(slack, tolerance)).NewSweeper()

	wanted := make([]float64, len(p.limit))
	var separate []SeparatePath
	var solved []taskgraph.Path
	for ctx.Err() == nil {
		rivals.Sweep(wanted)
		path := rivals.CriticalPath()
		tasks := rivals.CriticalTasks()
		isSolved := slices.ContainsFunc(solved, func(other taskgraph.Path) bool { return slices.Equal(other.Times, path.Times) })
		if isSolved || path.Length(nil) < p.makespan-tolerance {
			break
		}

		alone := withEdges(linegraph.New(g, p.sweeper, tasks).WithoutRivals(slack, tolerance))
		own, err := p.solveOnePath(ctx, alone, path)
		if err != nil {
			return Solution{}, nil, err
		}
		for _, change := range own.Changes {
			wanted[change.Type] = max(wanted[change.Type], change.Share)
		}
		solved = append(solved, path)
		separate = append(separate, SeparatePath{Tasks: tasks, Reaches: own.Makespan})
	}

	joined, err := p.withLimits(wanted).solve(ctx, Unconstrained())
	joined.IsProved = joined.IsProved && ctx.Err() == nil
	return joined, separate, err
}

// solveOnePath solves Keller's program on a graph whose only critical path is the given one.
func (p *pool) solveOnePath(ctx context.Context, types *taskgraph.Types, path taskgraph.Path) (Solution, error) {
	limit := make([]float64, len(p.limit))
	for _, part := range path.Times {
		limit[part.Type] = p.limit[part.Type]
	}

	o := Unconstrained()
	o.keepsPath = true
	return newPool(types, Costs{Limit: limit, Effort: p.effort}, p.solver).solve(ctx, o)
}
