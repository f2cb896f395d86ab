package placement

import (
	"cmp"
	"context"
	"errors"
	"math"
	"math/rand/v2"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"
)

// Selection is a way to choose the next generation.
type Selection uint8

// The selections.
const (
	Tournament Selection = iota // the fitter of two, with some chance
	Roulette                    // in proportion to fitness, after sigma scaling
	ByRank                      // from 0.5 for the worst to 1.5 for the best
)

// Mutation is a way to change a gene.
type Mutation uint8

// The mutations.
const (
	Simple Mutation = iota // to any node
	Swap                   // with another gene
	Scaled                 // to a node in proportion to its speed
)

// Genetic has the settings of the genetic algorithm.
type Genetic struct {
	Population int
	// Generations is 0 to go on until the context ends.
	Generations int
	Selection   Selection
	// Tournament is the chance that the fitter wins.
	Tournament               float64
	CorrelationBias, Elitism bool
	// CrossoverRate is the chance for a chromosome, and MutationRate that for a gene.
	CrossoverRate, MutationRate float64
	UniformCrossover            bool
	Mutation                    Mutation
	// Polish has doubleOpt follow.
	Polish bool
}

// FinalSettings are the thesis's. Its 1,000 generations stand in for its 3 seconds, so that a seed gives one result.
var FinalSettings = Genetic{Population: 20, Generations: 1000, Tournament: 0.98, Elitism: true, CrossoverRate: 0.5, MutationRate: 0.05, Polish: true}

// Check reports settings that are out of range.
func (g Genetic) Check() error {
	const largest = 10_000
	if g.Population < 2 || g.Population > largest || g.Generations < 0 {
		return errors.New("a population has from 2 to 10,000 placements, and needs a generation or more")
	}
	return nil
}

type chromosome struct {
	genes   Placement
	fitness float64 // NaN once it has changed
}

type breeder struct {
	*evaluator
	Genetic
	random    *rand.Rand
	now, next []chromosome
	weights   []float64
	speeds    []float64 // summed up to each node
	// chosen counts by rank and node the genes in next so far, for the correlation bias.
	chosen []int32
}

// evolve returns the best placement of any generation. The first is random, but for a current placement.
func (p *Problem) evolve(ctx context.Context, settings Genetic, seed uint64) Placement {
	b := &breeder{evaluator: p.newEvaluator(), Genetic: settings, random: rand.New(rand.NewPCG(seed, 12)), weights: make([]float64, settings.Population)}
	for _, node := range p.Nodes {
		b.speeds = append(b.speeds, node.Speed)
	}
	if floats.CumSum(b.speeds, b.speeds); b.CorrelationBias {
		b.chosen = make([]int32, p.Ranks()*len(p.Nodes))
	}
	for range b.Population {
		genes := make(Placement, p.Ranks())
		for rank := range genes {
			genes[rank] = b.random.Int32N(int32(len(p.Nodes)))
		}
		b.now, b.next = append(b.now, chromosome{genes, math.NaN()}), append(b.next, chromosome{genes: slices.Clone(genes)})
	}
	if p.Current != nil || p.Exclusive { // which chance would hardly come near
		b.now[0].genes = p.Baseline()
	}
	best := chromosome{slices.Clone(b.now[0].genes), -1}
	for generation := 0; ; generation++ {
		for i := range b.now {
			if c := &b.now[i]; math.IsNaN(c.fitness) {
				if c.fitness = b.work(c.genes); c.fitness > best.fitness {
					best.take(*c)
				}
			}
		}
		if generation == b.Generations && generation > 0 || ctx.Err() != nil {
			return best.genes
		}
		b.breed()
	}
}

func (c *chromosome) take(other chromosome) {
	c.fitness = other.fitness
	copy(c.genes, other.genes)
}

func (b *breeder) breed() {
	clear(b.chosen)
	offspring := b.next
	for i := range b.next {
		if i == 0 && b.Elitism {
			b.next[0].take(slices.MaxFunc(b.now, func(x, y chromosome) int { return cmp.Compare(x.fitness, y.fitness) }))
			offspring = offspring[1:]
		} else {
			b.next[i].take(b.now[b.pick(i < 2)])
		}
		for rank := 0; b.CorrelationBias && rank < len(b.next[i].genes); rank++ {
			b.chosen[rank*len(b.Nodes)+int(b.next[i].genes[rank])]++
		}
	}
	var single *chromosome
	for i := range offspring {
		switch {
		case b.random.Float64() >= b.CrossoverRate:
		case single == nil:
			single = &offspring[i]
		default:
			b.cross(single, &offspring[i])
			single = nil
		}
	}
	for i := range offspring {
		b.mutate(&offspring[i])
	}
	b.now, b.next = b.next, b.now
}

// bias is less the more a chromosome is like those chosen so far.
func (b *breeder) bias(c chromosome) float64 {
	if !b.CorrelationBias {
		return 1
	}
	same := int32(0)
	for rank, node := range c.genes {
		same += b.chosen[rank*len(b.Nodes)+int(node)]
	}
	return 1 - float64(same)/float64(len(c.genes)*b.Population)
}

func (b *breeder) pick(isNewGeneration bool) int {
	if b.Selection == Tournament {
		x, y := b.random.IntN(len(b.now)), b.random.IntN(len(b.now))
		if isFitter := b.now[x].fitness*b.bias(b.now[x]) >= b.now[y].fitness*b.bias(b.now[y]); isFitter == (b.random.Float64() < b.Tournament) {
			return x
		}
		return y
	}
	if isNewGeneration || b.CorrelationBias {
		for i, c := range b.now {
			b.weights[i] = c.fitness * b.bias(c)
		}
		floats.CumSum(b.weights, chances(b.weights, b.Selection))
	}
	return spin(b.weights, b.random)
}

// chances turns fitnesses into weights, in place.
func chances(fitness []float64, selection Selection) []float64 {
	const deviations = 2 // below the mean, at which the chance is 0
	if selection == ByRank {
		order := make([]int, len(fitness))
		floats.ArgsortStable(fitness, order)
		for place, i := range order {
			fitness[i] = 0.5 + float64(place)/float64(len(order)-1)
		}
		return fitness
	}
	mean, sigma := stat.PopMeanStdDev(fitness, nil)
	for i, f := range fitness {
		if fitness[i] = 1; sigma > 1e-12*mean {
			fitness[i] = max(0, 1+(f-mean)/(deviations*sigma))
		}
	}
	return fitness
}

// spin draws an index by weights that are summed up.
func spin(sums []float64, random *rand.Rand) int {
	at, _ := slices.BinarySearch(sums, (1-random.Float64())*sums[len(sums)-1])
	return at
}

func (b *breeder) cross(x, y *chromosome) {
	cut := 1 + b.random.IntN(max(1, len(x.genes)-1))
	for i := range x.genes {
		if x.genes[i] != y.genes[i] && (b.UniformCrossover && b.random.IntN(2) == 0 || !b.UniformCrossover && i >= cut) {
			x.genes[i], y.genes[i], x.fitness, y.fitness = y.genes[i], x.genes[i], math.NaN(), math.NaN()
		}
	}
}

func (b *breeder) mutate(c *chromosome) {
	for i := range c.genes {
		if b.random.Float64() >= b.MutationRate {
			continue
		}
		switch c.fitness = math.NaN(); b.Mutation {
		case Swap:
			other := b.random.IntN(len(c.genes))
			c.genes[i], c.genes[other] = c.genes[other], c.genes[i]
		case Scaled:
			c.genes[i] = int32(spin(b.speeds, b.random))
		default:
			c.genes[i] = b.random.Int32N(int32(len(b.Nodes)))
		}
	}
}
