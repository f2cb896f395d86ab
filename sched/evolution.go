package sched

import (
	"errors"
	"fmt"
	"math"
)

// Evolution has the settings of EMTS.
type Evolution struct {
	// Parents and Offspring are mu and lambda.
	Parents, Offspring, Generations int
	// Mutation is the share of the tasks that change in the first generation, and Shrink the chance that one gets fewer processors.
	Mutation, Shrink float64
	// ShrinkSpread and GrowSpread are the standard deviations of a change, in processors.
	ShrinkSpread, GrowSpread float64
	// Delta is how near to the longest path of its level a task must be for delta-critical.
	Delta float64
	// UntilStopped repeats the generations until the context ends.
	UntilStopped bool
	// Workers is the most cores to use, or 0 for all. It changes no result.
	Workers int
	// StartFromCPA puts the allocation of cpa in the place of hcpa's among the starts. That is the HCPA of 2006, which the paper has.
	StartFromCPA bool
}

// The two forms that Hunold and Lepping evaluate.
var (
	emts5  = withPublishedRates(Evolution{Parents: 5, Offspring: 25, Generations: 5})
	emts10 = withPublishedRates(Evolution{Parents: 10, Offspring: 100, Generations: 10})
)

func withPublishedRates(e Evolution) Evolution {
	e.Mutation = 0.33
	e.Shrink = 0.2
	e.ShrinkSpread = 5
	e.GrowSpread = 5
	e.Delta = 0.9
	return e
}

// Preset returns the published settings: those of EMTS5 for the algorithm emts5, and otherwise those of EMTS10.
func Preset(algorithm string) Evolution {
	if found, err := findGraphAlgorithm(algorithm); err == nil && found.preset != nil {
		return *found.preset
	}
	return emts10
}

const (
	// maxParents keeps the population in memory. It is a judgement.
	maxParents = 10_000
	// maxOffspring lets a child's number fit the 32 bits that it has in the child's seed.
	maxOffspring = math.MaxInt32
)

// Check reports settings that are out of range.
func (e Evolution) Check() error {
	isUpTo := func(value, most float64) bool { return value >= 0 && value <= most }
	hasPopulation := e.Parents >= 1 && e.Parents <= maxParents && e.Offspring >= 1 && e.Offspring <= maxOffspring
	switch {
	case !hasPopulation || e.Generations < 1 || e.Workers < 0:
		return fmt.Errorf("EMTS needs from 1 to %d parents, and at least one child and one generation", maxParents)
	case !isUpTo(e.Mutation, 1) || !isUpTo(e.Shrink, 1) || !isUpTo(e.Delta, 1):
		return errors.New("the mutation, the chance to shrink and delta are shares from 0 to 1")
	case !isUpTo(e.ShrinkSpread, MaxProcessors) || !isUpTo(e.GrowSpread, MaxProcessors):
		return fmt.Errorf("a spread is from 0 to %d processors", MaxProcessors)
	}
	return nil
}
