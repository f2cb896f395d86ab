package clocks_test

import (
	"fmt"
	"math"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/pathtune/pathtune/internal/testenv"
	"github.com/pathtune/pathtune/internal/warning"
	"github.com/pathtune/pathtune/trace"
	"github.com/pathtune/pathtune/trace/internal/mpi/clocks"
	"github.com/pathtune/pathtune/trace/internal/mpi/mpitest"
	"github.com/pathtune/pathtune/trace/internal/mpi/timeline"
)

// Rank 0 works for 3 and rank 1 for 1 in each of 30 rounds. The clock of the second is off, and may run at another rate.
func TestClocksAreRepaired(t *testing.T) {
	meetings := map[string]struct{ first, second string }{
		"collectives": {"MPI_Barrier 0 coll", "MPI_Barrier %v coll"},
		"messages":    {"MPI_Send 0 send,p1; MPI_Recv 0 recv,p1", "MPI_Recv %v recv,p0; MPI_Send 0 send,p0"},
	}
	for name, calls := range meetings {
		for _, clock := range []struct{ start, rate float64 }{{93, 1}, {102.5, 1}, {1000, 1.01}, {100, 0.99}} {
			round := fmt.Sprintf("b %v;"+calls.second+";", clock.rate, 2*clock.rate)
			path := mpitest.Script(t,
				"@100;"+strings.Repeat("a 3;"+calls.first+";", 30),
				fmt.Sprint("@", clock.start, ";")+strings.Repeat(round, 30))

			run := mpitest.Read(t, path, trace.Options{})
			got := mpitest.Without(t, run, "a")
			if !warning.Has(run.Warnings, warning.ClocksRepaired) || math.Abs(got-30) > 0.2 || math.Abs(run.Measured-90) > 0.2 {
				t.Errorf("%s, %v: got %v of %v, and %v", name, clock, got, run.Measured, run.Warnings)
			}
			if _, err := trace.Read(t.Context(), path, trace.Options{Strict: true}); err == nil {
				t.Errorf("%s, %v: it passes as sound", name, clock)
			}
		}
	}
}

// Each rank plays ping-pong with the next, so the last is reached only through all others. A message takes 1 each way.
func TestShiftsAreFoundAlongAChainOfRanks(t *testing.T) {
	testenv.Check(t, 30, func(draw *rapid.T) {
		starts := rapid.SliceOfN(rapid.Int64Range(0, 1000), 2, 6).Draw(draw, "starts")
		ranks := make([]string, len(starts))
		for rank, start := range starts {
			ranks[rank] = fmt.Sprintf("@%d;", start)
			if rank > 0 {
				ranks[rank] += fmt.Sprintf("a %d; MPI_Recv 1 recv,p%d; MPI_Send 0 send,p%[2]d; a 1;", 2*(rank-1), rank-1)
			}
			if rank+1 < len(starts) {
				ranks[rank] += fmt.Sprintf("MPI_Send 0 send,p%d; MPI_Recv 2 recv,p%[1]d;", rank+1)
			}
		}

		for rank, got := range clocks.Estimate(mpitest.Decode(t, ranks...)) {
			if want := (starts[0] - starts[rank]) * mpitest.Second; got.Shift != want || got.Drift != 0 {
				draw.Fatalf("rank %d: got %+v, want a shift of %d", rank, got, want)
			}
		}
	})
}

// Messages one way give no reading. The receiver is moved until the earlier-looking one takes no time: by 10 - 3.
func TestAReceiverIsMovedJustEnough(t *testing.T) {
	run := mpitest.Decode(t, "a 10; MPI_Send 0 send,p1; a 5; MPI_Send 0 send,p1", "MPI_Recv 3 recv,p0; MPI_Recv 6 recv,p0")
	if got := clocks.Estimate(run); got[0].Shift != 0 || got[1].Shift != 7*mpitest.Second {
		t.Errorf("got %+v", got)
	}
}

func TestWhichViolationsNeedARepair(t *testing.T) {
	run := mpitest.Decode(t, "a 100", "a 100") // so a thousandth of it is 100,000 ticks
	for found, want := range map[clocks.Violations]bool{
		{}:                                    false,
		{Worst: 99_000, WorstThread: 99_000}:  false,
		{Worst: 21, WorstThread: 101_000}:     true,
		{Worst: 20, WorstThread: 100_000_000}: false,
	} {
		if got := clocks.NeedRepair(run, found); got != want {
			t.Errorf("%+v: got %v", found, got)
		}
	}
}

func TestARepairMustHalveTheViolations(t *testing.T) {
	before := clocks.Violations{WorstThread: 100}
	if !clocks.RepairHelps(before, clocks.Violations{WorstThread: 50}) || clocks.RepairHelps(before, clocks.Violations{WorstThread: 51}) {
		t.Error("the limit is not at a half")
	}
}

// At the end, the second clock has got 500 and the third -30.
func TestLargestCorrection(t *testing.T) {
	run := &timeline.Run{End: 1000, Corrections: []timeline.Correction{{}, {Drift: 0.5}, {Shift: -30}}}
	if got := clocks.LargestCorrection(run); got != 530 {
		t.Errorf("got %d", got)
	}
}
