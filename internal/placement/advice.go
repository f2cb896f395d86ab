package placement

import (
	"context"
	"fmt"
	"math"

	"github.com/pathtune/pathtune/internal/base/units"
	"github.com/pathtune/pathtune/internal/graph"
	"github.com/pathtune/pathtune/taskgraph"
	"github.com/pathtune/pathtune/trace"
)

// ProgramOf takes a run's processors for ranks. Without recorded traffic, each edge between two of them is a message.
func ProgramOf(name string, run *trace.Run) (Program, error) {
	g := run.Graph
	if graph.Of(g).HasThreads() {
		return Program{}, fmt.Errorf("%s: its ranks have threads, and placing ranks takes each to need one processor", name)
	}
	program := Program{Name: name, Priority: 1, Dependency: 1, Loads: make([]float64, len(g.Processors())), Traffic: run.Traffic}
	for t := range g.Tasks() {
		if rank := g.Processor(t); rank != taskgraph.None {
			program.Loads[rank] += loadOf(g, t)
		} else if loadOf(g, t) > 0 {
			return program, fmt.Errorf("%s: the task %q is on no processor, so this is no program of ranks", name, g.ID(t))
		}
	}
	if run.Traffic == nil && run.Format != trace.OTF2 {
		program.Traffic = trafficOfEdges(run)
	}
	return program, nil
}

// loadOf leaves out a late start and the tracer's own time.
func loadOf(g *taskgraph.Graph, t taskgraph.Task) (load float64) {
	for work := range g.Work(t) {
		if g.Calls().Functions[g.Calls().Sites[work.Site].Function].Kind != taskgraph.Overhead {
			load += work.Time
		}
	}
	return load
}

func trafficOfEdges(run *trace.Run) (traffic []trace.Traffic) {
	workload, _ := run.Workload()
	rankOf, index := make([]int, len(workload.Jobs)), map[[2]int]int{}
	for t := range run.Graph.Tasks() {
		rankOf[run.Graph.Job(t)] = run.Graph.Processor(t)
	}
	for _, d := range workload.Dependencies {
		pair := [2]int{rankOf[d.From], rankOf[d.To]}
		if pair[0] == pair[1] || min(pair[0], pair[1]) == taskgraph.None {
			continue
		}
		if _, known := index[pair]; !known {
			index[pair], traffic = len(traffic), append(traffic, trace.Traffic{From: pair[0], To: pair[1]})
		}
		traffic[index[pair]].Bytes += d.Bytes
		traffic[index[pair]].Messages++
	}
	return traffic
}

// Advice is a placement beside the baseline, by the model and by replay.
type Advice struct {
	*Problem
	Before, After Outcome
	// ReplayedBefore and ReplayedAfter are each program's time, or nil if the replay was interrupted.
	ReplayedBefore, ReplayedAfter []float64
	Warnings                      []trace.Warning
}

// Advise compares a placement with the baseline.
func (p *Problem) Advise(ctx context.Context, runs []*trace.Run, placement Placement) *Advice {
	a := &Advice{Problem: p, Before: p.Evaluate(p.Baseline()), After: p.Evaluate(placement)}
	var graphs []*taskgraph.Graph
	for _, run := range runs {
		graphs, a.Warnings = append(graphs, run.Graph), append(a.Warnings, run.Warnings...)
	}
	a.ReplayedBefore, a.ReplayedAfter = p.Replay(ctx, graphs, a.Before.Placement), p.Replay(ctx, graphs, placement)
	warn := func(code string, count int, format string, args ...any) {
		a.Warnings = append(a.Warnings, trace.Warning{Code: code, Count: count, Message: fmt.Sprintf(format, args...)})
	}
	if a.After.Excess > 0 {
		warn("oversubscribed", a.After.Excess, "nodes have %s more than processors; waiting ranks must then yield, as with mpirun --oversubscribe "+
			"--mca mpi_yield_when_idle 1, and --exclusive rules it out", units.Count(a.After.Excess, "rank"))
	}
	const tolerated = 0.1
	if replayed, ok := a.ReplayedGain(); ok && math.Abs(replayed-a.Gain()) > tolerated {
		warn("models_disagree", 1, "the model gains %s and the replay %s; the replay knows who waits for whom, so trust it more", units.Percent(a.Gain()), units.Percent(replayed))
	}
	return a
}

// Gain is the share of the time that the same work takes less.
func (a *Advice) Gain() float64 {
	return 1 - a.Before.Work/max(a.After.Work, math.SmallestNonzeroFloat64)
}

// ReplayedGain is Gain with each program's time as replayed.
func (a *Advice) ReplayedGain() (gain float64, ok bool) {
	if a.ReplayedBefore == nil || a.ReplayedAfter == nil {
		return 0, false
	}
	work := func(outcome Outcome, times []float64) (sum float64) {
		for i, time := range times {
			sum += a.workOf(i, 1/time, outcome.Programs[i].Migrations)
		}
		return sum
	}
	return 1 - work(a.Before, a.ReplayedBefore)/max(work(a.After, a.ReplayedAfter), math.SmallestNonzeroFloat64), true
}
