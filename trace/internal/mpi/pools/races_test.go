package pools_test

import (
	"testing"

	"github.com/pathtune/pathtune/internal/replay"
	"github.com/pathtune/pathtune/internal/replay/crews"
	"github.com/pathtune/pathtune/internal/warning"
	"github.com/pathtune/pathtune/taskgraph"
	"github.com/pathtune/pathtune/trace"
	"github.com/pathtune/pathtune/trace/internal/mpi/mpitest"
)

// racingFolders lists two folders side by side. The first has many light files. The second takes a bit longer, and has a heavy one.
func racingFolders(lead float64) func(*thread) {
	const (
		first = iota
		second
		light
		heavy
	)
	return func(t *thread) {
		q := newQueue(t, style{})
		stop := q.startWorkers(t, 2, func(t *thread, job int) {
			switch job {
			case first:
				t.work("list", 1)
				for range 16 {
					q.put(t, light)
				}
			case second:
				t.work("list", 1+lead)
				q.put(t, heavy)
			case light:
				t.work("light", 4)
			case heavy:
				t.work("heavy", 30)
			}
		})
		t.work("prepare", 1)
		q.put(t, first)
		q.put(t, second)
		t.work("prepare", 3)
		stop()
	}
}

func TestARaceForTheOrderOfJobsIsWarnedOf(t *testing.T) {
	for lead, want := range map[float64]bool{0.03: true, 1: false} {
		script, _ := play(racingFolders(lead), "")
		run := mpitest.Read(t, mpitest.Script(t, script), trace.Options{})
		model, _, err := replay.Resized(run, run.Graph.Types(taskgraph.ByFunction), crews.Counts{Threads: 3}, nil)
		if err != nil {
			t.Fatal(err)
		}
		if doubts := model.Doubts(nil); warning.Has(doubts, warning.OrderSensitive) != want {
			t.Errorf("with a lead of %g: got %v", lead, doubts)
		}
	}
}
