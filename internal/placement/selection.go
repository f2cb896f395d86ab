package placement

import (
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"
)

// Selection is a way in which the genetic algorithm chooses the parents of the next generation.
type Selection uint8

// The selections.
const (
	Tournament Selection = iota // the fitter of two, with some chance
	Roulette                    // in proportion to fitness, after sigma scaling
	ByRank                      // by the place in the order of fitness
)

// These are the examples in section 4.3 of the thesis.
const (
	// hopelessDeviations is how many standard deviations below the mean a fitness has no chance in Roulette.
	hopelessDeviations = 2
	// worstChance is the weight of the last in ByRank. The first has 1 more.
	worstChance = 0.5
)

// selectParent returns an index into the current generation.
func (p *population) selectParent() int {
	if p.Selection != Tournament {
		return p.spin(p.summedChances)
	}

	fitter := p.random.IntN(len(p.current))
	weaker := p.random.IntN(len(p.current))
	if p.biasedFitness(p.current[fitter]) < p.biasedFitness(p.current[weaker]) {
		fitter, weaker = weaker, fitter
	}
	if p.random.Float64() < p.Tournament {
		return fitter
	}
	return weaker
}

// biasedFitness is less the more genes a placement has in common with those chosen so far.
func (p *population) biasedFitness(c candidate) float64 {
	if !p.CorrelationBias {
		return c.score
	}
	common := int32(0)
	for rank, node := range c.placement {
		common += p.chosenGenes[rank*p.nodes+int(node)]
	}
	return c.score * (1 - float64(common)/float64(len(c.placement)*p.Population))
}

// setChances prepares the roulette wheel, which a tournament does not need.
func (p *population) setChances() {
	if p.Selection == Tournament {
		return
	}
	chances := p.summedChances
	for i, c := range p.current {
		chances[i] = p.biasedFitness(c)
	}
	if p.Selection == ByRank {
		scaleByRank(chances)
	} else {
		scaleBySigma(chances)
	}
	floats.CumSum(chances, chances)
}

// scaleByRank turns fitnesses into weights that rise in even steps.
func scaleByRank(fitnesses []float64) {
	order := make([]int, len(fitnesses))
	floats.ArgsortStable(fitnesses, order)
	for place, i := range order {
		fitnesses[i] = worstChance + float64(place)/float64(len(order)-1)
	}
}

// scaleBySigma turns fitnesses into weights around 1, by their distance from the mean in standard deviations.
func scaleBySigma(fitnesses []float64) {
	mean, sigma := stat.PopMeanStdDev(fitnesses, nil)
	for i, fitness := range fitnesses {
		fitnesses[i] = 1
		if sigma > rounding*mean {
			fitnesses[i] = max(0, 1+(fitness-mean)/(hopelessDeviations*sigma))
		}
	}
}

// spin draws an index from a roulette wheel, which is the running sum of the weights.
func (p *population) spin(wheel []float64) int {
	point := (1 - p.random.Float64()) * wheel[len(wheel)-1]
	index, _ := slices.BinarySearch(wheel, point)
	return index
}
