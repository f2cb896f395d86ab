package placement

import (
	"cmp"
	"context"
	"errors"
	"math"
	"math/rand/v2"
	"slices"

	"gonum.org/v1/gonum/floats"
)

// Genetic has the settings of the genetic algorithm, which chapter 4 of the thesis explains.
// A chromosome is a placement, a gene is the node of one rank, and the fitness is the score.
type Genetic struct {
	Population int
	// Generations is 0 to go on until the context ends.
	Generations int

	Selection Selection
	// Tournament is the chance that the fitter wins.
	Tournament float64
	// CorrelationBias prefers placements that are unlike those chosen so far.
	CorrelationBias bool
	// Elitism passes the best placement on unchanged.
	Elitism bool

	// CrossoverRate is the chance that a placement is mixed with another.
	CrossoverRate float64
	// UniformCrossover exchanges each gene by chance, and not all after one point.
	UniformCrossover bool
	// MutationRate is the chance that a gene changes.
	MutationRate float64
	Mutation     Mutation

	// Polish has doubleOpt follow.
	Polish bool
}

// FinalSettings are those that the thesis arrives at in chapter 6.
// The 1,000 generations stand in for its 3 seconds, so that a seed gives one result.
var FinalSettings = Genetic{
	Population:    20,
	Generations:   1000,
	Selection:     Tournament,
	Tournament:    0.98,
	Elitism:       true,
	CrossoverRate: 0.5,
	MutationRate:  0.05,
	Mutation:      Simple,
	Polish:        true,
}

// Mutation is a way to change a gene.
type Mutation uint8

// The mutations.
const (
	Simple Mutation = iota // to any node
	Swap                   // with another gene
	Scaled                 // to a node in proportion to its speed
)

// maxPopulation only guards the memory against a slip of the hand.
const maxPopulation = 10_000

// geneticStream sets the algorithm's random numbers apart from those of annealing.
const geneticStream = 12

// Check reports settings that are out of range.
func (g Genetic) Check() error {
	if g.Population < 2 || g.Population > maxPopulation || g.Generations < 0 {
		return errors.New("a population has from 2 to 10,000 placements, and needs a generation or more")
	}
	return nil
}

// population is one generation of placements, and the room for the next. One that has changed has the score NaN.
type population struct {
	Genetic
	evaluator     *evaluator
	random        *rand.Rand
	nodes         int
	current, next []candidate

	// summedSpeeds is a roulette wheel of the nodes, and summedChances one of the current generation.
	summedSpeeds, summedChances []float64
	// chosenGenes counts, by rank and node, the genes in the next generation so far. It is for the correlation bias.
	chosenGenes []int32
}

// genetic returns the best placement of any generation.
func (p *Problem) genetic(ctx context.Context, settings Genetic, seed uint64) Placement {
	best := p.newPopulation(settings, seed).evolve(ctx)
	if settings.Polish {
		return p.doubleOpt(ctx, best)
	}
	return best
}

// evolve breeds all generations, and returns the best placement of any.
func (p *population) evolve(ctx context.Context) Placement {
	best := candidate{placement: slices.Clone(p.current[0].placement), score: -1}
	p.evaluate(&best)
	for bred := 0; ctx.Err() == nil && (p.Generations == 0 || bred < p.Generations); bred++ {
		p.breed()
		p.evaluate(&best)
	}
	return best.placement
}

// newPopulation places all ranks at random.
func (p *Problem) newPopulation(settings Genetic, seed uint64) *population {
	pop := &population{
		Genetic:       settings,
		evaluator:     p.newEvaluator(),
		random:        rand.New(rand.NewPCG(seed, geneticStream)),
		nodes:         len(p.Nodes),
		summedChances: make([]float64, settings.Population),
	}
	for _, node := range p.Nodes {
		pop.summedSpeeds = append(pop.summedSpeeds, node.Speed)
	}
	floats.CumSum(pop.summedSpeeds, pop.summedSpeeds)
	if settings.CorrelationBias {
		pop.chosenGenes = make([]int32, p.Ranks()*len(p.Nodes))
	}

	for range settings.Population {
		placement := make(Placement, p.Ranks())
		for rank := range placement {
			placement[rank] = pop.random.Int32N(int32(pop.nodes))
		}
		pop.current = append(pop.current, candidate{placement: placement, score: math.NaN()})
		pop.next = append(pop.next, candidate{placement: make(Placement, len(placement))})
	}

	// Chance would hardly come near the current placement, or find one that fits the CPUs.
	if p.Current != nil || p.Exclusive {
		pop.current[0].placement = p.Baseline()
	}
	return pop
}

// evaluate scores the placements that have changed, and keeps the best up to date.
func (p *population) evaluate(best *candidate) {
	for i := range p.current {
		c := &p.current[i]
		if !math.IsNaN(c.score) {
			continue
		}
		c.score = p.evaluator.score(c.placement)
		if c.score > best.score {
			best.copyFrom(*c)
		}
	}
}

// breed replaces the generation by the next.
func (p *population) breed() {
	clear(p.chosenGenes)
	offspring := p.next
	if p.Elitism {
		fittest := slices.MaxFunc(p.current, func(a, b candidate) int { return cmp.Compare(a.score, b.score) })
		p.passOn(fittest, &p.next[0])
		offspring = offspring[1:]
	}
	for i := range offspring {
		// The bias changes the chances with every choice.
		if i == 0 || p.CorrelationBias {
			p.setChances()
		}
		p.passOn(p.current[p.selectParent()], &offspring[i])
	}

	p.crossSome(offspring)
	for i := range offspring {
		p.mutate(&offspring[i])
	}
	p.current, p.next = p.next, p.current
}

func (p *population) passOn(parent candidate, child *candidate) {
	child.copyFrom(parent)
	if p.CorrelationBias {
		for rank, node := range child.placement {
			p.chosenGenes[rank*p.nodes+int(node)]++
		}
	}
}

// crossSome picks placements by the crossover rate, and crosses each two in a row.
func (p *population) crossSome(offspring []candidate) {
	var unpaired *candidate
	for i := range offspring {
		if p.random.Float64() >= p.CrossoverRate {
			continue
		}
		if unpaired == nil {
			unpaired = &offspring[i]
		} else {
			p.cross(unpaired, &offspring[i])
			unpaired = nil
		}
	}
}

func (p *population) cross(a, b *candidate) {
	cut := 1 + p.random.IntN(max(1, len(a.placement)-1))
	for rank := range a.placement {
		if a.placement[rank] == b.placement[rank] {
			continue
		}
		isExchanged := rank >= cut
		if p.UniformCrossover {
			isExchanged = p.random.IntN(2) == 0
		}
		if isExchanged {
			a.placement[rank], b.placement[rank] = b.placement[rank], a.placement[rank]
			a.score = math.NaN()
			b.score = math.NaN()
		}
	}
}

func (p *population) mutate(c *candidate) {
	genes := c.placement
	for rank := range genes {
		if p.random.Float64() >= p.MutationRate {
			continue
		}
		c.score = math.NaN()
		switch p.Mutation {
		case Simple:
			genes[rank] = p.random.Int32N(int32(p.nodes))
		case Swap:
			other := p.random.IntN(len(genes))
			genes[rank], genes[other] = genes[other], genes[rank]
		case Scaled:
			genes[rank] = int32(p.spin(p.summedSpeeds))
		}
	}
}
