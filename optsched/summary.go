package optsched

import (
	"fmt"
	"slices"
	"strings"

	"gonum.org/v1/gonum/stat"

	"github.com/pathtune/pathtune/internal/base/sample"
)

// Result is what Evaluate gave for one graph.
type Result struct {
	// Graph is the graph's name. Only names with folders like those of the Suite count for the table by kind of graph.
	Graph string `json:"graph"`
	Cases []Case `json:"cases"`
}

// Summary is the outcome of an evaluation.
type Summary struct {
	Graphs int `json:"graphs"`
	// Cases counts each graph once for each number of processors.
	Cases int `json:"cases"`
	// Proved is the number of those whose "optimal" schedule was proved so within the time limit.
	Proved int     `json:"proved"`
	Tables []Table `json:"tables"`
}

// Table is one table of a Summary.
type Table struct {
	// Name is one of these:
	//   - "figure2", the gain of the path method by scheduler and limit;
	//   - "table1", its gain by kind of graph, on optimal schedules;
	//   - "paths", what the critical paths are like;
	//   - "methods", what the default method and rescheduling add.
	Name string `json:"name"`
	// Title and Note are for people to read.
	Title string `json:"title"`
	Note  string `json:"note"`
	// Cells go row by row. One that no graph has a value for is left out.
	Cells []Cell `json:"cells"`
}

// Cell is a mean over graphs.
type Cell struct {
	Row    string `json:"row"`
	Column string `json:"column"`
	// Count is the number of graphs.
	Count int     `json:"count"`
	Mean  float64 `json:"mean"`
	// Margin is half the width of the mean's 95% interval.
	Margin float64 `json:"margin"`
	// IsShare is set if the figures are fractions, which read best as percentages.
	IsShare bool `json:"is_share"`
	// Paper is the paper's figure, or nil if it has none.
	Paper *float64 `json:"paper"`
}

// Summarise makes the paper's tables. It leaves out the results without cases, and the tables without cells.
func Summarise(results []Result) Summary {
	summary := Summary{Tables: []Table{}}
	for _, result := range results {
		if len(result.Cases) > 0 {
			summary.Graphs++
		}
		for _, c := range result.Cases {
			if c.Scheduler != optimalScheduler {
				continue
			}
			summary.Cases++
			if c.Proved {
				summary.Proved++
			}
		}
	}
	if summary.Cases == 0 {
		return summary
	}

	for _, table := range []Table{gainsByLimit(results), gainsByKindOfGraph(results), criticalPaths(results), methods(results)} {
		if len(table.Cells) > 0 {
			summary.Tables = append(summary.Tables, table)
		}
	}
	return summary
}

// column is a figure that is taken from each case.
type column struct {
	name    string
	isShare bool
	value   func(Case) float64
	// applies picks the cases that have the figure. If it is nil, all do.
	applies func(Case) bool
}

func mainGain(c Case) float64 { return c.Gains[mainLimit] }

func gainsByLimit(results []Result) Table {
	var columns []column
	for i, limit := range limits {
		gain := func(c Case) float64 { return c.Gains[i] }
		columns = append(columns, column{name: fmt.Sprintf("Limit %.0f%%", 100*limit), isShare: true, value: gain})
	}
	return Table{
		Name:  "figure2",
		Title: "Figure 2: gain of the path method by scheduler",
		Note:  "The paper's values are lost.",
		Cells: cellsByScheduler(results, columns),
	}
}

// paperTable1 has the gains of the paper's Table 1 in percent, in the order of the classes. It has none for random weights.
var paperTable1 = []struct {
	property string
	folder   string
	classes  []string
	percent  []float64
}{
	{
		property: "meshing",
		folder:   meshingFolder,
		classes:  []string{"low", "medium", "high", "random"},
		percent:  []float64{6.94, 9.25, 10.82, 9.07},
	},
	{
		property: "edge length",
		folder:   edgeLengthFolder,
		classes:  []string{"low", "medium", "high", "random"},
		percent:  []float64{11.89, 8.86, 5.88, 9.56},
	},
	{
		property: "node-edge weights",
		folder:   weightsFolder,
		classes:  []string{"low-low", "low-high", "high-low", "high-high", "random"},
		percent:  []float64{8.96, 9.23, 9.03, 8.70},
	},
}

func gainsByKindOfGraph(results []Result) Table {
	table := Table{Name: "table1", Title: "Table 1: gain by kind of graph, on optimal schedules, at a limit of 15%"}
	gain := column{name: "Gain", isShare: true, value: mainGain}
	for _, part := range paperTable1 {
		for i, class := range part.classes {
			cell, hasValues := gain.cell(inFolder(results, part.folder+class), optimalScheduler)
			if !hasValues {
				continue
			}
			cell.Row = part.property + " " + class
			if i < len(part.percent) {
				cell.Paper = new(part.percent[i] / 100)
			}
			table.Cells = append(table.Cells, cell)
		}
	}
	return table
}

func inFolder(results []Result, folder string) []Result {
	var found []Result
	for _, result := range results {
		if slices.Contains(strings.Split(result.Graph, "/"), folder) {
			found = append(found, result)
		}
	}
	return found
}

func criticalPaths(results []Result) Table {
	isTied := func(c Case) float64 {
		if c.Tied {
			return 1
		}
		return 0
	}
	columns := []column{
		{name: "Tasks", value: func(c Case) float64 { return float64(c.PathTasks) }},
		{name: "Time in tasks", isShare: true, value: func(c Case) float64 { return c.TaskShare }},
		{
			name:    "Tuned to the limit",
			isShare: true,
			value:   func(c Case) float64 { return float64(c.AtLimit) / float64(c.Recommended) },
			applies: func(c Case) bool { return c.Recommended > 0 },
		},
		{name: "Not unique", isShare: true, value: isTied},
	}

	var pathTasks []float64
	for _, result := range results {
		for _, c := range result.Cases {
			pathTasks = append(pathTasks, float64(c.PathTasks))
		}
	}
	const note = "The tasks on a path have a standard deviation of %.1f. The paper has 6 to 7 tasks with a deviation of about 2, " +
		"80 to 87%% of the time in tasks, and 81 to 89%% tuned to the limit."

	return Table{
		Name:  "paths",
		Title: "The critical path, and the recommended tasks that reach a limit of 15%",
		Note:  fmt.Sprintf(note, stat.PopStdDev(pathTasks, nil)),
		Cells: cellsByScheduler(results, columns),
	}
}

func methods(results []Result) Table {
	columns := []column{
		{name: "Path method", isShare: true, value: mainGain},
		{name: "where unique", isShare: true, value: mainGain, applies: func(c Case) bool { return !c.Tied }},
		{name: "Default adds", isShare: true, value: func(c Case) float64 { return c.ExactGain - mainGain(c) }},
		{name: "Loop adds", isShare: true, value: func(c Case) float64 { return c.LoopGain - mainGain(c) }},
	}
	return Table{
		Name:  "methods",
		Title: "What the default method and the loop add to the path method, at a limit of 15%",
		Note:  "The loop uses the default method, and reschedules with the row's scheduler.",
		Cells: cellsByScheduler(results, columns),
	}
}

func cellsByScheduler(results []Result, columns []column) []Cell {
	var cells []Cell
	for _, scheduler := range schedulers {
		row := scheduler
		if scheduler == optimalScheduler {
			row = "optimal"
		}
		for _, column := range columns {
			if cell, hasValues := column.cell(results, scheduler); hasValues {
				cell.Row = row
				cells = append(cells, cell)
			}
		}
	}
	return cells
}

// cell averages the column over one scheduler's cases, and leaves the row for the caller to name.
// The cases of one graph are not independent, and would make the interval too narrow. So each graph counts once,
// with its mean over the numbers of processors.
func (col column) cell(results []Result, scheduler string) (cell Cell, hasValues bool) {
	var byGraph []float64
	for _, result := range results {
		var values []float64
		for _, c := range result.Cases {
			if c.Scheduler == scheduler && (col.applies == nil || col.applies(c)) {
				values = append(values, col.value(c))
			}
		}
		if len(values) > 0 {
			byGraph = append(byGraph, stat.Mean(values, nil))
		}
	}
	if len(byGraph) == 0 {
		return Cell{}, false
	}

	cell = Cell{Column: col.name, Count: len(byGraph), IsShare: col.isShare}
	cell.Mean, cell.Margin = sample.MeanAndMargin(byGraph)
	return cell, true
}
