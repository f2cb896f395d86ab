package mold

import (
	"math"
	"slices"

	"pgregory.net/rapid"

	"github.com/pathtune/pathtune/internal/bench/synth"
	"github.com/pathtune/pathtune/sched/internal/core"
	"github.com/pathtune/pathtune/sched/internal/coretest"
	"github.com/pathtune/pathtune/taskgraph"
)

var emts10 = core.Evolution{
	Parents: 10, Offspring: 100, Generations: 10,
	Mutation: 0.33, Shrink: 0.2, ShrinkSpread: 5, GrowSpread: 5, Delta: 0.9,
}

// The sizes of the clusters in Hunold and Lepping's paper.
const (
	chti   = 20
	grelon = 120
)

var paperModels = []taskgraph.TimeModel{taskgraph.Amdahl, taskgraph.Model2}

// problemOf takes a generated workload, whose jobs are in topological order. Communication is free.
func problemOf(w *taskgraph.Workload, model taskgraph.TimeModel, processors int) *core.Problem {
	p := coretest.New(processors, make([]float64, len(w.Jobs))...)
	p.Evolution = emts10
	p.Speed = slices.Repeat([]float64{3.1e9}, processors)
	p.Bandwidth = slices.Repeat([]float64{math.Inf(1)}, processors)
	for _, job := range w.Jobs {
		scaling := &taskgraph.Scaling{Model: model, Alpha: job.Scaling.Alpha}
		p.Shapes = append(p.Shapes, core.Shape{Scaling: scaling, Scalable: job.Time(), MinCount: 1, MaxCount: processors})
	}
	for _, d := range w.Dependencies {
		coretest.Connect(p, d.From, d.To, d.Bytes)
	}
	return p
}

// paperShapes is how many widths, regularities and densities the paper combines.
const paperShapes = 12

func irregular(costs synth.Costs, shape, tasks, jump int) *taskgraph.Workload {
	w, err := costs.Random(synth.DAGGEN{
		Tasks:      tasks,
		Width:      0.2 + 0.3*float64(shape%3),
		Regularity: 0.2 + 0.6*float64(shape/3%2),
		Density:    0.2 + 0.6*float64(shape/6%2),
		Jump:       jump,
	})
	if err != nil {
		panic(err)
	}
	return w
}

func drawOneOf[T any](t *rapid.T, label string, values ...T) T {
	return values[coretest.DrawEvenly(t, 0, len(values)-1, label)]
}

// drawPaperProblem draws from the paper's kinds of graph, time models and clusters.
func drawPaperProblem(t *rapid.T) *core.Problem {
	costs := synth.Costs{Seed: rapid.Uint64().Draw(t, "seed of the costs")}
	var w *taskgraph.Workload
	switch coretest.DrawEvenly(t, 0, 5, "kind of graph") {
	case 0:
		w = costs.Strassen()
	case 1:
		w, _ = costs.FFT(drawOneOf(t, "points", 2, 4, 8, 16))
	default:
		shape := coretest.DrawEvenly(t, 0, paperShapes-1, "shape")
		w = irregular(costs, shape, drawOneOf(t, "tasks", 20, 20, 50, 100), drawOneOf(t, "jump", 0, 1, 2, 4))
	}
	return problemOf(w, drawOneOf(t, "model", paperModels...), drawOneOf(t, "processors", chti, grelon))
}
