package optsched

import (
	"fmt"
	"slices"
	"strings"

	"gonum.org/v1/gonum/stat"

	"github.com/pathtune/pathtune/internal/bench"
)

// Summary is an evaluation's tables.
type Summary struct {
	Graphs int `json:"graphs"`
	// Cases counts graphs on a number of processors, and Proved those whose "optimal" schedule was proved so.
	Cases  int           `json:"cases"`
	Proved int           `json:"proved"`
	Tables []bench.Table `json:"tables"`
}

// paperTable1 is in percent. The paper has no class of random weights.
var paperTable1 = []struct {
	property, folder string
	classes          []string
	gains            []float64
}{
	{"meshing", meshingFolder, []string{"low", "medium", "high", "random"}, []float64{6.94, 9.25, 10.82, 9.07}},
	{"edge length", lengthFolder, []string{"low", "medium", "high", "random"}, []float64{11.89, 8.86, 5.88, 9.56}},
	{"node-edge weights", weightFolder, []string{"low-low", "low-high", "high-low", "high-high", "random"}, []float64{8.96, 9.23, 9.03, 8.70}},
}

// measure gives a case's value, and whether it has one.
type measure struct {
	name    string
	isShare bool
	of      func(Case) (float64, bool)
}

func gainAt(limit int) measure {
	return measure{fmt.Sprintf("Limit %.0f%%", 100*limits[limit]), true, func(c Case) (float64, bool) { return c.Gains[limit], true }}
}

var (
	pathTasks    = measure{"Tasks", false, func(c Case) (float64, bool) { return float64(c.PathTasks), true }}
	pathMeasures = []measure{
		pathTasks,
		{"Time in tasks", true, func(c Case) (float64, bool) { return c.TaskShare, true }},
		{"Tuned to the limit", true, func(c Case) (float64, bool) { return float64(c.AtLimit) / float64(c.Recommended), c.Recommended > 0 }},
		{"Not unique", true, func(c Case) (float64, bool) { return map[bool]float64{true: 1}[c.Tied], true }},
	}
	methodMeasures = []measure{
		{"Path method", true, gainAt(closerLimit).of},
		{"where unique", true, func(c Case) (float64, bool) { return c.Gains[closerLimit], !c.Tied }},
		{"Default adds", true, func(c Case) (float64, bool) { return c.ExactGain - c.Gains[closerLimit], true }},
		{"Loop adds", true, func(c Case) (float64, bool) { return c.LoopGain - c.Gains[closerLimit], true }},
	}
)

func sample(records []Record, scheduler, folder string, m measure) (values []float64) {
	for _, record := range records {
		for _, c := range record.Cases {
			if value, ok := m.of(c); ok && (scheduler == "" || c.Scheduler == scheduler) && (folder == "" || slices.Contains(strings.Split(record.Graph, "/"), folder)) {
				values = append(values, value)
			}
		}
	}
	return values
}

// addCell gives each graph one value, its mean over the numbers of processors, since those cases are not independent.
func addCell(t *bench.Table, row string, m measure, records []Record, scheduler, folder string, paper *float64) {
	var values []float64
	for i := range records {
		if own := sample(records[i:i+1], scheduler, folder, m); len(own) > 0 {
			values = append(values, stat.Mean(own, nil))
		}
	}
	if len(values) > 0 {
		cell := bench.Cell{Row: row, Column: m.name, Count: len(values), IsShare: m.isShare, Paper: paper}
		cell.Mean, cell.Margin = bench.MeanAndMargin(values)
		t.Cells = append(t.Cells, cell)
	}
}

func byScheduler(records []Record, t bench.Table, measures []measure) bench.Table {
	for _, scheduler := range schedulers {
		for _, m := range measures {
			addCell(&t, strings.Replace(scheduler, optimal, "optimal", 1), m, records, scheduler, "", nil)
		}
	}
	return t
}

// Summarise leaves out the tables that have no cells.
func (r *Results) Summarise() Summary {
	records := slices.DeleteFunc(r.inOrder(), func(record Record) bool { return len(record.Cases) == 0 })
	s := Summary{
		Graphs: len(records), Cases: len(sample(records, optimal, "", pathTasks)), Tables: []bench.Table{},
		Proved: len(sample(records, optimal, "", measure{of: func(c Case) (float64, bool) { return 1, c.Proved }})),
	}
	if s.Cases == 0 {
		return s
	}
	table1 := bench.Table{Name: "table1", Title: "Table 1: gain by kind of graph, on optimal schedules, at a limit of 15%"}
	for _, property := range paperTable1 {
		for i, class := range property.classes {
			var paper *float64
			if i < len(property.gains) {
				paper = new(property.gains[i] / 100)
			}
			m := measure{"Gain", true, gainAt(closerLimit).of}
			addCell(&table1, property.property+" "+class, m, records, optimal, property.folder+class, paper)
		}
	}
	s.Tables = slices.DeleteFunc([]bench.Table{
		byScheduler(records, bench.Table{
			Name: "figure2", Title: "Figure 2: gain of the path method by scheduler", Note: "The paper's values are lost.",
		}, []measure{gainAt(0), gainAt(1), gainAt(2), gainAt(3)}),
		table1,
		byScheduler(records, bench.Table{
			Name: "paths", Title: "The critical path, and the recommended tasks that reach a limit of 15%",
			Note: fmt.Sprintf("The tasks on a path have a standard deviation of %.1f. The paper has 6 to 7 tasks with a deviation of about 2, "+
				"80 to 87%% of the time in tasks, and 81 to 89%% tuned to the limit.", stat.PopStdDev(sample(records, "", "", pathTasks), nil)),
		}, pathMeasures),
		byScheduler(records, bench.Table{
			Name: "methods", Title: "What the default method and the loop add to the path method, at a limit of 15%",
			Note: "The loop uses the default method, and reschedules with the row's scheduler.",
		}, methodMeasures),
	}, func(t bench.Table) bool { return t.Cells == nil })
	return s
}
