package match_test

import (
	"testing"

	"github.com/pathtune/pathtune/trace/internal/mpi/mpitest"
)

func TestFutexes(t *testing.T) {
	mpitest.CheckRules(t, map[string]mpitest.Rule{
		"a wait for a future follows its wake, which waits for nothing": {
			Ranks: []string{
				". 0 create,s1; a 2; +futex_wait; . 4; . 0 lock,s2; -futex_wait; b 1; . 4; . 0 joined,s1 " +
					"| . 0 begin,s1; c 6; futex_wake_all 0 unlock,s1; d 5; . 0 end,s1",
			},
			Want: mpitest.Times{"a": 11, "c": 7, "a c": 5},
		},
		"waits that time out are part of the one that is woken": {
			Ranks: []string{
				". 0 create,s1; a 1; futex_wait 2; futex_wait 2; +futex_wait; . 1; . 0 lock,s2; -futex_wait; b 1; . 0 joined,s1 " +
					"| . 0 begin,s1; c 6; futex_wake_all 0 unlock,s1; . 0 end,s1",
			},
			Want: mpitest.Times{"a": 7, "c": 2},
		},
		"the last to reach a barrier waits for the others once it is faster": {
			Ranks: []string{
				". 0 create,s1 create,s2; a 6; futex_wake_all 0 unlock,s1; b 5 " +
					"| . 0 begin,s1; c 4; +futex_wait; . 2; . 0 lock,s2; -futex_wait " +
					"| . 0 begin,s2; d 1; +futex_wait; . 5; . 0 lock,s2; -futex_wait",
			},
			Want: mpitest.Times{"a": 9, "a c": 6},
		},
		"of two threads, either may be the last": {
			Ranks: []string{
				". 0 create,s1; a 6; futex_wake_all 0 unlock,s1; b 5; +futex_wait; . 1; . 0 lock,s3; -futex_wait " +
					"| . 0 begin,s1; c 4; +futex_wait; . 2; . 0 lock,s2; -futex_wait; d 6; futex_wake_all 0 unlock,s2",
			},
			Want: mpitest.Times{"a d": 9},
		},
	})
}
