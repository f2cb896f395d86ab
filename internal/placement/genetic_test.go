package placement

import (
	"math"
	"slices"
	"testing"
)

func TestScalingByHand(t *testing.T) {
	check := func(name string, scale func([]float64), fitnesses, want []float64) {
		scale(fitnesses)
		if !slices.Equal(fitnesses[:len(want)], want) {
			t.Errorf("%s: got %v, want %v", name, fitnesses, want)
		}
	}
	check("a mean of 5 and a deviation of 3", scaleBySigma, []float64{2, 8, 2, 8}, []float64{0.5, 1.5, 0.5, 1.5})
	check("three deviations below the mean", scaleBySigma, []float64{0, 10, 10, 10, 10, 10, 10, 10, 10, 10}, []float64{0})
	check("ranking", scaleByRank, []float64{7, 1, 99}, []float64{1, 0.5, 1.5})
}

// fourRanks is a population on two nodes, of speeds 1 and 3.
func fourRanks(t *testing.T, settings Genetic) *population {
	settings.Population = 4
	return problemOn(t, `"nodes": [{"speed": 1}, {"speed": 3}]`, loads(1, 1, 1, 1)).newPopulation(settings, 1)
}

func TestTheCorrelationBiasByHand(t *testing.T) {
	p := fourRanks(t, Genetic{CorrelationBias: true})
	p.chosenGenes = []int32{2, 0, 1, 1, 0, 2, 0, 2}
	if got := p.biasedFitness(candidate{placement: Placement{0, 0, 0, 1}, score: 1}); got != 1-5.0/16 {
		t.Errorf("the bias is %v", got)
	}
}

func TestTheChancesOfTheOperators(t *testing.T) {
	p := fourRanks(t, Genetic{MutationRate: 1, Tournament: 0.9})
	p.current = []candidate{{score: 1}, {score: 2}}
	mutated := func(kind Mutation) Placement {
		c := candidate{placement: Placement{0, 0, 0, 1}}
		p.Mutation = kind
		p.mutate(&c)
		return c.placement
	}
	crossed := func(isUniform bool) Placement {
		c := candidate{placement: Placement{0, 0, 0, 0}}
		p.UniformCrossover = isUniform
		p.cross(&c, &candidate{placement: Placement{1, 1, 1, 1}})
		return c.placement
	}

	check := func(name string, want float64, happens func() bool) {
		const trials = 4000
		got := 0.0
		for range trials {
			if happens() {
				got += 1.0 / trials
			}
		}
		if math.Abs(got-want) > 0.025 {
			t.Errorf("%s: got %v, want %v", name, got, want)
		}
	}
	check("simple", 0.5, func() bool { return mutated(Simple)[0] == 1 })
	check("scaled", 0.75, func() bool { return mutated(Scaled)[0] == 1 })
	check("swap", 1, func() bool { return slices.Equal(slices.Sorted(slices.Values(mutated(Swap))), Placement{0, 0, 0, 1}) })
	check("one-point", 1, func() bool {
		genes := crossed(false)
		return slices.IsSorted(genes) && genes[0] != genes[3]
	})
	check("uniform", 5.0/16, func() bool { return slices.IsSorted(crossed(true)) })
	check("tournament", 0.25+0.5*0.9, func() bool { return p.selectParent() == 1 })
}
