package bench

import (
	"fmt"
	"slices"

	"github.com/pathtune/pathtune/taskgraph"
)

// comparison is a column with the makespans of one algorithm against those of another, under one model.
type comparison struct {
	column    string
	algorithm string
	baseline  string
	model     taskgraph.TimeModel
}

func emtsTables(cases []emtsCase) []Table {
	figure4 := tableByClass("figure4", "Figure 4: makespan against that of EMTS5, under Model 1",
		cases, heuristicsAgainst("emts5", taskgraph.Amdahl))
	figure4.Note = "HCPA is the form of 2007. The paper has that of 2006, which on one cluster is CPA."
	figure4FromCPA := tableByClass("figure4-from-cpa", "Figure 4 with the paper's starts: EMTS5 starts from CPA in place of HCPA",
		cases, heuristicsAgainst(emts5FromCPA, taskgraph.Amdahl))
	figure5Top := tableByClass("figure5-emts5", "Figure 5, top: makespan against that of EMTS5, under Model 2",
		cases, heuristicsAgainst("emts5", taskgraph.Model2))
	figure5Bottom := tableByClass("figure5-emts10", "Figure 5, bottom: makespan against that of EMTS10, under Model 2",
		cases, heuristicsAgainst("emts10", taskgraph.Model2))

	longerSearch := tableByClass("emts5-emts10", "Makespan of EMTS5 against that of EMTS10", cases, underEachModel("emts5", "emts10"))
	behind := filter(cases, func(c emtsCase) bool { return c.makespan("emts10") > c.makespan("emts5") })
	longerSearch.Note = fmt.Sprintf("EMTS10 ends behind EMTS5 in %d of %d cases.", len(behind), len(cases))

	climbing := tableByClass("emts10-climb", "Makespan of EMTS10 against that of climb", cases, underEachModel("emts10", "climb"))

	bounds := tableByAlgorithm("lower-bound", "Makespan against the lower bound", cases, emtsAlgorithms,
		func(c emtsCase, algorithm string) float64 { return c.makespan(algorithm) / c.lowerBound })
	times := tableByAlgorithm("time", "Time against that of EMTS10, on one core each", cases, []string{"emts5", "climb"},
		func(c emtsCase, algorithm string) float64 { return c.seconds(algorithm) / c.seconds("emts10") })
	times.Note = "Each time includes the lower bound and the validator. Unlike the rest, this table differs from run to run."

	return []Table{figure4, figure5Top, figure5Bottom, longerSearch, climbing, bounds, times, figure4FromCPA}
}

func heuristicsAgainst(baseline string, model taskgraph.TimeModel) []comparison {
	return []comparison{
		{column: "MCPA", algorithm: "mcpa", baseline: baseline, model: model},
		{column: "HCPA", algorithm: "hcpa", baseline: baseline, model: model},
		{column: "CPA", algorithm: "cpa", baseline: baseline, model: model},
	}
}

func underEachModel(algorithm, baseline string) []comparison {
	return []comparison{
		{column: "Model 1", algorithm: algorithm, baseline: baseline, model: taskgraph.Amdahl},
		{column: "Model 2", algorithm: algorithm, baseline: baseline, model: taskgraph.Model2},
	}
}

// tableByClass has a row for each class of graphs, and a column for each cluster and comparison.
func tableByClass(name, title string, cases []emtsCase, comparisons []comparison) Table {
	table := Table{Name: name, Title: title, RowsAre: "Graphs", IsRatio: true}
	for _, class := range emtsClasses {
		for _, cluster := range emtsClusters {
			for _, compared := range comparisons {
				inCell := filter(cases, func(c emtsCase) bool {
					return c.class == class && c.cluster == cluster && c.model == compared.model
				})
				ratio := func(c emtsCase) float64 { return c.makespan(compared.algorithm) / c.makespan(compared.baseline) }
				addMeanRatio(&table, class, cluster+", "+compared.column, inCell, ratio)
			}
		}
	}
	return table
}

// tableByAlgorithm has a row for each algorithm, and a column for each model and cluster.
func tableByAlgorithm(name, title string, cases []emtsCase, algorithms []string, ratioOf func(emtsCase, string) float64) Table {
	table := Table{Name: name, Title: title, RowsAre: "Algorithm", IsRatio: true}
	for _, algorithm := range algorithms {
		ratio := func(c emtsCase) float64 { return ratioOf(c, algorithm) }
		for i, model := range emtsModels {
			for _, cluster := range emtsClusters {
				inCell := filter(cases, func(c emtsCase) bool { return c.cluster == cluster && c.model == model })
				addMeanRatio(&table, algorithm, fmt.Sprintf("%s, Model %d", cluster, i+1), inCell, ratio)
			}
		}
	}
	return table
}

func filter(cases []emtsCase, isWanted func(emtsCase) bool) []emtsCase {
	return slices.DeleteFunc(slices.Clone(cases), func(c emtsCase) bool { return !isWanted(c) })
}

// addMeanRatio adds no cell without cases. A ratio of 0 is a time too short for the clock, and is left out.
func addMeanRatio(table *Table, row, column string, cases []emtsCase, ratio func(emtsCase) float64) {
	var ratios []float64
	for _, c := range cases {
		if value := ratio(c); value > 0 {
			ratios = append(ratios, value)
		}
	}
	if len(ratios) > 0 {
		table.Cells = append(table.Cells, meanCell(row, column, ratios))
	}
}
