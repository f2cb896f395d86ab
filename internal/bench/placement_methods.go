package bench

import (
	"context"
	"fmt"
	"slices"

	"github.com/pathtune/pathtune/internal/placement"
)

// method is a way to place ranks, and a row of a table.
type method struct {
	table       string
	row         string
	showsSpread bool
	search      search
	settings    placement.Genetic
	work        [][]float64 // that it has found, by input and seed
}

type search func(ctx context.Context, problem *placement.Problem, settings placement.Genetic, seed uint64) placement.Placement

// inTurn has each algorithm start from the result of the one before.
func inTurn(algorithms ...string) search {
	return func(ctx context.Context, problem *placement.Problem, settings placement.Genetic, seed uint64) placement.Placement {
		return problem.Search(ctx, settings, seed, algorithms...)
	}
}

func annealOnEqualTerms(ctx context.Context, problem *placement.Problem, settings placement.Genetic, seed uint64) placement.Placement {
	return problem.AnnealOnEqualTerms(ctx, settings, seed)
}

const methodsTitle = "Section 6.8: the methods"

// placementMethods gives each variant of the genetic algorithm the same number of evaluations.
func placementMethods(evaluations int) []method {
	variants := slices.Concat(selectionVariants(), tournamentVariants(), rateVariants(), operatorVariants(), populationVariants())
	for i := range variants {
		settings := &variants[i].settings
		settings.Generations = max(1, evaluations/settings.Population)
	}
	return append(mainMethods(), variants...)
}

func mainMethods() []method {
	polished := placement.FinalSettings
	plain := polished
	plain.Polish = false
	return []method{
		{table: methodsTitle, row: "GA", search: inTurn("genetic"), settings: plain, showsSpread: true},
		{table: methodsTitle, row: "doubleOpt", search: inTurn("double-opt")},
		{table: methodsTitle, row: "non-GA", search: inTurn("opt-per-programme", "less-stupid-opt", "double-opt")},
		{table: methodsTitle, row: "GA, then doubleOpt", search: inTurn("genetic"), settings: polished, showsSpread: true},
		{table: methodsTitle, row: "annealing", search: annealOnEqualTerms, settings: plain},
		{table: methodsTitle, row: "annealing, full length", search: inTurn("anneal")},
		{table: methodsTitle, row: "best", search: inTurn("best"), settings: polished},
	}
}

// geneticVariant returns the genetic algorithm alone, with the thesis's final settings, for the caller to change.
func geneticVariant(table, row string) method {
	variant := method{table: table, row: row, search: inTurn("genetic"), settings: placement.FinalSettings}
	variant.settings.Polish = false
	return variant
}

func selectionVariants() []method {
	selections := []struct {
		name      string
		selection placement.Selection
	}{
		{name: "rank", selection: placement.ByRank},
		{name: "roulette", selection: placement.Roulette},
		{name: "tournament", selection: placement.Tournament},
	}
	options := []struct {
		suffix  string
		bias    bool
		elitism bool
	}{
		{suffix: ""},
		{suffix: ", bias", bias: true},
		{suffix: ", elitism", elitism: true},
		{suffix: ", bias, elitism", bias: true, elitism: true},
	}

	var variants []method
	for _, chosen := range selections {
		for _, option := range options {
			variant := geneticVariant("Section 6.3: selection", chosen.name+option.suffix)
			variant.settings.Selection = chosen.selection
			variant.settings.CorrelationBias = option.bias
			variant.settings.Elitism = option.elitism
			variants = append(variants, variant)
		}
	}
	return variants
}

func tournamentVariants() []method {
	var variants []method
	for _, chance := range []float64{0.6, 0.75, 0.9, 0.98} {
		variant := geneticVariant("Section 6.3: the chance that the fitter wins a tournament", fmt.Sprint(chance))
		variant.settings.Tournament = chance
		variants = append(variants, variant)
	}
	return variants
}

func rateVariants() []method {
	var variants []method
	for _, mutation := range []float64{0.01, 0.025, 0.05, 0.1, 0.2} {
		for _, crossover := range []float64{0, 0.5, 1} {
			variant := geneticVariant("Sections 6.2 and 6.5: the rates", fmt.Sprintf("mutation %v, crossover %v", mutation, crossover))
			variant.settings.MutationRate = mutation
			variant.settings.CrossoverRate = crossover
			variants = append(variants, variant)
		}
	}
	return variants
}

func operatorVariants() []method {
	const table = "Section 6.6: mutation and crossover"
	swap := geneticVariant(table, "swap mutation")
	swap.settings.Mutation = placement.Swap
	scaled := geneticVariant(table, "scaled mutation")
	scaled.settings.Mutation = placement.Scaled
	uniform := geneticVariant(table, "uniform crossover")
	uniform.settings.UniformCrossover = true
	return []method{geneticVariant(table, "simple, one-point"), swap, scaled, uniform}
}

func populationVariants() []method {
	var variants []method
	for _, mutation := range []float64{0.05, 0.15} {
		for _, population := range []int{5, 20, 80} {
			variant := geneticVariant("Sections 6.4 and 6.7: the population", fmt.Sprintf("%d, mutation %v", population, mutation))
			variant.settings.Population = population
			variant.settings.MutationRate = mutation
			variants = append(variants, variant)
		}
	}
	return variants
}
