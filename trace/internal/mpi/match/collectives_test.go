package match_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/pathtune/pathtune/trace/internal/mpi/mpitest"
)

func TestCollectives(t *testing.T) {
	// Ranks 0 to 2 enter at 2, 8 and 4, and then work for 10, 1 and 7.
	three := func(call string, lengths ...int) []string {
		name, record, _ := strings.Cut(call, " ")
		return []string{
			fmt.Sprintf("a 2; %s %d %s; x 10", name, lengths[0], record), fmt.Sprintf("b 8; %s %d %s; y 1", name, lengths[1], record),
			fmt.Sprintf("c 4; %s %d %s; z 7", name, lengths[2], record),
		}
	}
	rules := map[string]mpitest.Rule{
		"from the root": {
			Ranks: three("MPI_Bcast coll,o1,p2", 3, 0, 0),
			Want:  mpitest.Times{"c": 13, "b": 15},
		},
		"to the root": {
			Ranks: three("MPI_Reduce coll,o12,p0", 7, 0, 0),
			Want:  mpitest.Times{"b": 15, "x": 11},
		},
		"scan waits for lower ranks": {
			Ranks: three("MPI_Scan coll,o14", 0, 0, 5),
			Want:  mpitest.Times{"b": 12, "b x c": 10},
		},
		"a sparse exchange": {
			Ranks: three("MPI_Alltoallv coll,o9", 3, 0, 1),
			Want:  mpitest.Times{"c": 13, "b": 15},
		},
		"without records, by name": {
			Ranks: three("MPI_Comm_split", 7, 1, 5),
			Want:  mpitest.Times{"b": 15},
		},
		"a root waits for all, not just the last": {
			Ranks: three("MPI_Bcast coll,o1,p0", 7, 1, 0),
			Want:  mpitest.Times{"b": 15, "b c": 13},
		},
		"a large gather waits for its root": {
			Ranks: three("MPI_Gather coll,o2,p0,b99999", 6, 0, 0),
			Want:  mpitest.Times{"b c x": 9},
		},
		"several are waited for in a sparse exchange": {
			Ranks: []string{"MPI_Op 10 coll,o9; x 10", "a 10; MPI_Op 0 coll,o9", "b 9; MPI_Op 0 coll,o9"},
			Want:  mpitest.Times{"a": 19},
		},
		"a clock that is a little behind": {
			Ranks:    []string{"a 10; MPI_Op 0 coll,o7", "MPI_Op 9.999998 coll,o7; x 5"},
			Want:     mpitest.Times{"a": 5},
			Warnings: "clock_violations",
		},
		"without records, on some ranks": {
			Ranks: []string{"a 2; MPI_Comm_dup 7; x 10", "b 8; MPI_Comm_dup 1", "c 1"},
			Want:  mpitest.Times{"b": 13},
		},
		"a member missing": {
			Ranks:    []string{"a 2; MPI_Barrier 7 coll; x 1", "b 8; MPI_Barrier 1 coll", "c 1"},
			Want:     mpitest.Times{"b": 4},
			Warnings: "incomplete_collectives",
		},
		"non-blocking": {
			Ranks: []string{
				"a 8; MPI_Iallreduce 0 icoll; MPI_Wait 1 done,o11",
				"MPI_Iallreduce 0 icoll; b 3; MPI_Wait 6 done,o11; c 1",
			},
			Want: mpitest.Times{"a": 5, "b": 10},
		},
		"non-blocking ones count in the order of their start": {
			Ranks: []string{
				"MPI_Ibarrier 0 icoll; a 5; MPI_Allreduce 1 coll,o11; MPI_Wait 0 done",
				"MPI_Ibarrier 0 icoll; MPI_Wait 0 done; b 2; MPI_Allreduce 4 coll,o11",
			},
			Want: mpitest.Times{"a": 3},
		},
		"non-blocking without records": {
			Ranks:    []string{"a 8; MPI_Iallreduce 0; MPI_Wait 1", "MPI_Iallreduce 0; b 3; MPI_Test 3; MPI_Test 3; c 1"},
			Want:     mpitest.Times{"a": 5},
			Warnings: "guessed_collectives",
		},
		"on a sub-communicator": {
			Ranks: []string{"a 1", "", "b 2; MPI_Bcast 7 coll,o1,c1,p0; c 1", "d 8; MPI_Bcast 0 coll,o1,c1,p0"},
			Want:  mpitest.Times{"d": 4},
		},
		"a barrier between groups waits for the other group": {
			Ranks: []string{
				"a 8; MPI_Barrier 0 coll,c2",
				"MPI_Barrier 3 coll,c2; x 20",
				"b 3; MPI_Barrier 5 coll,c2",
				"MPI_Barrier 8 coll,c2",
			},
			Want: mpitest.Times{"b": 20},
		},
		"a broadcast between groups": {
			Ranks: []string{
				"MPI_Bcast 0 coll,o1,c2,p-3; y 3",
				"a 8; MPI_Bcast 0 coll,o1,c2,p-2",
				"MPI_Bcast 9 coll,o1,c2,p1; x 1",
				"MPI_Bcast 8 coll,o1,c2,p1",
			},
			Want: mpitest.Times{"a": 3, "a y": 2},
		},
	}
	for _, op := range []int{0, 6, 7, 8, 9, 10, 11, 13, 16, 17} {
		rules[fmt.Sprint("everybody waits in operation ", op)] = mpitest.Rule{
			Ranks: three(fmt.Sprint("MPI_Op coll,o", op), 7, 1, 5),
			Want:  mpitest.Times{"b": 15, "b c": 13, "a c": 19},
		}
	}
	mpitest.CheckRules(t, rules)
}
