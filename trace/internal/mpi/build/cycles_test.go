package build_test

import (
	"testing"

	"github.com/pathtune/pathtune/trace/internal/mpi/mpitest"
)

func TestCyclesAreBroken(t *testing.T) {
	mpitest.CheckRules(t, map[string]mpitest.Rule{
		"messages that wait for each other do not hang": {
			Ranks:    []string{"MPI_Recv 1 recv,p1; a 1; MPI_Send 0 send,p1", "MPI_Recv 1 recv,p0; a 1; MPI_Send 0 send,p0"},
			Want:     mpitest.Times{"": 2},
			Warnings: "unreliable clock_violations cyclic_dependencies",
		},
	})
}
