package mpi_test

import (
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/pathtune/pathtune/advisor"
	"github.com/pathtune/pathtune/internal/diagnose"
	"github.com/pathtune/pathtune/internal/replay"
	"github.com/pathtune/pathtune/internal/testenv"
	"github.com/pathtune/pathtune/trace"
	"github.com/pathtune/pathtune/trace/internal/mpi/mpitest"
)

func savedByIdealNetwork(t *testing.T, run *trace.Run) float64 {
	t.Helper()
	prediction, err := advisor.WhatIf(run, advisor.Scenario{Network: 1})
	mpitest.Must(t, err)
	return prediction.Makespan - prediction.Predicted
}

func TestAFasterNetworkShortensOnlyTransfers(t *testing.T) {
	const barrier = "MPI_Barrier 0.00001 coll,b0;"
	oneStall := strings.Repeat(barrier, 9) + "MPI_Barrier 0.0008 coll,b0"
	cases := map[string]struct {
		ranks []string
		saved float64
	}{
		"a gigabyte in 2 s":                  {[]string{"a 1; MPI_Send 2 send,p1,b1000000000", "MPI_Recv 3 recv,p0,b1000000000"}, 2},
		"a megabyte in 2 s":                  {[]string{"a 1; MPI_Send 2 send,p1,b1000000", "MPI_Recv 3 recv,p0,b1000000"}, 2},
		"a slow network behind a quick send": {[]string{"a 1; MPI_Send 0.00001 send,p1,b8", "MPI_Recv 3 recv,p0,b8"}, 2},
		// The barrier shows that the network is fast. The slowest takes 0.01 s for the message.
		"a megabyte in 2 s after a quick barrier": {
			[]string{barrier + "a 1; MPI_Send 2 send,p1,b1000000", barrier + "MPI_Recv 3 recv,p0,b1000000"},
			0.01 + 0.00001,
		},
		"only a first barrier":               {[]string{"MPI_Barrier 0.2 coll,b0", "MPI_Barrier 0.2 coll,b0"}, 0},
		"a barrier of a second":              {[]string{"MPI_Barrier 1 coll,b0", "MPI_Barrier 1 coll,b0"}, 1},
		"a stall counts as its site's usual": {[]string{oneStall, oneStall}, 10 * 0.00001},
		"a receive without a sender":         {[]string{"MPI_Recv 0.0005 recv,p1,b1000000", ". 0"}, 0},
		"one-sided calls and files": {
			[]string{barrier + "MPI_Put 1; MPI_Win_fence 1; MPI_File_write 1", barrier + "MPI_Win_fence 2"},
			0.00001,
		},
		"local calls, and polls in vain": {[]string{barrier + "MPI_Wtime 1; MPI_Iprobe 1; MPI_Iprobe 1; a 1", barrier}, 0.00001},
	}
	for name, c := range cases {
		for form, run := range inAllForms(t, scripted(t, c.ranks...)) {
			if got := savedByIdealNetwork(t, run); math.Abs(got-c.saved) > 1e-9 {
				t.Errorf("%s, as a %s: got %v, want %v", name, form, got, c.saved)
			}
			network := diagnose.FindNetwork(run)
			isLeading := c.saved > run.Graph.Makespan()/3
			if isLeading != (network != nil) || isLeading && math.Abs(network.IdealGain*run.Graph.Makespan()-c.saved) > 1e-9 {
				t.Errorf("%s, as a %s: got %+v", name, form, network)
			}
		}
	}
}

func TestARankThatWaitsForItsCoreDoesSoInMPIToo(t *testing.T) {
	run := scripted(t, "MPI_Send 2 send,p1,b1000000000", "MPI_Recv 2 recv,p0,b1000000000")
	run.CPUTimes = []trace.CPUTime{{Processor: "rank0", Code: 4, Queued: 3}, {Processor: "rank1", Code: 4, Queued: 3}}
	if got := savedByIdealNetwork(t, run); got != 0.5 {
		t.Errorf("got %v, want a quarter of 2", got)
	}
}

// The first trace has four ranks on two cores. In the second, two ranks with a core each only send messages to and fro.
func TestTheNetworkIsNamedOnlyWhereRanksHaveCores(t *testing.T) {
	for name, hasCores := range map[string]bool{"recorded/scorep-lammps-melt-4": false, "public/pipit-ping-pong-otf2": true} {
		run := mpitest.Read(t, testenv.Shared(t, "traces/otf2/"+name), trace.Options{})
		isStall := func(part replay.UnmodelledPart) bool { return part.Code == "mpi_stall" }
		hasStalls := slices.ContainsFunc(replay.UnmodelledOf(run).MainParts(), isStall)
		if network := diagnose.FindNetwork(run); (network != nil) != hasCores || hasStalls == hasCores {
			t.Errorf("%s: got %+v, and stalls: %v", name, network, hasStalls)
		}
	}
}
