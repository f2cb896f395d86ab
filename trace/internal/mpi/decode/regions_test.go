package decode_test

import (
	"maps"
	"testing"

	"github.com/pathtune/pathtune/taskgraph"
	"github.com/pathtune/pathtune/trace"
	"github.com/pathtune/pathtune/trace/internal/mpi/mpitest"
)

func TestMissingExits(t *testing.T) {
	mpitest.CheckRules(t, map[string]mpitest.Rule{
		"a call that is never left ends at the next": {
			Ranks: []string{
				"+MPI_Send; . 0 send,p1; MPI_Send 0 send,p1; a 5; MPI_Send 0 send,p1",
				"MPI_Recv 0 recv,p0; MPI_Recv 0 recv,p0; MPI_Recv 5 recv,p0",
			},
			Want:     mpitest.Times{"main a": 0},
			Warnings: "bad_nesting",
		},
	})
}

func TestTimedPart(t *testing.T) {
	dir := mpitest.Script(t, "setup 3; MPI_Init 2; a 10; MPI_Finalize 2; tidy 1", "MPI_Init 6; b 8; MPI_Finalize 3")
	run := mpitest.Read(t, dir, trace.Options{})
	if got := mpitest.Without(t, run, "a"); run.Measured != 10 || got != 9 || mpitest.Codes(run) != "code_outside_run" {
		t.Errorf("measured %v, without a %v, warnings %v; want 10, and 9 with the late start", run.Measured, got, run.Warnings)
	}
	run = mpitest.Read(t, dir, trace.Options{WholeRun: true})
	if got := mpitest.Without(t, run, "setup"); run.Measured != 18 || got != 15 || mpitest.Codes(run) != "" {
		t.Errorf("whole run: measured %v, without setup %v, warnings %v; want 18 and 15", run.Measured, got, run.Warnings)
	}
}

func TestTypes(t *testing.T) {
	const visit = "+f; . 1; MPI_Barrier 0 coll; . 2; g 4; MPI_Barrier 0 coll; . 8; -f;"
	path := mpitest.Script(t, visit+visit+"_ZN5ocean5solveEi 5 flush,f2; MPI_Wtime 1; h@a.c 1; h@lib/b.c 2")
	run := mpitest.Read(t, path, trace.Options{})
	rest := mpitest.Times{"(trace buffer flush)": 2, "MPI_Wtime": 1}
	for by, want := range map[taskgraph.By]mpitest.Times{
		taskgraph.ByFunction: {"f": 22, "g": 8, "ocean::solve(int)": 3, "h (a.c:7)": 1, "h (b.c:7)": 2},
		taskgraph.BySegment:  {"f#1": 2, "f#2": 4, "f#3": 16, "g#1": 8, "ocean::solve(int)#1": 3, "h (a.c:7)#1": 1, "h (b.c:7)#1": 2},
		taskgraph.ByTask:     {"rank0.0": 1, "rank0.1": 6, "rank0.2": 9, "rank0.3": 6, "rank0.4": 14},
	} {
		maps.Copy(want, rest)
		if !maps.Equal(mpitest.Totals(run, by), want) {
			t.Errorf("by %v: got %v, want %v", by, mpitest.Totals(run, by), want)
		}
	}
}
