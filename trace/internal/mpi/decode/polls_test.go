package decode_test

import (
	"strings"
	"testing"

	"github.com/pathtune/pathtune/trace/internal/mpi/mpitest"
)

func TestProbesAndPolls(t *testing.T) {
	const sender = "a 10; MPI_Send 0 send,p1"
	const gap = ". 0.001;"
	mpitest.CheckRules(t, map[string]mpitest.Rule{
		"a probe is the wait": {
			Ranks: []string{sender, "MPI_Probe 10; b 3; MPI_Recv 1 recv,p0"},
			Want:  mpitest.Times{"a": 4},
		},
		"failed tests and their success are one wait": {
			Ranks: []string{
				sender,
				"MPI_Irecv 0 post; MPI_Test 4.999 test;" + gap + "MPI_Test 4.999;" + gap + "MPI_Test 1 irecv,p0",
			},
			Want: mpitest.Times{"a": 1, "main": 11},
		},
		"a function between polls stays work": {
			Ranks: []string{sender, "MPI_Irecv 0 post; MPI_Test 3; b 2; MPI_Test 3; b 2; MPI_Test 1 irecv,p0"},
			Want:  mpitest.Times{"a": 5, "a b": 1},
		},
		"so does one that polls as it computes": {
			Ranks: []string{
				sender,
				"MPI_Irecv 0 post;" + strings.Repeat("+b; . 5; MPI_Test 0; -b;", 2) + "MPI_Test 1 irecv,p0",
			},
			Want: mpitest.Times{"a": 11, "a b": 1},
		},
		"polls that never succeed are no wait": {
			Ranks: []string{sender, "MPI_Irecv 0 post; MPI_Test 1; . 3; MPI_Test 1; MPI_Wait 6 irecv,p0"},
			Want:  mpitest.Times{"a": 6, "a main": 3},
		},
		"the last Iprobe before a receive succeeded": {
			Ranks: []string{sender, "MPI_Iprobe 5;" + gap + "MPI_Iprobe 4.999; b 3; MPI_Recv 1 recv,p0"},
			Want:  mpitest.Times{"a": 4, "b": 11},
		},
		"a loop that polls for what was sent long ago computes": {
			Ranks: []string{"MPI_Send 0 send,p1", "MPI_Irecv 0 post; +b; . 1; MPI_Test 1; . 5; MPI_Test 1 irecv,p0; -b"},
			Want:  mpitest.Times{"b": 2},
		},
		"so does one that probes for something else": {
			Ranks: []string{sender, "+b; MPI_Iprobe 1; . 7; MPI_Iprobe 1; -b; MPI_Recv 1 recv,p0"},
			Want:  mpitest.Times{"a": 9, "a b": 2},
		},
		"a clock read between polls is part of the wait": {
			Ranks: []string{sender, "MPI_Irecv 0 post; MPI_Test 5; MPI_Wtime 5; MPI_Test 1 irecv,p0"},
			Want:  mpitest.Times{"a": 1},
		},
		"status polls belong to the wait that follows": {
			Ranks: []string{
				sender,
				"MPI_Irecv 0 post; MPI_Request_get_status 5; MPI_Request_get_status 5; MPI_Wait 1 irecv,p0",
			},
			Want: mpitest.Times{"a": 1},
		},
		"a probe whose clock is a little behind": {
			Ranks:    []string{sender, "MPI_Probe 9.999998; MPI_Recv 1.000002 recv,p0"},
			Want:     mpitest.Times{"a": 1},
			Warnings: "clock_violations",
		},
		"long pauses are doubted": {
			Ranks:    []string{sender, "MPI_Irecv 0 post; MPI_Test 0; . 10; MPI_Test 1 irecv,p0"},
			Want:     mpitest.Times{"a": 1},
			Warnings: "long_poll_gaps",
		},
	})
}
