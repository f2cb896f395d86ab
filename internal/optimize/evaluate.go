package optimize

import (
	"slices"

	"github.com/pathtune/pathtune/taskgraph"
)

// rememberedSweeps is how many plans a pool keeps with their longest paths. It is a judgement.
const rememberedSweeps = 32

// evaluation is a plan with the longest path under it.
type evaluation struct {
	changes  Changes
	makespan float64
	path     taskgraph.Path
}

// recentEvaluations has the latest last.
type recentEvaluations []evaluation

// find returns -1 for a plan that is not there.
func (r recentEvaluations) find(changes Changes) int {
	return slices.IndexFunc(r, func(e evaluation) bool { return slices.Equal(e.changes, changes) })
}

// add forgets the oldest, so that at most so many are left.
func (r *recentEvaluations) add(e evaluation, most int) {
	forgotten := max(0, len(*r)+1-most)
	*r = append((*r)[forgotten:], e)
}

// graphState sweeps one graph. Pools on the same graph share it.
type graphState struct {
	sweeper *taskgraph.Sweeper
	sweeps  int
	recent  recentEvaluations
	shares  []float64 // scratch by type, zero between sweeps
}

// withShares counts a sweep, and hands it the changes as a share for each type.
func (g *graphState) withShares(changes Changes, sweep func(shares []float64)) {
	for _, change := range changes {
		g.shares[change.Type] = change.Share
	}
	sweep(g.shares)
	for _, change := range changes {
		g.shares[change.Type] = 0
	}
	g.sweeps++
}

// sweep leaves the sweeper at the given changes, so that it can be asked about single tasks.
func (g *graphState) sweep(changes Changes) {
	g.withShares(changes, func(shares []float64) { g.sweeper.Sweep(shares) })
}

// evaluate sweeps the graph, unless it did so lately for the same changes.
func (g *graphState) evaluate(changes Changes) evaluation {
	var e evaluation
	if i := g.recent.find(changes); i >= 0 {
		e = g.recent[i]
		g.recent = slices.Delete(g.recent, i, i+1)
	} else {
		e.changes = slices.Clone(changes)
		g.withShares(changes, func(shares []float64) { e.makespan, e.path = g.sweeper.Longest(shares) })
	}
	g.recent.add(e, rememberedSweeps)
	return e
}

// MakespanAt is evaluate without the cost of tracing the path.
func (g *graphState) MakespanAt(changes Changes) float64 {
	if i := g.recent.find(changes); i >= 0 {
		return g.recent[i].makespan
	}
	var makespan float64
	g.withShares(changes, func(shares []float64) { makespan = g.sweeper.Makespan(shares) })
	return makespan
}

func (p *pool) Outcome(changes Changes) Outcome {
	e := p.evaluate(changes)
	return Outcome{Makespan: e.makespan, Path: e.path, Types: p.types}
}

// floor evaluates the run with every type at its limit.
func (p *pool) floor() evaluation { return p.evaluate(p.utmost()) }

// provedAt returns changes that are known to be the best as a solution.
func (p *pool) provedAt(changes Changes) Solution {
	makespan := p.evaluate(changes).makespan
	return Solution{Changes: changes, Makespan: makespan, Bound: makespan, IsProved: true}
}
