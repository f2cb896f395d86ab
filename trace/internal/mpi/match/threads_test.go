package match_test

import (
	"testing"

	"github.com/pathtune/pathtune/trace/internal/mpi/mpitest"
)

func TestThreads(t *testing.T) {
	const fork = ". 0 fork team;"
	const join = ". 0 disband join;"
	mpitest.CheckRules(t, map[string]mpitest.Rule{
		"a barrier waits for the last thread": {
			Ranks: []string{
				"a 2;" + fork + "b 3; barrier 5; c 4; barrier 0;" + join + "d 1 " +
					"| @2; . 0 team; e 8; barrier 0; f 1; barrier 3; . 0 disband",
			},
			Want: mpitest.Times{"a": 13, "b": 15, "e": 10, "c": 12, "b e c f": 3},
		},
		"a join waits for the team": {
			Ranks: []string{fork + "a 3; . 5 disband; . 0 join; b 1 | . 0 team; c 8; . 0 disband"},
			Want:  mpitest.Times{"c": 4, "a": 9},
		},
		"a worker is idle between teams": {
			Ranks: []string{
				fork + "a 1;" + join + "b 10;" + fork + ". 2 disband; . 0 join " +
					"| . 0 team; c 1; . 0 disband; @11; . 0 team; d 2; . 0 disband",
			},
			Want: mpitest.Times{"b": 3},
		},
		"a lock that was waited for": {
			Ranks: []string{
				fork + "a 1; +critical; . 0 lock,s1; b 4; . 0 unlock,s1; -critical; barrier 3;" + join +
					"| . 0 team; c 2; +critical; . 3; . 0 lock,s2; d 3; . 0 unlock,s2; -critical; barrier 0; . 0 disband",
			},
			Want: mpitest.Times{"b": 5, "c": 8, "a": 7},
		},
		"a lock that was long free may be taken in another order": {
			Ranks: []string{
				fork + "a 10; critical 1 lock,s1 unlock,s1; barrier 21;" + join +
					"| . 0 team; b 12; critical 0 lock,s2 unlock,s2; c 20; barrier 0; . 0 disband",
			},
			Want: mpitest.Times{"b": 20},
		},
		"create and join": {
			Ranks: []string{
				"a 2; . 0 create,s1; b 3; +pthread_join; . 4; . 0 joined,s1; -pthread_join; c 1 | @2; . 0 begin,s1; d 7; . 0 end,s1",
			},
			Want: mpitest.Times{"a": 8, "b": 10, "d": 6},
		},
		"a condition": {
			Ranks: []string{
				". 0 create,s1; . 0 lock,s1; +pthread_cond_wait; . 6 unlock,s1; . 0 lock,s3; -pthread_cond_wait; a 2 " +
					"| . 0 begin,s1; b 6; . 0 lock,s2 unlock,s2 end,s1",
			},
			Want: mpitest.Times{"b": 2},
		},
		"a thread that nobody waits for": {
			Ranks:    []string{". 0 create,s1; a 10 | . 0 begin,s1; b 20"},
			Want:     mpitest.Times{"a": 0},
			Warnings: "threads_ignored",
		},
		"one that waits until the end": {
			Ranks: []string{". 0 create,s1; a 10 | . 0 begin,s1; +pthread_cond_wait; . 20 unlock,s1; -pthread_cond_wait"},
			Want:  mpitest.Times{"a": 0},
		},
		"one that meets no other": {
			Ranks:    []string{"a 10 | b 10"},
			Want:     mpitest.Times{"a": 0},
			Warnings: "threads_ignored",
		},
		"a task within a barrier is work": {
			Ranks: []string{fork + "+barrier; t 6; -barrier;" + join + "| . 0 team; barrier 6; . 0 disband"},
			Want:  mpitest.Times{"t": 0},
		},
		"threads before MPI_Init are not timed": {
			Ranks: []string{
				fork + "a 0.1;" + join + "MPI_Init 1;" + fork + "b 1; barrier 4;" + join + "MPI_Finalize 1 " +
					"| . 0 team; c 0.1; . 0 disband; @1.1; . 0 team; d 5; barrier 0; . 0 disband",
			},
			Want: mpitest.Times{"d": 1, "c": 5},
		},
		"messages go in the order of all threads": {
			Ranks: []string{
				". 0 create,s1; a 6; MPI_Send 0 send,p1 | . 0 begin,s1; b 2; MPI_Send 0 send,p1; . 0 end,s1",
				"MPI_Recv 2 recv,p0; c 10; MPI_Recv 0 recv,p0",
			},
			Want: mpitest.Times{"a": 12, "b": 10},
		},
		"a request ends on another thread": {
			Ranks: []string{
				"a 8; MPI_Send 0 send,p1",
				"MPI_Irecv 0 post,r5; . 0 create,s1; +pthread_join; . 9; . 0 joined,s1; -pthread_join " +
					"| . 0 begin,s1; MPI_Wait 8 irecv,p0,r5; b 1; . 0 end,s1",
			},
			Want: mpitest.Times{"a": 1},
		},
		"a collective on a further thread": {
			Ranks: []string{
				"a 8; MPI_Barrier 0 coll",
				". 0 create,s1; +pthread_join; . 9; . 0 joined,s1; -pthread_join | . 0 begin,s1; MPI_Barrier 8 coll; b 1; . 0 end,s1",
			},
			Want: mpitest.Times{"a": 1},
		},
	})
}
