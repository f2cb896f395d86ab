package cuts_test

import (
	"fmt"
	"math"
	"strings"
	"sync"
	"testing"

	"github.com/pathtune/pathtune/internal/diagnose"
	"github.com/pathtune/pathtune/internal/distributed"
	"github.com/pathtune/pathtune/internal/peers"
	"github.com/pathtune/pathtune/taskgraph"
	"github.com/pathtune/pathtune/trace"
	"github.com/pathtune/pathtune/trace/internal/mpi/mpitest"
)

// share reads an archive with so many processes, which serve until the test ends.
func share(t *testing.T, anchor string, processes int) (*trace.Run, error) {
	members := peers.InOneProcess(processes)
	var others sync.WaitGroup
	for _, member := range members[1:] {
		others.Go(func() { _ = distributed.New(member, trace.Options{}).Serve(t.Context()) })
	}
	session := distributed.New(members[peers.First], trace.Options{})
	t.Cleanup(func() {
		_ = session.End()
		others.Wait()
	})
	return session.Read(t.Context(), anchor)
}

// Each run has one barrier, so that two processes must cut it there.
var cutRuns = map[string]struct {
	ranks []string
	// want has the makespan for when the functions in each key take no time.
	want              mpitest.Times
	matched, crossing int
}{
	"each stretch has its own late rank": {
		ranks: []string{"a 5; MPI_Barrier 1 coll; c 2", "b 3; MPI_Barrier 3 coll; d 4"},
		want:  mpitest.Times{"": 10, "a": 8, "d": 8, "a b c d": 1},
	},
	"a function that is open at the cut goes on": {
		ranks: []string{"+f; . 5; MPI_Barrier 0 coll; . 4; -f", "b 3; MPI_Barrier 2 coll; d 1"},
		want:  mpitest.Times{"": 9, "f": 4},
	},
	"the threads of OpenMP are cut between their teams": {
		ranks: []string{
			". 0 fork team; a 1; barrier 2; . 0 disband join; MPI_Barrier 1 coll; . 0 fork team; c 2; barrier 3; . 0 disband join" +
				"| . 0 team; b 3; barrier 0; . 0 disband; @4; . 0 team; d 5; barrier 0; . 0 disband",
			"e 2; MPI_Barrier 2 coll; e 1",
		},
		want: mpitest.Times{"": 9, "b": 8, "d": 6, "b d e": 4},
	},
	"a message under way is not taken for the next of its channel": {
		ranks: []string{
			"MPI_Send 0 send,p1; a 2; MPI_Barrier 0 coll; late 5; MPI_Send 0 send,p1",
			"MPI_Barrier 2 coll; MPI_Recv 0 recv,p0; b 3; MPI_Recv 2 recv,p0; c 1",
		},
		want:     mpitest.Times{"": 8, "late": 6, "b": 8},
		matched:  2,
		crossing: 1,
	},
	"a receive that was posted before the cut waits for a send after it": {
		ranks: []string{
			"a 2; MPI_Barrier 0 coll; late 5; MPI_Send 0 send,p1",
			"MPI_Irecv 0 post,r1; MPI_Barrier 2 coll; b 1; MPI_Wait 4 irecv,p0,r1; c 1",
		},
		want:    mpitest.Times{"": 8, "late": 4},
		matched: 1,
	},
	"a large send that began before the cut waits for a receive after it": {
		ranks: []string{
			"MPI_Isend 0 isend,p1,r1,b900000; a 2; MPI_Barrier 0 coll; MPI_Wait 6 sent,r1; c 3",
			"MPI_Barrier 2 coll; late 5; MPI_Recv 1 recv,p0,b900000",
		},
		want:     mpitest.Times{"": 11, "late": 6},
		matched:  1,
		crossing: 1,
	},
}

func TestStretchesAddUpToTheRun(t *testing.T) {
	for name, test := range cutRuns {
		t.Run(name, func(t *testing.T) {
			anchor := mpitest.Script(t, test.ranks...)
			run, err := share(t, anchor, 2)
			mpitest.Must(t, err)
			for names, want := range test.want {
				if got := mpitest.Without(t, run, strings.Fields(names)...); math.Abs(got-want) > 1e-9 {
					t.Errorf("without %q it takes %v, not %v", names, got, want)
				}
			}
			if run.Messages != (trace.Messages{Matched: test.matched}) {
				t.Errorf("the messages are %+v", run.Messages)
			}
			if mpitest.Codes(run) != "shared_among_processes" || run.Warnings[0].Count != test.crossing {
				t.Errorf("the warnings are %+v", run.Warnings)
			}

			whole := mpitest.Read(t, anchor, trace.Options{})
			describe := func(run *trace.Run) string {
				return fmt.Sprint(run.Events, run.Measured, mpitest.Totals(run, taskgraph.ByFunction))
			}
			if describe(run) != describe(whole) {
				t.Errorf("shared it has %s, and whole %s", describe(run), describe(whole))
			}
		})
	}
}

func TestWaitingAtACutCounts(t *testing.T) {
	anchor := mpitest.Script(t,
		"a 5; +step; MPI_Barrier 0 coll; -step; c 1",
		"b 3; +step; MPI_Barrier 2 coll; -step; c 1",
		"b 1; +step; MPI_Barrier 4 coll; -step; c 1")
	run, err := share(t, anchor, 2)
	mpitest.Must(t, err)
	states := diagnose.FindWaitStates(run.Graph)
	if len(states) != 1 || len(states[0].Causes) != 1 {
		t.Fatalf("the states are %+v", states)
	}
	state := states[0]
	got := fmt.Sprintln(state.Site.Call, state.Site.Caller.Name, state.Count, state.Time, state.Waiters,
		state.Causes[0].Function.Name, state.Causes[0].Processor, state.Causes[0].Time)
	if want := "MPI_Barrier step 2 6 [{rank2 4} {rank1 2}] a rank0 6\n"; got != want {
		t.Errorf("got %swant %s", got, want)
	}
}

func TestRunsThatCannotBeCutAreRefused(t *testing.T) {
	both := func(text string) []string { return []string{text, text} }
	for _, test := range []struct {
		ranks     []string
		processes int
		want      string
	}{
		{both("a 1"), 2, "no collective to cut at"},
		{both("a 1; MPI_Bcast 0 coll,o1,p0; a 1"), 2, "no collective to cut at"},
		{both("a 1; MPI_Allreduce 0 coll,o11,b0; a 1"), 2, "no collective to cut at"},
		{both("a 1; MPI_Ibarrier 0 icoll,r1; MPI_Barrier 0 coll; MPI_Wait 0 done,r1"), 2, "no collective to cut at"},
		{both("a 1; MPI_Barrier 0 coll; a 1"), 4, "4 processes need 3; start at most 2"},
		{[]string{"a 1; MPI_Barrier 0 coll", "a 1"}, 2, "rank 1 lacks one of the others' collectives"},
		{[]string{"MPI_Barrier 1 coll | MPI_Send 0 send,p1", "MPI_Recv 0 recv,p0; MPI_Barrier 1 coll"}, 2, "several threads of a rank"},
	} {
		_, err := share(t, mpitest.Script(t, test.ranks...), test.processes)
		if err == nil || !strings.Contains(err.Error(), test.want) {
			t.Errorf("%q: got %v, want %q", test.ranks, err, test.want)
		}
	}
}
