package match_test

import (
	"fmt"
	"testing"

	"github.com/pathtune/pathtune/trace"
	"github.com/pathtune/pathtune/trace/internal/mpi/mpitest"
)

func TestTraffic(t *testing.T) {
	alike := func(text string) []string { return []string{text, text, text, text} }
	for want, ranks := range map[string][]string{
		"[{0 1 2 130} {1 0 1 8}]": {
			"MPI_Send 1 send,p1,b100; MPI_Send 1 send,p1,t1,b30; MPI_Recv 1 recv,p1",
			"MPI_Recv 1 recv,p0; MPI_Recv 1 recv,p0,t1; MPI_Send 1 send,p0",
		},
		"[{2 0 1 50} {2 1 1 50} {2 3 1 50}]": alike("MPI_Bcast 1 coll,o1,p2,b50"),
		"[{0 1 1 50} {2 1 1 50} {3 1 1 50}]": alike("MPI_Reduce 1 coll,o12,p1,b50"),
		// A tracer counts 10 bytes out and 10 in for each of four members.
		"[{0 1 1 10} {0 2 1 10} {1 0 1 10} {1 3 1 10} {2 0 1 10} {2 3 1 10} {3 1 1 10} {3 2 1 10}]": alike("MPI_Allreduce 1 coll,o11,b80"),
	} {
		if got := fmt.Sprint(mpitest.Read(t, mpitest.Script(t, ranks...), trace.Options{}).Traffic); got != want {
			t.Errorf("got %s, want %s", got, want)
		}
	}
}
