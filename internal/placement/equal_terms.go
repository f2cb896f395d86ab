package placement

import (
	"context"
	"slices"
)

// AnnealOnEqualTerms is annealing as it can be compared with the genetic algorithm. It starts from a member of that one's
// first generation, and scores as many placements as that does with the same seed.
func (p *Problem) AnnealOnEqualTerms(ctx context.Context, settings Genetic, seed uint64) Placement {
	return p.annealOnEqualTerms(ctx, settings, seed).best.placement
}

func (p *Problem) annealOnEqualTerms(ctx context.Context, settings Genetic, seed uint64) *annealer {
	// Only a run tells the count, since a placement that is passed on unchanged is not scored again.
	rival := p.newPopulation(settings, seed)
	start := slices.Clone(rival.current[0].placement)
	rival.evolve(ctx)

	// As in anneal, the second cooling is half as long as the first. Each also scores its own start.
	const coolings = 2
	a := p.newAnnealer(start, seed)
	moves := rival.evaluator.evaluations - a.evaluations - coolings
	a.cool(ctx, moves-moves/3, a.proposeChange, a.visitSmoothed)
	a.cool(ctx, moves/3, a.proposeChange, a.visit)
	return a
}

// proposeChange leaves a rank where it is only if there is no other node, so each of its moves costs one evaluation.
func (a *annealer) proposeChange(placement Placement) move {
	for {
		m := a.propose(placement)
		if m.node != placement[m.rank] || len(a.Nodes) == 1 {
			return m
		}
	}
}
