package bench

import (
	"context"
	"fmt"
	"slices"

	"gonum.org/v1/gonum/stat"

	"github.com/pathtune/pathtune/internal/base/parallel"
	stats "github.com/pathtune/pathtune/internal/base/sample"
	"github.com/pathtune/pathtune/internal/placement"
)

// PlacementRules are the settings of an evaluation.
type PlacementRules struct {
	Seeds int
	// Evaluations is the population times the generations, where options and rates are compared.
	Evaluations int
	Progress    func(done int, total int64)
}

// PlacementSummary is chapter 6 of Meijer's thesis, done again.
type PlacementSummary struct {
	Seeds  int     `json:"seeds"`
	Tables []Table `json:"tables"`
}

// method is a row of a table, with the work that it found on each problem for each seed.
type method struct {
	table, row string
	settings   placement.Genetic
	algorithms []string
	work       [][]float64
}

const (
	methodsTitle = "Section 6.8: the methods"
	geneticRow   = "GA"
	combinedRow  = "GA, then doubleOpt"
)

func placementMethods(evaluations int) (methods []method) {
	plain := placement.FinalSettings
	plain.Polish = false
	methods = []method{
		{table: methodsTitle, row: geneticRow, settings: plain, algorithms: []string{"genetic"}},
		{table: methodsTitle, row: "doubleOpt", algorithms: []string{"double-opt"}},
		{table: methodsTitle, row: "non-GA", algorithms: []string{"opt-per-programme", "less-stupid-opt", "double-opt"}},
		{table: methodsTitle, row: combinedRow, settings: placement.FinalSettings, algorithms: []string{"genetic"}},
		{table: methodsTitle, row: "annealing", algorithms: []string{"anneal"}},
		{table: methodsTitle, row: "best", settings: placement.FinalSettings, algorithms: []string{"best"}},
	}
	vary := func(table, row string, change func(*placement.Genetic)) {
		settings := plain
		change(&settings)
		settings.Generations = max(1, evaluations/settings.Population)
		methods = append(methods, method{table: table, row: row, settings: settings, algorithms: []string{"genetic"}})
	}
	for selection, name := range map[placement.Selection]string{placement.Roulette: "roulette", placement.ByRank: "rank", placement.Tournament: "tournament"} {
		for i, options := range []string{"", ", bias", ", elitism", ", bias, elitism"} {
			vary("Section 6.3: selection", name+options, func(g *placement.Genetic) { g.Selection, g.CorrelationBias, g.Elitism = selection, i%2 == 1, i >= 2 })
		}
	}
	slices.SortStableFunc(methods[len(methods)-12:], func(a, b method) int { return int(b.settings.Selection) - int(a.settings.Selection) })
	for _, chance := range []float64{0.6, 0.75, 0.9, 0.98} {
		vary("Section 6.3: the chance that the fitter wins a tournament", fmt.Sprint(chance), func(g *placement.Genetic) { g.Tournament = chance })
	}
	for _, mutation := range []float64{0.01, 0.025, 0.05, 0.1, 0.2} {
		for _, crossover := range []float64{0, 0.5, 1} {
			vary("Sections 6.2 and 6.5: the rates", fmt.Sprintf("mutation %v, crossover %v", mutation, crossover), func(g *placement.Genetic) { g.MutationRate, g.CrossoverRate = mutation, crossover })
		}
	}
	const operators = "Section 6.6: mutation and crossover"
	vary(operators, "simple, one-point", func(*placement.Genetic) {})
	vary(operators, "swap mutation", func(g *placement.Genetic) { g.Mutation = placement.Swap })
	vary(operators, "scaled mutation", func(g *placement.Genetic) { g.Mutation = placement.Scaled })
	vary(operators, "uniform crossover", func(g *placement.Genetic) { g.UniformCrossover = true })
	for _, mutation := range []float64{0.05, 0.15} {
		for _, population := range []int{5, 20, 80} {
			vary("Sections 6.4 and 6.7: the population", fmt.Sprintf("%d, mutation %v", population, mutation), func(g *placement.Genetic) { g.Population, g.MutationRate = population, mutation })
		}
	}
	return methods
}

// Placement compares the methods on the thesis's three inputs.
func Placement(ctx context.Context, rules PlacementRules) (PlacementSummary, error) {
	names, problems, err := thesisProblems()
	if err != nil {
		return PlacementSummary{}, err
	}
	methods := placementMethods(rules.Evaluations)
	err = parallel.ForEach(ctx, len(methods), rules.Progress, func(ctx context.Context, i int) error {
		m := &methods[i]
		m.work = make([][]float64, len(problems))
		for p, problem := range problems {
			for seed := range uint64(rules.Seeds) {
				m.work[p] = append(m.work[p], problem.Evaluate(problem.Search(ctx, m.settings, seed+1, m.algorithms...)).Work)
			}
		}
		return ctx.Err()
	})
	if err != nil {
		return PlacementSummary{}, err
	}
	tables := placementTables(names, methods)
	return PlacementSummary{Seeds: rules.Seeds, Tables: append(tables, pairsTable(problems[len(problems)-1], methods))}, nil
}

func placementTables(names []string, methods []method) (tables []Table) {
	best := make([]float64, len(names))
	for _, m := range methods {
		for p, work := range m.work {
			best[p] = max(best[p], slices.Max(work))
		}
	}
	for _, m := range methods {
		if len(tables) == 0 || tables[len(tables)-1].Title != m.table {
			tables = append(tables, Table{Name: fmt.Sprint("placement", len(tables)+1), Title: m.table, RowsAre: "Method"})
		}
		table := &tables[len(tables)-1]
		var lower []Cell
		for p, work := range m.work {
			mean, margin := stats.MeanAndMargin(work)
			table.Cells = append(table.Cells, Cell{Row: m.row, Column: names[p], Count: len(work), Mean: mean / best[p], Margin: margin / best[p], IsShare: true})
			lower = append(lower, Cell{Row: m.row + ", less σ", Column: names[p], Count: len(work), Mean: (mean - stat.PopStdDev(work, nil)) / best[p], IsShare: true})
		}
		if m.row == geneticRow || m.row == combinedRow {
			table.Cells = append(table.Cells, lower...)
		}
	}
	return tables
}

// pairsTable counts how often a method does as well on the ring as putting neighbours together in pairs.
func pairsTable(ring *placement.Problem, methods []method) Table {
	pairs := make(placement.Placement, ring.Ranks())
	for rank := range pairs {
		pairs[rank] = int32(rank / 2)
	}
	target, table := ring.Evaluate(pairs).Work, Table{Name: "pairs", Title: "On 16d, the seeds that do as well as pairs of neighbours", RowsAre: "Method"}
	for _, m := range methods {
		if m.table != methodsTitle {
			continue
		}
		var reached []float64
		for _, work := range m.work[len(m.work)-1] {
			if reached = append(reached, 0); work >= target*(1-1e-9) {
				reached[len(reached)-1] = 1
			}
		}
		mean, margin := stats.MeanAndMargin(reached)
		table.Cells = append(table.Cells, Cell{Row: m.row, Column: "Seeds", Count: len(reached), Mean: mean, Margin: margin, IsShare: true})
	}
	return table
}
