package placement

import (
	"context"
	"slices"

	"github.com/pathtune/pathtune/internal/base/timelimit"
)

// The names of the algorithms. Those of the local searches are the thesis's.
const (
	bestName            = "best"
	geneticName         = "genetic"
	annealName          = "anneal"
	optPerProgrammeName = "opt-per-programme"
	lessStupidOptName   = "less-stupid-opt"
	doubleOptName       = "double-opt"
)

// Algorithms are the names that Search takes, the default first.
var Algorithms = []string{bestName, geneticName, annealName, optPerProgrammeName, lessStupidOptName, doubleOptName}

// geneticShare leaves the genetic algorithm a third of the time limit of "best". It is a judgement: in
// docs/benchmarks.md annealing finds more.
const geneticShare = 1.0 / 3

// Search returns the best placement that an algorithm finds until the context ends.
// If several are named, annealing and the local searches go on from the result before, or else from the Baseline.
func (p *Problem) Search(ctx context.Context, settings Genetic, seed uint64, algorithms ...string) Placement {
	placement := p.Baseline()
	for _, algorithm := range algorithms {
		switch algorithm {
		case bestName:
			placement = p.best(ctx, settings, seed)
		case geneticName:
			placement = p.genetic(ctx, settings, seed)
		case annealName:
			placement = p.anneal(ctx, placement, seed)
		case optPerProgrammeName:
			placement = p.optPerProgramme(ctx, placement)
		case lessStupidOptName:
			placement = p.lessStupidOpt(ctx, placement)
		case doubleOptName:
			placement = p.doubleOpt(ctx, placement)
		}
	}
	return placement
}

// best anneals the best of the genetic algorithm's result and some simple placements, and polishes that with doubleOpt.
func (p *Problem) best(ctx context.Context, settings Genetic, seed uint64) Placement {
	geneticCtx, stop := timelimit.Share(ctx, geneticShare)
	defer stop()

	e := p.newEvaluator()
	start := p.Baseline()
	for _, other := range []Placement{p.heaviestFirst(), p.fastestFirst(), p.genetic(geneticCtx, settings, seed)} {
		if isBetter(e.score(other), e.score(start)) {
			start = other
		}
	}
	return p.doubleOpt(ctx, p.anneal(ctx, start, seed))
}

// isBetter keeps rounding from passing for a gain.
func isBetter(score, than float64) bool { return score > than*(1+rounding) }

// candidate is a placement with its score.
type candidate struct {
	placement Placement
	score     float64
}

func (e *evaluator) newCandidate(placement Placement) candidate {
	return candidate{placement: slices.Clone(placement), score: e.score(placement)}
}

// copyFrom keeps the candidate's own memory.
func (c *candidate) copyFrom(other candidate) {
	c.score = other.score
	copy(c.placement, other.placement)
}
