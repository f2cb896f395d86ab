package onesided_test

import (
	"math"
	"strings"
	"testing"

	"github.com/pathtune/pathtune/advisor"
	"github.com/pathtune/pathtune/internal/replay"
	"github.com/pathtune/pathtune/trace"
	"github.com/pathtune/pathtune/trace/internal/mpi/mpitest"
)

type (
	times = mpitest.Times
	rules = map[string]mpitest.Rule
)

// words spells out the calls that the scripts use most. Each is on rank 0, and takes no time.
var words = strings.NewReplacer(
	"ASK", "MPI_Fetch_and_op 0 add",
	"COUNT", "MPI_Fetch_and_op 0 add,t1",
	"READ", "MPI_Get 0 get",
	"WRITE", "MPI_Put 0 put",
	"SWAP", "MPI_Compare_and_swap 0 compare",
	"LOCK", "MPI_Win_lock 0 exclusive",
	"FREE", "MPI_Win_unlock 0 release",
	"ALL", "MPI_Win_lock_all 0 shared,p-1",
)

func ranks(scripts ...string) []string {
	for i, script := range scripts {
		scripts[i] = words.Replace(script)
	}
	return scripts
}

func TestActiveTargets(t *testing.T) {
	mpitest.CheckRules(t, rules{
		"a fence holds the members of its window, and no others": {
			Ranks: ranks("a 1", "a 1", "b 5; MPI_Win_fence 0 fence,c1", "c 2; MPI_Win_fence 3 fence,c1; d 2"),
			Want:  times{"b": 4, "c": 7, "a": 7},
		},
		"a fence that one member has left before the other came holds nobody": {
			Ranks: ranks("a 1; MPI_Win_fence 0 fence; b 6", "c 4; MPI_Win_fence 0 fence; d 1"),
			Want:  times{"a": 6, "b": 5},
		},
		"a target waits for the origins that it names": {
			Ranks: ranks(
				"MPI_Win_post 0 epoch,t6; MPI_Win_wait 5 epoch,t6; use 2",
				"MPI_Win_start 0 epoch,t1; a 5; MPI_Win_complete 0 epoch,t1",
				"MPI_Win_start 0 epoch,t1; b 3; MPI_Win_complete 0 epoch,t1",
				"c 4"),
			Want: times{"a": 5, "a b": 4},
		},
		"a start that came after its post may wait for it in a faster run": {
			Ranks: ranks(
				"a 3; MPI_Win_post 0 epoch,t2; MPI_Win_wait 3 epoch,t2",
				"b 4; MPI_Win_start 0 epoch,t1; c 2; MPI_Win_complete 0 epoch,t1"),
			Want: times{"b": 5},
		},
		"a lazy library waits for the post only to complete": {
			Ranks: ranks(
				"a 5; MPI_Win_post 0 epoch,t2; MPI_Win_wait 0 epoch,t2",
				"MPI_Win_start 0 epoch,t1; b 2; MPI_Win_complete 3 epoch,t1; c 1"),
			Want: times{"a": 3, "b": 6},
		},
		"tests that fail are part of the wait": {
			Ranks: ranks(
				"MPI_Win_post 0 epoch,t2; MPI_Win_test 1; MPI_Win_test 2; MPI_Win_test 1 epoch,t2; use 1",
				"MPI_Win_start 0 epoch,t1; a 4; MPI_Win_complete 0 epoch,t1"),
			Want: times{"a": 1},
		},
	})
}

func TestLocks(t *testing.T) {
	mpitest.CheckRules(t, rules{
		// Without a, rank 1 has the lock from 0 to 3, and then computes for 5.
		"an exclusive lock goes by arrival": {
			Ranks: ranks("b 1; LOCK; hold 3; FREE", "a 2; MPI_Win_lock 2 exclusive; hold 3; FREE; c 5"),
			Want:  times{"a": 12},
			Dealt: times{"": 12, "a": 8},
		},
		"holders that never met may meet in a faster run": {
			Ranks: ranks("b 1; LOCK; hold 3; FREE", "a 9; LOCK; hold 3; FREE"),
			Dealt: times{"a b": 6},
		},
		"each target has a lock of its own": {
			Ranks: ranks("b 1; LOCK; hold 3; FREE", "a 9; LOCK,p1; hold 3; FREE,p1"),
			Dealt: times{"a b": 3},
		},
		// Rank 2 needs the lock only from its flush on.
		"a lazy library takes it at the first flush": {
			Ranks: ranks("c 1",
				"LOCK; READ; MPI_Win_flush 0 sync; hold 4; FREE",
				"a 1; LOCK; READ; b 2; MPI_Win_flush 1 sync; use 3; FREE"),
			Dealt: times{"": 7, "hold": 6, "a b": 7},
		},
		"or in the unlock": {
			Ranks: ranks("LOCK; hold 4; FREE", "a 1; LOCK; WRITE; MPI_Win_unlock 3 release; b 2"),
			Dealt: times{"": 6, "hold": 3},
		},
		"shared holders do not wait for each other": {
			Ranks: ranks("MPI_Win_lock 0 shared; hold 3; FREE", "a 4; ALL; hold 3; MPI_Win_unlock_all 0 release,p-1"),
			Dealt: times{"a": 3},
		},
		"an exclusive holder waits for a shared one, and a shared one for it": {
			Ranks: ranks(
				"ALL; look 3; MPI_Win_unlock_all 0 release,p-1",
				"a 1; MPI_Win_lock 2 exclusive; hold 2; FREE",
				"b 4; MPI_Win_lock 1 shared; look 1; FREE; c 1"),
			Dealt: times{"look": 5, "hold": 6},
		},
		"an origin waits for a target that is outside MPI": {
			Ranks: ranks("a 5; MPI_Barrier 2 coll", "ALL; b 1; READ,r1; MPI_Win_flush 4 completed,r1; c 2; MPI_Barrier 0 coll"),
			Want:  times{"a": 3, "b": 7},
		},
	})
}

// With no time in a, the jobs are 0, 2, 2, 2, 2: two ranks need 4 for those, and 6 in the recorded order.
func TestCounters(t *testing.T) {
	farm := func(ask string) mpitest.Rule {
		spell := strings.NewReplacer("NEXT", ask).Replace
		return mpitest.Rule{
			Ranks: ranks(spell("ALL; NEXT; a 5; NEXT; b 2; NEXT"), spell("ALL; NEXT; b 2; NEXT; b 2; NEXT; b 2; NEXT")),
			Want:  times{"a": 6},
			Dealt: times{"": 7, "a": 4},
		}
	}
	mpitest.CheckRules(t, rules{
		"by an atomic addition": farm("ASK"),
		"by compare-and-swap":   farm("READ; SWAP; SWAP"),
		"under a lock":          farm("LOCK; READ; WRITE; FREE"),
		"with a second counter in its jobs": {
			Ranks: ranks("ASK; a 5; COUNT; ASK; b 2; COUNT; ASK", "ASK; b 2; COUNT; ASK; b 2; COUNT; ASK; b 2; COUNT; ASK"),
			Dealt: times{"a": 4},
		},
		"that is reset at a barrier": {
			Ranks: ranks(
				"ASK; a 5; ASK; b 2; ASK; MPI_Barrier 0 coll; ASK; b 2; ASK; b 2; ASK; b 2; ASK",
				"ASK; b 2; ASK; b 2; ASK; b 2; ASK; MPI_Barrier 1 coll; ASK; a 5; ASK; b 2; ASK"),
			Dealt: times{"": 14, "a": 8},
		},
		// Without a, rank 1 runs one job until 2 and one until 4, and rank 0 the others from 1 until 5.
		"that another rank comes to first in a faster run": {
			Ranks: ranks("ALL; c 1; ASK; b 2; ASK; b 2; ASK; b 2; ASK", "ALL; a 4; ASK; b 2; ASK"),
			Dealt: times{"": 7, "a": 5},
		},
		"or in a later round": {
			Ranks: ranks(
				"ASK; b 2; ASK; b 2; ASK; MPI_Barrier 0 coll; c 1; ASK; b 2; ASK; b 2; ASK; b 2; ASK",
				"ASK; b 3; ASK; MPI_Barrier 1 coll; a 4; ASK; b 2; ASK"),
			Dealt: times{"": 11, "a": 9},
		},
		"whose threads go with the jobs": {
			Ranks: ranks("ASK; a 5; ASK; b 2; ASK",
				"ASK"+strings.Repeat("; . 0 fork team; . 2; . 0 disband join; ASK", 3)+
					"|"+strings.Repeat(". 0 team; b 2; . 0 disband;", 3)),
			Dealt: times{"": 7, "a": 4},
		},
		"whose ranks go on to each other's": {
			Ranks: ranks(
				"ASK; a 9; ASK; ASK,p1",
				"ASK,p1; b 2; ASK,p1; b 2; ASK,p1; ASK; b 2; ASK; b 2; ASK; b 2; ASK"),
			Dealt: times{"": 10, "a": 6},
		},
		// The last two additions to the first entry are by both ranks, as a counter's would be.
		"that is one entry of a table": {
			Ranks: ranks("ASK; a 3; COUNT; a 3; ASK; a 1; COUNT", "ASK; b 1; ASK; b 1; COUNT; b 1; ASK; b 1; ASK; b 3; ASK; b 1; COUNT"),
			Dealt: times{"a": 8},
		},
		"that only counts, as rank 0 ends long before the other": {
			Ranks: ranks("b 1; COUNT; b 1; COUNT; b 1; COUNT", "a 3; COUNT; a 3; COUNT; a 3; COUNT"),
			Dealt: times{"b": 9, "a": 3},
		},
		"that is changed under a lock once in each step of a balanced loop": {
			Ranks: ranks(strings.Repeat("a 2; LOCK; READ; WRITE; FREE;", 4), strings.Repeat("b 2; LOCK; READ; WRITE; FREE;", 4)),
			Dealt: times{"a": 8},
		},
		"that deals equal shares after some other code": {
			Ranks: ranks("setup 4; ASK"+strings.Repeat("; a 2; ASK", 4), "setup 4; ASK"+strings.Repeat("; b 2; ASK", 4)),
			Dealt: times{"a": 8},
		},
	})
}

func TestCountersThatMayDealJobsKeepTheirOrder(t *testing.T) {
	for name, scripts := range map[string][]string{
		"equal shares, with a job before the first ask": ranks(strings.Repeat("a 2; ASK;", 4), strings.Repeat("b 2; ASK;", 4)),
		"additions in the midst of the work": ranks("a 1; ASK; a 5; ASK; a 2",
			"b 1; ASK; b 1; ASK; b 1; ASK; b 2; ASK; b 2; ASK; b 1"),
		"jobs that receive": ranks(
			"ASK; a 5; ASK; MPI_Recv 0 recv,p1; b 2; ASK",
			"MPI_Send 0 send,p0; ASK; b 2; ASK; b 2; ASK; b 2; ASK"),
		"a target that answers only between its own jobs": ranks(
			"ASK; a 4; ASK; a 4; ASK; a 4; ASK",
			"ASK; b 1; ASK; MPI_Win_flush 3 sync; b 1; ASK; MPI_Win_flush 3 sync; b 1; ASK; MPI_Win_flush 3 sync"),
	} {
		run := mpitest.Read(t, mpitest.Script(t, scripts...), trace.Options{})
		dealt := mpitest.DealtWithout(t, run, "a")
		kept := mpitest.Without(t, run, "a")
		if dealt != kept {
			t.Errorf("%s: the prediction is %v, and %v in the recorded order", name, dealt, kept)
		}
	}
}

func TestDealtJobsThatKeepTheirPlacesGetAWarning(t *testing.T) {
	scripts := ranks("ASK; a 5; ASK; MPI_Recv 0 recv,p1; b 2; ASK", "MPI_Send 0 send,p0; ASK; b 2; ASK; b 2; ASK; b 2; ASK")
	if run := mpitest.Read(t, mpitest.Script(t, scripts...), trace.Options{}); mpitest.Codes(run) != "one_sided_ignored" {
		t.Errorf("got the warnings %v", run.Warnings)
	}
}

// After 3 s of serial code come one job of 3 s and nine of 1 s. Each of three ranks has its first by its number.
func TestJobsByRankAreSharedByAnotherNumberOfWorkers(t *testing.T) {
	run := mpitest.Read(t, mpitest.Script(t, ranks(
		"serial 3; MPI_Barrier 0 coll; job 3; ASK; job 1; ASK; MPI_Barrier 0 coll",
		"MPI_Barrier 3 coll;"+strings.Repeat("job 1; ASK;", 4)+"MPI_Barrier 0 coll",
		"MPI_Barrier 3 coll; ALL;"+strings.Repeat("job 1; ASK;", 4)+"MPI_Barrier 0 coll")...), trace.Options{})
	for workers, want := range map[int]float64{1: 3 + 12, 2: 3 + 6, 3: 3 + 4, 4: 3 + 3, 8: 3 + 3} {
		got, err := advisor.WhatIf(run, advisor.Scenario{Workers: workers})
		mpitest.Must(t, err)
		if math.Abs(got.Predicted-want) > 1e-6 {
			t.Errorf("%d workers: got %v, want %v", workers, got.Predicted, want)
		}
	}
}

func TestRanksThatMeetUnseenGetARange(t *testing.T) {
	for name, test := range map[string]struct {
		ranks    []string
		withoutA float64 // in a real run
	}{
		// Without a, the four jobs of b are shared, and rank 1 never waits for more than one of them.
		"a counter whose rank answers only between its own jobs": {ranks(
			"ASK; b 2; ASK; b 2; ASK; b 2; ASK; b 2; ASK",
			"ASK; a 3; ASK; MPI_Win_flush 1 sync; a 1; ASK; MPI_Win_flush 1 sync; a 1; ASK; MPI_Win_flush 1 sync"), 6},
		// Without a, the flag is set at once.
		"a flag that is polled": {ranks("ALL; a 8; WRITE; c 6", "ALL;"+strings.Repeat("READ; MPI_Win_flush 1;", 8)+"b 6"), 6},
	} {
		run := mpitest.Read(t, mpitest.Script(t, test.ranks...), trace.Options{})
		got, err := advisor.WhatIf(run, advisor.Scenario{Improvements: []advisor.Improvement{{Type: "a", Share: 1}}})
		mpitest.Must(t, err)
		if got.Range == nil || got.Range.Shortest > test.withoutA+1e-9 || got.Range.Longest != run.Graph.Makespan() {
			t.Errorf("%s: got the range %+v", name, got.Range)
		}
	}
}

func TestWhatStaysUnexplained(t *testing.T) {
	for name, test := range map[string]struct {
		ranks []string
		share float64
	}{
		"a lock that was waited for":       {ranks("LOCK; hold 4; FREE", "MPI_Win_lock 4 exclusive; hold 4; FREE"), 0},
		"a transfer of much data":          {ranks("a 1", "ALL; MPI_Get 0 get,b900000000; MPI_Win_flush 2 sync; b 8"), 0},
		"a flush that waited for nobody":   {ranks("a 9", "ALL; READ; MPI_Win_flush 2 sync; b 8"), 0.2},
		"a trace without records of it":    {ranks("a 1", "MPI_Win_lock 1; MPI_Put 0; MPI_Win_unlock 2; b 7"), 0.3},
		"the same reads, between barriers": {ranks("ALL;" + strings.Repeat("READ; MPI_Win_flush 1; MPI_Barrier 0 coll;", 4)), 0},
		"polling local memory by Win_sync": {ranks("a 1", "ALL; MPI_Win_sync 5; b 5"), 0.5},
		// The polls are 0.4, and the code beside them gets a range.
		"a loop that polls for a flag": {ranks("a 1", "ALL;"+strings.Repeat("READ; MPI_Win_flush 1;", 4)+"b 6"), 0.4 + 0.6},
	} {
		run := mpitest.Read(t, mpitest.Script(t, test.ranks...), trace.Options{})
		if got := replay.UnmodelledOf(run).Share; math.Abs(got-test.share) > 1e-9 {
			t.Errorf("%s: %v is unmodelled, want %v", name, got, test.share)
		}
		if isWarned := strings.Contains(mpitest.Codes(run), "one_sided_ignored"); isWarned != (test.share > 0) {
			t.Errorf("%s: got warnings %v", name, run.Warnings)
		}
	}
}
