package synth_test

import (
	"math"
	"testing"

	"github.com/pathtune/pathtune/internal/bench/synth"
	"github.com/pathtune/pathtune/taskgraph"
	"github.com/pathtune/pathtune/trace"
)

func TestGraphAndArchiveAreTheSameRun(t *testing.T) {
	for _, program := range []synth.MPI{
		{Ranks: 7, Roles: 3, Steps: 40, Functions: 20, Barrier: 5, Jitter: 0.2, Seed: 1},
		{Ranks: 2, Roles: 2, Steps: 3, Functions: 2, Barrier: 9},
	} {
		dir := t.TempDir()
		length, err := program.WriteArchive(dir)
		check(t, err)
		run, err := trace.Read(t.Context(), dir, trace.Options{})
		check(t, err)
		graph, err := program.Graph()
		check(t, err)

		makespan := graph.Types(taskgraph.ByFunction).NewSweeper().Sweep(nil)
		edges, _ := graph.EdgeCount()
		wantEdges, _ := run.Graph.EdgeCount()
		if math.Abs(makespan-length) > 1e-12 || graph.Len() != run.Graph.Len() || edges != wantEdges {
			t.Errorf("%+v: the graph has %d tasks and %d edges, and takes %v; the archive %d, %d and %v",
				program, graph.Len(), edges, makespan, run.Graph.Len(), wantEdges, length)
		}
	}
}

// On n points there are 2n - 1 calls and n log n butterflies. A call has one parent, and a butterfly two.
func TestTheSizeOfAnFFT(t *testing.T) {
	fft, err := synth.Costs{}.FFT(8)
	check(t, err)
	if len(fft.Jobs) != 15+24 || len(fft.Dependencies) != 14+2*24 {
		t.Errorf("got %d tasks and %d edges", len(fft.Jobs), len(fft.Dependencies))
	}
}

func TestASweepHasTheRatioThatWasAskedFor(t *testing.T) {
	for _, family := range synth.Families {
		workload, workers, err := synth.Sweep{Family: family, Tasks: 50, Workers: 3, Ratio: 10}.Generate()
		check(t, err)

		var sending, running float64
		for _, worker := range workers.Processors {
			for _, job := range workload.Jobs {
				running += job.Time() / worker.Speed
				for _, file := range job.Inputs {
					sending += workload.Files[file].Size / worker.Bandwidth
				}
			}
		}
		if math.Abs(sending/running-10) > 1e-9 {
			t.Errorf("%s: the ratio is %v", family, sending/running)
		}
	}
}

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}
