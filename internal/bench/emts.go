package bench

import (
	"context"
	"slices"
	"time"

	"github.com/pathtune/pathtune/internal/base/parallel"
	"github.com/pathtune/pathtune/internal/bench/synth"
	"github.com/pathtune/pathtune/sched"
	"github.com/pathtune/pathtune/taskgraph"
)

// The classes of graphs in Hunold and Lepping's evaluation.
const (
	fftClass       = "FFT"
	strassenClass  = "Strassen"
	layeredClass   = "layered"
	irregularClass = "irregular"
)

var (
	emtsClasses    = []string{fftClass, strassenClass, layeredClass, irregularClass}
	emtsClusters   = []string{"Chti", "Grelon"}
	emtsModels     = []taskgraph.TimeModel{taskgraph.Amdahl, taskgraph.Model2} // the paper's Model 1 and Model 2
	emtsAlgorithms = []string{"cpa", "hcpa", "mcpa", "delta-critical", "emts5", "emts10", "climb", emts5FromCPA}
)

// emts5FromCPA is EMTS5 with the paper's starts. Its HCPA is that of 2006, which on one cluster is CPA.
const emts5FromCPA = "emts5 from cpa"

// EMTSRules are the settings of EMTS.
type EMTSRules struct {
	Seed uint64
	// Every takes only one graph in so many.
	Every    int
	Progress Progress
}

// EMTSSummary is Hunold and Lepping's evaluation, done again.
type EMTSSummary struct {
	Graphs int     `json:"graphs"`
	Tables []Table `json:"tables"`
}

// EMTS runs every algorithm on one core, on each graph, cluster and model.
func EMTS(ctx context.Context, rules EMTSRules) (EMTSSummary, error) {
	graphs := emtsGraphs()
	taken := (len(graphs) + rules.Every - 1) / rules.Every
	cases := make([][]emtsCase, taken)
	err := parallel.ForEach(ctx, taken, rules.Progress, func(ctx context.Context, i int) error {
		index := i * rules.Every
		workload, err := graphs[index].generate(synth.Costs{Seed: seedOfInput(rules.Seed, index)})
		if err != nil {
			return err
		}
		cases[i], err = emtsCasesOf(ctx, graphs[index].class, workload, rules.Seed)
		return err
	})
	if err != nil {
		return EMTSSummary{}, err
	}
	return EMTSSummary{Graphs: taken, Tables: emtsTables(slices.Concat(cases...))}, nil
}

type emtsGraph struct {
	class    string
	generate func(synth.Costs) (*taskgraph.Workload, error)
}

// emtsGraphs lists 400 FFT, 100 Strassen, 108 layered and 324 irregular graphs.
func emtsGraphs() []emtsGraph {
	const (
		ofEachFixedShape  = 100
		ofEachRandomShape = 3
	)
	var graphs []emtsGraph
	add := func(count int, class string, generate func(synth.Costs) (*taskgraph.Workload, error)) {
		graphs = append(graphs, slices.Repeat([]emtsGraph{{class: class, generate: generate}}, count)...)
	}

	for _, points := range []int{2, 4, 8, 16} {
		add(ofEachFixedShape, fftClass, func(c synth.Costs) (*taskgraph.Workload, error) { return c.FFT(points) })
	}
	add(ofEachFixedShape, strassenClass, func(c synth.Costs) (*taskgraph.Workload, error) { return c.Strassen(), nil })
	for _, jump := range []int{0, 1, 2, 4} {
		class := irregularClass
		if jump == 0 {
			class = layeredClass
		}
		for _, shape := range randomShapes(jump) {
			add(ofEachRandomShape, class, func(c synth.Costs) (*taskgraph.Workload, error) { return c.Random(shape) })
		}
	}
	return graphs
}

func randomShapes(jump int) []synth.DAGGEN {
	var shapes []synth.DAGGEN
	for _, density := range []float64{0.2, 0.8} {
		for _, regularity := range []float64{0.2, 0.8} {
			for _, width := range []float64{0.2, 0.5, 0.8} {
				for _, tasks := range []int{20, 50, 100} {
					shapes = append(shapes, synth.DAGGEN{Tasks: tasks, Width: width, Regularity: regularity, Density: density, Jump: jump})
				}
			}
		}
	}
	return shapes
}

// emtsCase is one graph on one cluster under one model.
type emtsCase struct {
	class      string
	cluster    string
	model      taskgraph.TimeModel
	lowerBound float64
	// These are in the order of emtsAlgorithms.
	makespans []float64
	times     []float64
}

func (c emtsCase) makespan(algorithm string) float64 {
	return c.makespans[slices.Index(emtsAlgorithms, algorithm)]
}
func (c emtsCase) seconds(algorithm string) float64 {
	return c.times[slices.Index(emtsAlgorithms, algorithm)]
}

func emtsCasesOf(ctx context.Context, class string, workload *taskgraph.Workload, seed uint64) ([]emtsCase, error) {
	var cases []emtsCase
	for _, model := range emtsModels {
		for _, job := range workload.Jobs {
			job.Scaling.Model = model
		}
		for _, cluster := range emtsClusters {
			next := emtsCase{class: class, cluster: cluster, model: model}
			if err := next.runAlgorithms(ctx, workload, seed); err != nil {
				return nil, err
			}
			cases = append(cases, next)
		}
	}
	return cases, nil
}

func (c *emtsCase) runAlgorithms(ctx context.Context, workload *taskgraph.Workload, seed uint64) error {
	platform, _ := sched.Cluster(c.cluster) // Both clusters are built in.
	for _, algorithm := range emtsAlgorithms {
		options := emtsOptions(algorithm, seed)
		began := time.Now()
		schedule, err := sched.Run(ctx, workload, platform, options)
		if err != nil {
			return err
		}
		c.times = append(c.times, time.Since(began).Seconds())
		c.makespans = append(c.makespans, schedule.Makespan)
		c.lowerBound = schedule.LowerBound
	}
	return nil
}

// emtsOptions runs one of emtsAlgorithms on one core.
func emtsOptions(name string, seed uint64) sched.Options {
	algorithm, startsFromCPA := name, false
	if name == emts5FromCPA {
		algorithm, startsFromCPA = "emts5", true
	}
	settings := sched.Preset(algorithm)
	settings.Workers = 1
	settings.StartFromCPA = startsFromCPA
	return sched.Options{Algorithm: algorithm, Seed: seed, Evolution: &settings}
}
