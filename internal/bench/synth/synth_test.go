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
		if err != nil {
			t.Fatal(err)
		}
		run, err := trace.Read(t.Context(), dir, trace.Options{})
		if err != nil {
			t.Fatal(err)
		}
		g, err := program.Graph()
		if err != nil {
			t.Fatal(err)
		}
		dependencies, _ := g.EdgeCount()
		want, _ := run.Graph.EdgeCount()
		if makespan := g.Types(taskgraph.ByFunction).NewSweeper().Sweep(nil); math.Abs(makespan-length) > 1e-12 || g.Len() != run.Graph.Len() || dependencies != want {
			t.Errorf("%+v: the graph has %d tasks and takes %v; the archive %d and %v", program, g.Len(), makespan, run.Graph.Len(), length)
		}
	}
}
