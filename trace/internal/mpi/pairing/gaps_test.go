package pairing_test

import (
	"testing"

	"github.com/pathtune/pathtune/trace/internal/mpi/mpitest"
)

func TestGaps(t *testing.T) {
	mpitest.CheckRules(t, map[string]mpitest.Rule{
		// Of three messages, the receiver's record lacks the second. Its last receive is for the third.
		"no match is invented across a gap": {
			Ranks: []string{
				"MPI_Send 0 send,p1; a 1; MPI_Send 0 send,p1; b 9; MPI_Send 0 send,p1",
				"MPI_Recv 0 recv,p0; . 2 off; . 0 on; MPI_Recv 8 recv,p0; c 1",
			},
			Want:     mpitest.Times{"b": 3},
			Warnings: "unreliable unmatched_messages measurement_off",
		},
		"nor of collectives": {
			Ranks:    []string{"a 1; MPI_Barrier 0 coll; b 9; MPI_Barrier 0 coll", ". 2 off; . 0 on; MPI_Barrier 8 coll; c 1"},
			Want:     mpitest.Times{"b": 3},
			Warnings: "incomplete_collectives measurement_off",
		},
		"nor behind a receive that never completes": {
			Ranks:    []string{"MPI_Send 0 send,p1; a 5; MPI_Send 0 send,p1", "MPI_Irecv 0 post,r1; MPI_Recv 5 recv,p0"},
			Warnings: "unreliable unmatched_messages",
		},
	})
}
