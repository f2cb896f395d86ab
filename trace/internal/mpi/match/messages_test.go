package match_test

import (
	"strings"
	"testing"

	"github.com/pathtune/pathtune/trace"
	"github.com/pathtune/pathtune/trace/internal/mpi/mpitest"
)

func TestMessages(t *testing.T) {
	mpitest.CheckRules(t, map[string]mpitest.Rule{
		"a late sender is waited for": {
			Ranks: []string{"a 10; MPI_Send 0 send,p1", "b 4; MPI_Recv 7 recv,p0; c 5"},
			Want:  mpitest.Times{"a": 10, "b": 16, "a b": 6},
		},
		"an eager send waits for nobody": {
			Ranks: []string{"a 10; MPI_Send 1 send,p1; c 20", "b 9; MPI_Recv 2 recv,p0"},
			Want:  mpitest.Times{"a": 21},
		},
		"a synchronous send waits for the posting": {
			Ranks: []string{"a 10; MPI_Ssend 1 send,p1; c 20", "b 9; MPI_Recv 2 recv,p0"},
			Want:  mpitest.Times{"a": 30},
		},
		"a large send waits for the posting": {
			Ranks: []string{"a 10; MPI_Send 1 send,p1,b65537; c 20", "b 9; MPI_Recv 2 recv,p0"},
			Want:  mpitest.Times{"a": 30},
		},
		"a large buffered send does not": {
			Ranks: []string{"a 10; MPI_Bsend 1 send,p1,b65537; c 20", "b 9; MPI_Recv 2 recv,p0"},
			Want:  mpitest.Times{"a": 21},
		},
		"nor one that ended before the posting": {
			Ranks: []string{"a 2; MPI_Send 1 send,p1,b65537; c 20", "b 9; MPI_Recv 2 recv,p0"},
			Want:  mpitest.Times{"a": 21},
		},
		"a small send that was seen to wait": {
			Ranks: []string{"a 2; MPI_Send 8 send,p1; c 20", "b 9; MPI_Recv 2 recv,p0"},
			Want:  mpitest.Times{"a": 30, "b": 23},
		},
		"a posting within microseconds is chance": {
			Ranks: []string{"a 9; MPI_Send 0.000004 send,p1; c 20", "b 9.000002; MPI_Recv 2 recv,p0"},
			Want:  mpitest.Times{"a": 20.000004},
		},
		"a send that waits for the receiver to enter MPI again": {
			Ranks: []string{"a 2; MPI_Send 8 send,p1,b99999; c 20", "MPI_Irecv 0 post; b 9; MPI_Wait 1 irecv,p0"},
			Want:  mpitest.Times{"a": 30, "b": 23},
		},
		"a receive depends where it completes": {
			Ranks: []string{
				"a 10; MPI_Isend 0 isend,p1; MPI_Wait 0 sent",
				"MPI_Irecv 0 post; b 6; MPI_Wait 5 irecv,p0; c 1",
			},
			Want: mpitest.Times{"a": 8, "b": 12},
		},
		"receives match in the order of posting": {
			Ranks: []string{
				"a 1; MPI_Send 0 send,p1; b 9; MPI_Send 0 send,p1",
				"MPI_Irecv 0 post,r1; MPI_Irecv 0 post,r2; MPI_Wait 10 irecv,p0,r2; c 5; MPI_Wait 0 irecv,p0,r1",
			},
			Want: mpitest.Times{"b": 6},
		},
		"tags and wildcards": {
			Ranks: []string{
				"MPI_Recv 3 recv,p2,t7; MPI_Recv 5 recv,p1,t2; c 1; MPI_Recv 0 recv,p1,t1",
				"MPI_Send 0 send,p0,t1; a 8; MPI_Send 0 send,p0,t2",
				"b 3; MPI_Send 0 send,p0,t7",
			},
			Want: mpitest.Times{"a": 4, "a b": 1},
		},
		"persistent requests reuse their id": {
			Ranks: []string{
				strings.Repeat("a 4; MPI_Start 0 isend,p1,r5; MPI_Wait 0 sent,r5;", 2),
				strings.Repeat("MPI_Start 0 post,r5; b 1; MPI_Wait 3 irecv,p0,r5;", 2),
			},
			Want: mpitest.Times{"a": 2},
		},
		"an exchange is no cycle": {
			Ranks: []string{"a 5; MPI_Sendrecv 1 send,p1 recv,p1", "b 2; MPI_Sendrecv 4 send,p0 recv,p0; c 1"},
			Want:  mpitest.Times{"a": 4, "a b": 2},
		},
		"cancelled requests match nothing": {
			Ranks: []string{
				"MPI_Isend 0 isend,p1,r1; MPI_Wait 0 cancel,r1; a 6; MPI_Send 0 send,p1",
				"MPI_Irecv 0 post,r1; MPI_Wait 0 cancel,r1; MPI_Recv 7 recv,p0",
			},
			Want: mpitest.Times{"a": 1},
		},
		"a freed send still arrives": {
			Ranks: []string{"a 6; MPI_Isend 0 isend,p1,b99999; MPI_Request_free 0", "MPI_Recv 7 recv,p0"},
			Want:  mpitest.Times{"a": 1},
		},
		"a message to oneself": {
			Ranks: []string{"a 1; MPI_Isend 0 isend,p0; MPI_Recv 1 recv,p0; MPI_Wait 0 sent"},
			Want:  mpitest.Times{"a": 1},
		},
		"peers are ranks of their communicator": {
			Ranks: []string{
				"a 6; MPI_Send 0 send,p0,c2",
				"",
				"MPI_Recv 9 recv,p0,c1; c 1",
				"MPI_Recv 6 recv,p0,c2; b 3; MPI_Send 0 send,p1,c1",
			},
			Want: mpitest.Times{"a": 4, "b": 7},
		},
		"an unmatched receive is fixed time": {
			Ranks:    []string{"a 6", "MPI_Recv 7 recv,p0"},
			Want:     mpitest.Times{"a": 7},
			Warnings: "unreliable unmatched_messages",
		},
		"a receive a little before its send is clamped": {
			Ranks:    []string{"a 6.0625; MPI_Send 0 send,p1", "MPI_Recv 6 recv,p0; b 94"},
			Want:     mpitest.Times{"": 100.0625, "a": 94},
			Warnings: "clock_violations",
		},
	})
}

func TestEagerLimit(t *testing.T) {
	dir := mpitest.Script(t, "a 10; MPI_Send 1 send,p1,b5000; c 20", "b 9; MPI_Recv 2 recv,p0")
	for limit, want := range map[int64]float64{0: 21, 5000: 21, 4096: 30, -1: 30} {
		if got := mpitest.Without(t, mpitest.Read(t, dir, trace.Options{EagerLimit: limit}), "a"); got != want {
			t.Errorf("limit %d: got %v, want %v", limit, got, want)
		}
	}
}
