package mpi_test

import (
	"fmt"
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/pathtune/pathtune/internal/diagnose"
	"github.com/pathtune/pathtune/internal/otf2"
	"github.com/pathtune/pathtune/internal/transform"
	"github.com/pathtune/pathtune/trace"
)

// describeWaits gives each state as "KIND CALL in CALLER, BYTES: COUNT for TIME on WAITERS by CAUSE@PROCESSOR=TIME...".
func describeWaits(run *trace.Run) (states []string) {
	for _, state := range diagnose.FindWaitStates(run.Graph) {
		text := fmt.Sprintf("%v %s in %s", state.Kind, state.Site.Call, state.Site.Caller.Name)
		if state.Bytes != nil {
			text += fmt.Sprintf(", %v B", *state.Bytes)
		}
		text += fmt.Sprintf(": %d for %.6g on", state.Count, state.Time)
		for _, waiter := range state.Waiters {
			text += " " + waiter.Processor
		}
		text += " by"
		for _, cause := range state.Causes {
			text += fmt.Sprintf(" %s@%s=%.6g", cause.Function.Name, cause.Processor, cause.Time)
		}
		states = append(states, text)
	}
	return states
}

var waitCases = map[string]struct{ ranks, want []string }{
	"a late sender's cause is its excess, and not its longest function": {
		ranks: []string{"same 10; extra 4; MPI_Send 0 send,p1,b512", "same 10; +halo; MPI_Recv 4 recv,p0,b512; -halo"},
		want:  []string{"late_sender MPI_Recv in halo, 512 B: 1 for 4 on rank1 by extra@rank0=4"},
	},
	"a late receiver has the size of the send that is completed": {
		ranks: []string{"MPI_Isend 0 isend,p1,r1,b100000; a 1; MPI_Wait 6 sent,r1", "b 6; MPI_Recv 1 recv,p0,b100000"},
		want:  []string{"late_receiver MPI_Wait in main, 100000 B: 1 for 5 on rank0 by b@rank1=5"},
	},
	"an origin waits for the post, and then its target for it": {
		ranks: []string{
			"a 3; MPI_Win_post 0 epoch,t2; MPI_Win_wait 2 epoch,t2",
			"MPI_Win_start 3 epoch,t1; b 2; MPI_Win_complete 0 epoch,t1",
		},
		want: []string{
			"late_post MPI_Win_start in main: 1 for 3 on rank1 by a@rank0=3",
			"late_complete MPI_Win_wait in main: 1 for 2 on rank0 by b@rank1=2",
		},
	},
	"the holder of a window's lock is what runs between its transfers": {
		ranks: []string{
			"MPI_Win_lock 0 exclusive; MPI_Get 0 get; merge 4; MPI_Put 0 put; MPI_Win_unlock 0 release",
			"a 1; MPI_Win_lock 3 exclusive; MPI_Win_unlock 0 release",
		},
		want: []string{"wait_for_lock MPI_Win_lock in main: 1 for 3 on rank1 by merge@rank0=3"},
	},
	"a passive target is waited for until it calls MPI": {
		ranks: []string{"a 5; MPI_Send 0 send,p1", "MPI_Win_flush 5 sync; MPI_Recv 0 recv,p0"},
		want:  []string{"wait_for_progress MPI_Win_flush in main: 1 for 5 on rank1 by a@rank0=5"},
	},
	// Rank 2 waits 6. Rank 1 has waited 4 of that itself, and has been busy for 2 longer.
	"a delay that is passed on goes back to its root": {
		ranks: []string{
			"root 5; MPI_Send 0 send,p1",
			"same 1; +first; MPI_Recv 4 recv,p0; -first; more 2; MPI_Send 0 send,p2",
			"same 1; +second; MPI_Recv 6 recv,p1; -second",
		},
		want: []string{
			"late_sender MPI_Recv in second, 8 B: 1 for 6 on rank2 by root@rank0=4 more@rank1=2",
			"late_sender MPI_Recv in first, 8 B: 1 for 4 on rank1 by root@rank0=4",
		},
	},
	// Rank 0's setup lies before the barrier, where the two were level.
	"only what came since they last met counts": {
		ranks: []string{
			"setup 9; MPI_Barrier 0 coll,b0; solve 3; MPI_Send 0 send,p1",
			"MPI_Barrier 9 coll,b0; solve 1; MPI_Recv 2 recv,p0",
		},
		want: []string{
			"wait_at_collective MPI_Barrier in main, 0 B: 1 for 9 on rank1 by setup@rank0=9",
			"late_sender MPI_Recv in main, 8 B: 1 for 2 on rank1 by solve@rank0=2",
		},
	},
	"they also meet where one waits for the other's message": {
		ranks: []string{
			"MPI_Recv 9 recv,p1; answer 3; MPI_Send 0 send,p1",
			"ask 9; MPI_Send 0 send,p0; answer 1; +get; MPI_Recv 2 recv,p0; -get",
		},
		want: []string{
			"late_sender MPI_Recv in main, 8 B: 1 for 9 on rank0 by ask@rank1=9",
			"late_sender MPI_Recv in get, 8 B: 1 for 2 on rank1 by answer@rank0=2",
		},
	},
	// Each of the three sends 800 bytes to all, and receives as many from all.
	"a collective waits for its last member": {
		ranks: []string{
			fmt.Sprintf("a 1; MPI_Allreduce 5 coll,o%d,b4800", otf2.Allreduce),
			fmt.Sprintf("a 2; b 3; MPI_Allreduce 1 coll,o%d,b4800", otf2.Allreduce),
			fmt.Sprintf("a 2; MPI_Allreduce 4 coll,o%d,b4800", otf2.Allreduce),
		},
		want: []string{"wait_at_collective MPI_Allreduce in main, 800 B: 2 for 7 on rank0 rank2 by b@rank1=6 a@rank1=1"},
	},
	"the typical size is that of the messages waited for": {
		ranks: []string{
			"a 5; MPI_Send 0 send,p1,b16; MPI_Send 1 send,p1,b60000",
			"MPI_Recv 5 recv,p0,b16; MPI_Recv 1 recv,p0,b60000",
		},
		want: []string{"late_sender MPI_Recv in main, 16 B: 1 for 5 on rank1 by a@rank0=5"},
	},
	"one call site has several call paths": {
		ranks: []string{
			"a 2; MPI_Send 0 send,p1; b 3; MPI_Send 0 send,p1",
			"+x; +halo; MPI_Recv 2 recv,p0; -halo; -x; +y; +halo; MPI_Recv 3 recv,p0; -halo; -y",
		},
		want: []string{"late_sender MPI_Recv in halo, 8 B: 2 for 5 on rank1 by b@rank0=3 a@rank0=2"},
	},
	"an idle worker is in no wait state": {
		ranks: []string{"serial 20;" + fork + "loop 1; barrier 3;" + join + "| @20; . 0 team; loop 4; barrier 0; . 0 disband"},
		want:  []string{"wait_at_barrier barrier in main: 1 for 3 on rank0 by loop@rank0:1=3"},
	},
	// The worker is late for the barrier by its 4 s of waiting, and by its 1 s under the lock, less the master's 4 s there.
	"a wait for a lock goes to the holder": {
		ranks: []string{
			fork + "mutex_lock 0 lock,s1; long 4; mutex_unlock 0 unlock,s1; barrier 1;" + join +
				"| . 0 team; +get; +mutex_lock; . 4; . 0 lock,s2; -mutex_lock; short 1; mutex_unlock 0 unlock,s2; -get;" +
				"barrier 0; . 0 disband",
		},
		want: []string{
			"wait_for_lock mutex_lock in get: 1 for 4 on rank0:1 by long@rank0=4",
			"wait_at_barrier barrier in main: 1 for 1 on rank0 by short@rank0:1=1",
		},
	},
}

func TestWaitStates(t *testing.T) {
	for name, c := range waitCases {
		for form, run := range inAllForms(t, scripted(t, c.ranks...)) {
			if got := describeWaits(run); !slices.Equal(got, c.want) {
				t.Errorf("%s, as a %s:\ngot  %q\nwant %q", name, form, got, c.want)
			}
		}
	}
}

func TestWaitStatesOfAPhase(t *testing.T) {
	run := scripted(t,
		"setup 9; MPI_Send 0 send,p1; +step; solve 3; MPI_Send 0 send,p1; -step",
		"MPI_Recv 9 recv,p0; MPI_Wtime 1; +step; MPI_Recv 2.5 recv,p0; -step")
	// The second wait lasts from 10 to 12.
	scopesByWaiting := map[float64]transform.Scope{2: {Regions: []string{"step"}}, 1.5: {From: 10.5}, 1: {From: 9.5, To: 11}}
	for want, scope := range scopesByWaiting {
		states := diagnose.FindWaitStates(confined(t, run, scope).Graph)
		if len(states) != 1 || states[0].Site.Caller.Name != "step" || states[0].Time != want {
			t.Errorf("%+v: got %+v", scope, states)
		}
	}
}

// Of 2,000 waits in turn, every other is for a, and the rest last three times as long and are for b.
func TestASampleOfManyWaitsGivesTheSharesOfAll(t *testing.T) {
	const rounds = 1000
	run := scripted(t,
		strings.Repeat("a 1; MPI_Send 0 send,p1; b 3; MPI_Send 0 send,p1;", rounds),
		strings.Repeat("MPI_Recv 1 recv,p0; MPI_Recv 3 recv,p0;", rounds))
	state := diagnose.FindWaitStates(run.Graph)[0]
	if state.Count != 2*rounds || state.Time != 4*rounds || state.Share != 0.5 || len(state.Causes) != 2 {
		t.Fatalf("got %+v", state)
	}
	const twoStandardErrors = 0.06
	if cause := state.Causes[0]; cause.Function.Name != "b" || math.Abs(cause.Time/state.Time-0.75) > twoStandardErrors {
		t.Errorf("got %+v", state.Causes)
	}
}

func TestADelayIsFollowedThroughALongPipeline(t *testing.T) {
	const ranks = 40
	scripts := []string{"root 5; MPI_Send 0 send,p1"}
	for rank := 1; rank < ranks-1; rank++ {
		scripts = append(scripts, fmt.Sprintf("MPI_Recv 5 recv,p%d; MPI_Send 0 send,p%d", rank-1, rank+1))
	}
	scripts = append(scripts, fmt.Sprintf("MPI_Recv 5 recv,p%d", ranks-2))

	state := diagnose.FindWaitStates(scripted(t, scripts...).Graph)[0]
	cause := state.Causes[0]
	if state.WaiterCount != ranks-1 || len(state.Causes) != 1 || cause.Processor != "rank0" || math.Abs(cause.Time/state.Time-1) > 0.05 {
		t.Errorf("got %+v", state)
	}
}
