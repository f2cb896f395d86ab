package bench

import (
	"context"
	"fmt"
	"slices"
	"time"

	"github.com/pathtune/pathtune/internal/base/parallel"
	stats "github.com/pathtune/pathtune/internal/base/sample"
	"github.com/pathtune/pathtune/internal/bench/synth"
	"github.com/pathtune/pathtune/sched"
	"github.com/pathtune/pathtune/taskgraph"
)

var (
	emtsClasses    = []string{"FFT", "Strassen", "layered", "irregular"}
	emtsClusters   = []string{"Chti", "Grelon"}
	emtsModels     = []taskgraph.TimeModel{taskgraph.Amdahl, taskgraph.Model2}
	emtsAlgorithms = []string{"cpa", "hcpa", "mcpa", "delta-critical", "emts5", "emts10", "climb"}
)

// EMTSRules are the settings of an evaluation.
type EMTSRules struct {
	Seed uint64
	// Every leaves out all but each so manyth graph.
	Every    int
	Progress func(done int, total int64)
}

// EMTSSummary is Hunold and Lepping's evaluation, done again.
type EMTSSummary struct {
	Graphs int     `json:"graphs"`
	Tables []Table `json:"tables"`
}

type emtsGraph struct {
	class string
	make  func(synth.Costs) (*taskgraph.Workload, error)
}

// emtsGraphs lists 400 FFT, 100 Strassen, 108 layered and 324 irregular graphs.
func emtsGraphs() (graphs []emtsGraph) {
	const ofEachShape, ofEachSetting = 100, 3
	for i := range 4 * ofEachShape {
		graphs = append(graphs, emtsGraph{"FFT", func(c synth.Costs) (*taskgraph.Workload, error) { return c.FFT(2 << (i / ofEachShape)) }})
	}
	graphs = append(graphs, slices.Repeat([]emtsGraph{{"Strassen", func(c synth.Costs) (*taskgraph.Workload, error) { return c.Strassen(), nil }}}, ofEachShape)...)
	for _, jump := range []int{0, 1, 2, 4} {
		for i := range 3 * 3 * 2 * 2 {
			shape := synth.DAGGEN{
				Tasks: [...]int{20, 50, 100}[i%3], Width: [...]float64{0.2, 0.5, 0.8}[i/3%3],
				Regularity: [...]float64{0.2, 0.8}[i/9%2], Density: [...]float64{0.2, 0.8}[i/18], Jump: jump,
			}
			graph := emtsGraph{emtsClasses[2+min(jump, 1)], func(c synth.Costs) (*taskgraph.Workload, error) { return c.Random(shape) }}
			graphs = append(graphs, slices.Repeat([]emtsGraph{graph}, ofEachSetting)...)
		}
	}
	return graphs
}

// emtsCase is one graph on one cluster under one model. Its lists go by emtsAlgorithms.
type emtsCase struct {
	class, cluster     string
	model              taskgraph.TimeModel
	lowerBound         float64
	makespans, seconds []float64
}

func (c emtsCase) makespan(algorithm string) float64 {
	return c.makespans[slices.Index(emtsAlgorithms, algorithm)]
}

// EMTS runs every algorithm on one core, on each graph, cluster and model.
func EMTS(ctx context.Context, rules EMTSRules) (EMTSSummary, error) {
	graphs := emtsGraphs()
	cases := make([][]emtsCase, (len(graphs)+rules.Every-1)/rules.Every)
	err := parallel.ForEach(ctx, len(cases), rules.Progress, func(ctx context.Context, i int) error {
		graph := graphs[i*rules.Every]
		w, err := graph.make(synth.Costs{Seed: rules.Seed<<32 | uint64(i*rules.Every)})
		for j := 0; j < len(emtsModels)*len(emtsClusters) && err == nil; j++ {
			c := emtsCase{class: graph.class, cluster: emtsClusters[j%len(emtsClusters)], model: emtsModels[j/len(emtsClusters)]}
			err = c.run(ctx, w, rules.Seed)
			cases[i] = append(cases[i], c)
		}
		return err
	})
	if err != nil {
		return EMTSSummary{}, err
	}
	return EMTSSummary{Graphs: len(cases), Tables: emtsTables(slices.Concat(cases...))}, nil
}

func (c *emtsCase) run(ctx context.Context, w *taskgraph.Workload, seed uint64) error {
	platform, _ := sched.Cluster(c.cluster)
	for _, job := range w.Jobs {
		job.Scaling.Model = c.model
	}
	for _, algorithm := range emtsAlgorithms {
		settings := sched.Preset(algorithm)
		settings.Workers = 1
		began := time.Now()
		schedule, err := sched.Run(ctx, w, platform, sched.Options{Algorithm: algorithm, Seed: seed, Evolution: &settings})
		if err != nil {
			return err
		}
		c.makespans, c.seconds, c.lowerBound = append(c.makespans, schedule.Makespan), append(c.seconds, time.Since(began).Seconds()), schedule.LowerBound
	}
	return nil
}

// measure is one column of a table. It returns 0 for a case that it does not apply to.
type measure struct {
	column string
	of     func(emtsCase) float64
}

func ratio(column, above, below string, model taskgraph.TimeModel) measure {
	return measure{column, func(c emtsCase) float64 {
		if c.model != model {
			return 0
		}
		return c.makespan(above) / c.makespan(below)
	}}
}

func emtsTables(cases []emtsCase) []Table {
	one, two := taskgraph.Amdahl, taskgraph.Model2
	against := func(emts string, model taskgraph.TimeModel) []measure {
		return []measure{ratio("MCPA", "mcpa", emts, model), ratio("HCPA", "hcpa", emts, model)}
	}
	tables := []Table{
		byClass(cases, "figure4", "Figure 4: makespan against that of EMTS5, under Model 1", against("emts5", one)...),
		byClass(cases, "figure5-emts5", "Figure 5, top: makespan against that of EMTS5, under Model 2", against("emts5", two)...),
		byClass(cases, "figure5-emts10", "Figure 5, bottom: makespan against that of EMTS10, under Model 2", against("emts10", two)...),
		byClass(cases, "emts5-emts10", "Makespan of EMTS5 against that of EMTS10", ratio("Model 1", "emts5", "emts10", one), ratio("Model 2", "emts5", "emts10", two)),
		byClass(cases, "emts10-climb", "Makespan of EMTS10 against that of climb", ratio("Model 1", "emts10", "climb", one), ratio("Model 2", "emts10", "climb", two)),
	}
	behind := 0
	for _, c := range cases {
		if c.makespan("emts10") > c.makespan("emts5") {
			behind++
		}
	}
	tables[3].Note = fmt.Sprintf("EMTS10 ends behind EMTS5 in %d of %d cases.", behind, len(cases))
	bounds := Table{Name: "lower-bound", Title: "Makespan against the lower bound", RowsAre: "Algorithm", IsRatio: true}
	times := Table{Name: "time", Title: "Time against that of EMTS10, on one core each", RowsAre: "Algorithm", IsRatio: true,
		Note: "Each time includes the lower bound and the validator. Unlike the rest, this table differs from run to run."}
	for a, algorithm := range emtsAlgorithms {
		for m, model := range emtsModels {
			for _, cluster := range emtsClusters {
				column := fmt.Sprintf("%s, Model %d", cluster, m+1)
				isWanted := func(c emtsCase) bool { return c.cluster == cluster && c.model == model }
				bounds.add(algorithm, cases, isWanted, measure{column, func(c emtsCase) float64 { return c.makespans[a] / c.lowerBound }})
				if algorithm == "emts5" || algorithm == "climb" {
					times.add(algorithm, cases, isWanted, measure{column, func(c emtsCase) float64 { return c.seconds[a] / c.seconds[slices.Index(emtsAlgorithms, "emts10")] }})
				}
			}
		}
	}
	return append(tables, bounds, times)
}

func byClass(cases []emtsCase, name, title string, measures ...measure) Table {
	table := Table{Name: name, Title: title, RowsAre: "Graphs", IsRatio: true}
	for _, class := range emtsClasses {
		for _, cluster := range emtsClusters {
			for _, m := range measures {
				table.add(class, cases, func(c emtsCase) bool { return c.class == class && c.cluster == cluster }, measure{cluster + ", " + m.column, m.of})
			}
		}
	}
	return table
}

func (t *Table) add(row string, cases []emtsCase, isWanted func(emtsCase) bool, m measure) {
	var sample []float64
	for _, c := range cases {
		if value := m.of(c); isWanted(c) && value > 0 {
			sample = append(sample, value)
		}
	}
	if len(sample) > 0 {
		mean, margin := stats.MeanAndMargin(sample)
		t.Cells = append(t.Cells, Cell{Row: row, Column: m.column, Count: len(sample), Mean: mean, Margin: margin})
	}
}
