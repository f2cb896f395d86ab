package bench

import (
	"context"
	"fmt"
	"slices"

	"gonum.org/v1/gonum/stat"

	"github.com/pathtune/pathtune/internal/base/parallel"
	"github.com/pathtune/pathtune/internal/placement"
)

// PlacementRules are the settings of Placement.
type PlacementRules struct {
	Seeds int
	// Evaluations is the population times the generations, where options and rates are compared.
	Evaluations int
	Progress    Progress
}

// PlacementSummary is chapter 6 of Meijer's thesis, done again.
type PlacementSummary struct {
	Seeds  int     `json:"seeds"`
	Tables []Table `json:"tables"`
}

// Placement compares the methods on the thesis's three inputs.
func Placement(ctx context.Context, rules PlacementRules) (PlacementSummary, error) {
	inputs, err := thesisInputs()
	if err != nil {
		return PlacementSummary{}, err
	}

	methods := placementMethods(rules.Evaluations)
	err = parallel.ForEach(ctx, len(methods), rules.Progress, func(ctx context.Context, i int) error {
		methods[i].run(ctx, inputs, rules.Seeds)
		return ctx.Err()
	})
	if err != nil {
		return PlacementSummary{}, err
	}

	tables := append(placementTables(inputs, methods), pairsTable(inputs, methods))
	tables[0].Note = "GA and annealing both start at random, and score equally many placements for each seed. " +
		"Annealing at full length and best score more, and start from a simple placement."
	return PlacementSummary{Seeds: rules.Seeds, Tables: tables}, nil
}

func (m *method) run(ctx context.Context, inputs []thesisInput, seeds int) {
	m.work = make([][]float64, len(inputs))
	for i, input := range inputs {
		for seed := range uint64(seeds) {
			found := m.search(ctx, input.problem, m.settings, seed+1)
			m.work[i] = append(m.work[i], input.problem.Evaluate(found).Work)
		}
	}
}

// placementTables gives each method's work as a share of the most that any has found.
func placementTables(inputs []thesisInput, methods []method) []Table {
	best := make([]float64, len(inputs))
	for _, m := range methods {
		for i, work := range m.work {
			best[i] = max(best[i], slices.Max(work))
		}
	}

	var tables []Table
	for _, m := range methods {
		if len(tables) == 0 || tables[len(tables)-1].Title != m.table {
			tables = append(tables, Table{Name: fmt.Sprint("placement", len(tables)+1), Title: m.table, RowsAre: "Method"})
		}
		table := &tables[len(tables)-1]
		table.Cells = append(table.Cells, m.cells(inputs, best)...)
	}
	return tables
}

// cells returns the method's row, and if it shows its spread, another with the mean less one standard deviation.
func (m *method) cells(inputs []thesisInput, best []float64) []Cell {
	var means, lowered []Cell
	for i, work := range m.work {
		cell := meanCell(m.row, inputs[i].name, work)
		lessSigma := (cell.Mean - stat.PopStdDev(work, nil)) / best[i]
		lowered = append(lowered, Cell{Row: m.row + ", less σ", Column: cell.Column, Count: cell.Count, Mean: lessSigma, IsShare: true})

		cell.Mean /= best[i]
		cell.Margin /= best[i]
		cell.IsShare = true
		means = append(means, cell)
	}
	if m.showsSpread {
		return append(means, lowered...)
	}
	return means
}

// pairsTable counts how often a method does as well on the ring, which is the last input, as putting neighbours in pairs.
func pairsTable(inputs []thesisInput, methods []method) Table {
	last := len(inputs) - 1
	ring := inputs[last].problem
	pairs := make(placement.Placement, ring.Ranks())
	for rank := range pairs {
		pairs[rank] = int32(rank / 2)
	}
	target := ring.Evaluate(pairs).Work

	table := Table{Name: "pairs", Title: "On 16d, the seeds that do as well as pairs of neighbours", RowsAre: "Method"}
	for _, m := range methods {
		if m.table != methodsTitle {
			continue
		}
		reached := make([]float64, len(m.work[last])) // 1 or 0, by seed
		for seed, work := range m.work[last] {
			if work >= target*(1-rounding) {
				reached[seed] = 1
			}
		}
		cell := meanCell(m.row, "Seeds", reached)
		cell.IsShare = true
		table.Cells = append(table.Cells, cell)
	}
	return table
}
