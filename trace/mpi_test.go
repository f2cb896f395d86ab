package trace_test

import (
	"fmt"
	"maps"
	"math"
	"strings"
	"testing"

	"github.com/pathtune/pathtune/internal/bench/synth"
	"github.com/pathtune/pathtune/taskgraph"
	"github.com/pathtune/pathtune/trace"
)

// rule is a scripted run, with makespans worked out by hand for when the functions in each key take no time.
type rule struct {
	ranks    []string
	want     map[string]float64
	warnings string
}

func checkRules(t *testing.T, rules map[string]rule) {
	for name, r := range rules {
		t.Run(name, func(t *testing.T) {
			run := read(t, script(t, r.ranks...), trace.Options{})
			if got := codes(run); got != r.warnings {
				t.Errorf("got warnings %v, want %q", run.Warnings, r.warnings)
			}
			if got := without(t, run); !strings.Contains(r.warnings, "clock") && math.Abs(got-run.Measured) > 1e-9 {
				t.Errorf("the replay takes %v, and the run %v", got, run.Measured)
			}
			for removed, want := range r.want {
				if got := without(t, run, strings.Fields(removed)...); math.Abs(got-want) > 1e-9 {
					t.Errorf("without %q: got %v, want %v", removed, got, want)
				}
			}
		})
	}
}

type times = map[string]float64

func TestMessages(t *testing.T) {
	checkRules(t, map[string]rule{
		"a late sender is waited for": {
			ranks: []string{"a 10; MPI_Send 0 send,p1", "b 4; MPI_Recv 7 recv,p0; c 5"}, want: times{"a": 10, "b": 16, "a b": 6},
		},
		"an eager send waits for nobody": {
			ranks: []string{"a 10; MPI_Send 1 send,p1; c 20", "b 9; MPI_Recv 2 recv,p0"}, want: times{"a": 21},
		},
		"a synchronous send waits for the posting": {
			ranks: []string{"a 10; MPI_Ssend 1 send,p1; c 20", "b 9; MPI_Recv 2 recv,p0"}, want: times{"a": 30},
		},
		"a large send waits for the posting": {
			ranks: []string{"a 10; MPI_Send 1 send,p1,b65537; c 20", "b 9; MPI_Recv 2 recv,p0"}, want: times{"a": 30},
		},
		"a large buffered send does not": {
			ranks: []string{"a 10; MPI_Bsend 1 send,p1,b65537; c 20", "b 9; MPI_Recv 2 recv,p0"}, want: times{"a": 21},
		},
		"nor one that ended before the posting": {
			ranks: []string{"a 2; MPI_Send 1 send,p1,b65537; c 20", "b 9; MPI_Recv 2 recv,p0"}, want: times{"a": 21},
		},
		"a small send that was seen to wait": {
			ranks: []string{"a 2; MPI_Send 8 send,p1; c 20", "b 9; MPI_Recv 2 recv,p0"}, want: times{"a": 30, "b": 23},
		},
		"a posting within microseconds is chance": {
			ranks: []string{"a 9; MPI_Send 0.000004 send,p1; c 20", "b 9.000002; MPI_Recv 2 recv,p0"}, want: times{"a": 20.000004},
		},
		"a send that waits for the receiver to enter MPI again": {
			ranks: []string{"a 2; MPI_Send 8 send,p1,b99999; c 20", "MPI_Irecv 0 post; b 9; MPI_Wait 1 irecv,p0"}, want: times{"a": 30, "b": 23},
		},
		"a receive depends where it completes": {
			ranks: []string{"a 10; MPI_Isend 0 isend,p1; MPI_Wait 0 sent", "MPI_Irecv 0 post; b 6; MPI_Wait 5 irecv,p0; c 1"}, want: times{"a": 8, "b": 12},
		},
		"receives match in the order of posting": {
			ranks: []string{
				"a 1; MPI_Send 0 send,p1; b 9; MPI_Send 0 send,p1",
				"MPI_Irecv 0 post,r1; MPI_Irecv 0 post,r2; MPI_Wait 10 irecv,p0,r2; c 5; MPI_Wait 0 irecv,p0,r1",
			}, want: times{"b": 6},
		},
		"tags and wildcards": {
			ranks: []string{
				"MPI_Recv 3 recv,p2,t7; MPI_Recv 5 recv,p1,t2; c 1; MPI_Recv 0 recv,p1,t1",
				"MPI_Send 0 send,p0,t1; a 8; MPI_Send 0 send,p0,t2", "b 3; MPI_Send 0 send,p0,t7",
			}, want: times{"a": 4, "a b": 1},
		},
		"persistent requests reuse their id": {
			ranks: []string{
				strings.Repeat("a 4; MPI_Start 0 isend,p1,r5; MPI_Wait 0 sent,r5;", 2), strings.Repeat("MPI_Start 0 post,r5; b 1; MPI_Wait 3 irecv,p0,r5;", 2),
			}, want: times{"a": 2},
		},
		"an exchange is no cycle": {
			ranks: []string{"a 5; MPI_Sendrecv 1 send,p1 recv,p1", "b 2; MPI_Sendrecv 4 send,p0 recv,p0; c 1"}, want: times{"a": 4, "a b": 2},
		},
		"cancelled requests match nothing": {
			ranks: []string{
				"MPI_Isend 0 isend,p1,r1; MPI_Wait 0 cancel,r1; a 6; MPI_Send 0 send,p1", "MPI_Irecv 0 post,r1; MPI_Wait 0 cancel,r1; MPI_Recv 7 recv,p0",
			}, want: times{"a": 1},
		},
		"a freed send still arrives": {
			ranks: []string{"a 6; MPI_Isend 0 isend,p1,b99999; MPI_Request_free 0", "MPI_Recv 7 recv,p0"}, want: times{"a": 1},
		},
		"a message to oneself": {ranks: []string{"a 1; MPI_Isend 0 isend,p0; MPI_Recv 1 recv,p0; MPI_Wait 0 sent"}, want: times{"a": 1}},
		"peers are ranks of their communicator": {
			ranks: []string{"a 6; MPI_Send 0 send,p0,c2", "", "MPI_Recv 9 recv,p0,c1; c 1", "MPI_Recv 6 recv,p0,c2; b 3; MPI_Send 0 send,p1,c1"},
			want:  times{"a": 4, "b": 7},
		},
		"an unmatched receive is fixed time": {
			ranks: []string{"a 6", "MPI_Recv 7 recv,p0"}, want: times{"a": 7}, warnings: "unreliable unmatched_messages",
		},
		"a receive a little before its send is clamped": {
			ranks: []string{"a 6.0625; MPI_Send 0 send,p1", "MPI_Recv 6 recv,p0; b 94"}, want: times{"": 100.0625, "a": 94}, warnings: "clock_violations",
		},
		"messages that wait for each other do not hang": {
			ranks: []string{"MPI_Recv 1 recv,p1; a 1; MPI_Send 0 send,p1", "MPI_Recv 1 recv,p0; a 1; MPI_Send 0 send,p0"},
			want:  times{"": 2}, warnings: "unreliable clock_violations cyclic_dependencies",
		},
	})
}

func TestProbesAndPolls(t *testing.T) {
	const sender = "a 10; MPI_Send 0 send,p1"
	const gap = ". 0.001;"
	checkRules(t, map[string]rule{
		"a probe is the wait": {ranks: []string{sender, "MPI_Probe 10; b 3; MPI_Recv 1 recv,p0"}, want: times{"a": 4}},
		"failed tests and their success are one wait": {
			ranks: []string{sender, "MPI_Irecv 0 post; MPI_Test 4.999 test;" + gap + "MPI_Test 4.999;" + gap + "MPI_Test 1 irecv,p0"}, want: times{"a": 1, "main": 11},
		},
		"a function between polls stays work": {
			ranks: []string{sender, "MPI_Irecv 0 post; MPI_Test 3; b 2; MPI_Test 3; b 2; MPI_Test 1 irecv,p0"}, want: times{"a": 5, "a b": 1},
		},
		"so does one that polls as it computes": {
			ranks: []string{sender, "MPI_Irecv 0 post;" + strings.Repeat("+b; . 5; MPI_Test 0; -b;", 2) + "MPI_Test 1 irecv,p0"}, want: times{"a": 11, "a b": 1},
		},
		"polls that never succeed are no wait": {
			ranks: []string{sender, "MPI_Irecv 0 post; MPI_Test 1; . 3; MPI_Test 1; MPI_Wait 6 irecv,p0"}, want: times{"a": 6, "a main": 3},
		},
		"the last Iprobe before a receive succeeded": {
			ranks: []string{sender, "MPI_Iprobe 5;" + gap + "MPI_Iprobe 4.999; b 3; MPI_Recv 1 recv,p0"}, want: times{"a": 4, "b": 11},
		},
		"a loop that polls for what was sent long ago computes": {
			ranks: []string{"MPI_Send 0 send,p1", "MPI_Irecv 0 post; +b; . 1; MPI_Test 1; . 5; MPI_Test 1 irecv,p0; -b"}, want: times{"b": 2},
		},
		"so does one that probes for something else": {
			ranks: []string{sender, "+b; MPI_Iprobe 1; . 7; MPI_Iprobe 1; -b; MPI_Recv 1 recv,p0"}, want: times{"a": 9, "a b": 2},
		},
		"a clock read between polls is part of the wait": {
			ranks: []string{sender, "MPI_Irecv 0 post; MPI_Test 5; MPI_Wtime 5; MPI_Test 1 irecv,p0"}, want: times{"a": 1},
		},
		"status polls belong to the wait that follows": {
			ranks: []string{sender, "MPI_Irecv 0 post; MPI_Request_get_status 5; MPI_Request_get_status 5; MPI_Wait 1 irecv,p0"}, want: times{"a": 1},
		},
		"a probe whose clock is a little behind": {
			ranks: []string{sender, "MPI_Probe 9.999998; MPI_Recv 1.000002 recv,p0"}, want: times{"a": 1}, warnings: "clock_violations",
		},
		"long pauses are doubted": {
			ranks: []string{sender, "MPI_Irecv 0 post; MPI_Test 0; . 10; MPI_Test 1 irecv,p0"}, want: times{"a": 1}, warnings: "long_poll_gaps",
		},
	})
}

func TestCollectives(t *testing.T) {
	// Ranks 0 to 2 enter at 2, 8 and 4, and then work for 10, 1 and 7.
	three := func(call string, lengths ...int) []string {
		name, record, _ := strings.Cut(call, " ")
		return []string{
			fmt.Sprintf("a 2; %s %d %s; x 10", name, lengths[0], record), fmt.Sprintf("b 8; %s %d %s; y 1", name, lengths[1], record),
			fmt.Sprintf("c 4; %s %d %s; z 7", name, lengths[2], record),
		}
	}
	rules := map[string]rule{
		"from the root":                           {ranks: three("MPI_Bcast coll,o1,p2", 3, 0, 0), want: times{"c": 13, "b": 15}},
		"to the root":                             {ranks: three("MPI_Reduce coll,o12,p0", 7, 0, 0), want: times{"b": 15, "x": 11}},
		"scan waits for lower ranks":              {ranks: three("MPI_Scan coll,o14", 0, 0, 5), want: times{"b": 12, "b x c": 10}},
		"a sparse exchange":                       {ranks: three("MPI_Alltoallv coll,o9", 3, 0, 1), want: times{"c": 13, "b": 15}},
		"without records, by name":                {ranks: three("MPI_Comm_split", 7, 1, 5), want: times{"b": 15}},
		"a root waits for all, not just the last": {ranks: three("MPI_Bcast coll,o1,p0", 7, 1, 0), want: times{"b": 15, "b c": 13}},
		"a large gather waits for its root":       {ranks: three("MPI_Gather coll,o2,p0,b99999", 6, 0, 0), want: times{"b c x": 9}},
		"several are waited for in a sparse exchange": {
			ranks: []string{"MPI_Op 10 coll,o9; x 10", "a 10; MPI_Op 0 coll,o9", "b 9; MPI_Op 0 coll,o9"}, want: times{"a": 19},
		},
		"a clock that is a little behind": {
			ranks: []string{"a 10; MPI_Op 0 coll,o7", "MPI_Op 9.999998 coll,o7; x 5"}, want: times{"a": 5}, warnings: "clock_violations",
		},
		"without records, on some ranks": {
			ranks: []string{"a 2; MPI_Comm_dup 7; x 10", "b 8; MPI_Comm_dup 1", "c 1"}, want: times{"b": 13},
		},
		"a member missing": {
			ranks: []string{"a 2; MPI_Barrier 7 coll; x 1", "b 8; MPI_Barrier 1 coll", "c 1"}, want: times{"b": 4}, warnings: "incomplete_collectives",
		},
		"non-blocking": {
			ranks: []string{"a 8; MPI_Iallreduce 0 icoll; MPI_Wait 1 done,o11", "MPI_Iallreduce 0 icoll; b 3; MPI_Wait 6 done,o11; c 1"}, want: times{"a": 5, "b": 10},
		},
		"non-blocking ones count in the order of their start": {
			ranks: []string{
				"MPI_Ibarrier 0 icoll; a 5; MPI_Allreduce 1 coll,o11; MPI_Wait 0 done",
				"MPI_Ibarrier 0 icoll; MPI_Wait 0 done; b 2; MPI_Allreduce 4 coll,o11",
			}, want: times{"a": 3},
		},
		"non-blocking without records": {
			ranks: []string{"a 8; MPI_Iallreduce 0; MPI_Wait 1", "MPI_Iallreduce 0; b 3; MPI_Test 3; MPI_Test 3; c 1"}, want: times{"a": 5}, warnings: "guessed_collectives",
		},
		"on a sub-communicator": {
			ranks: []string{"a 1", "", "b 2; MPI_Bcast 7 coll,o1,c1,p0; c 1", "d 8; MPI_Bcast 0 coll,o1,c1,p0"}, want: times{"d": 4},
		},
		"a barrier between groups waits for the other group": {
			ranks: []string{"a 8; MPI_Barrier 0 coll,c2", "MPI_Barrier 3 coll,c2; x 20", "b 3; MPI_Barrier 5 coll,c2", "MPI_Barrier 8 coll,c2"}, want: times{"b": 20},
		},
		"a broadcast between groups": {
			ranks: []string{"MPI_Bcast 0 coll,o1,c2,p-3; y 3", "a 8; MPI_Bcast 0 coll,o1,c2,p-2", "MPI_Bcast 9 coll,o1,c2,p1; x 1", "MPI_Bcast 8 coll,o1,c2,p1"},
			want:  times{"a": 3, "a y": 2},
		},
	}
	for _, op := range []int{0, 6, 7, 8, 9, 10, 11, 13, 16, 17} {
		rules[fmt.Sprint("everybody waits in operation ", op)] = rule{ranks: three(fmt.Sprint("MPI_Op coll,o", op), 7, 1, 5), want: times{"b": 15, "b c": 13, "a c": 19}}
	}
	checkRules(t, rules)
}

func TestTraffic(t *testing.T) {
	alike := func(script string) []string { return []string{script, script, script, script} }
	for want, ranks := range map[string][]string{
		"[{0 1 2 130} {1 0 1 8}]": {
			"MPI_Send 1 send,p1,b100; MPI_Send 1 send,p1,t1,b30; MPI_Recv 1 recv,p1", "MPI_Recv 1 recv,p0; MPI_Recv 1 recv,p0,t1; MPI_Send 1 send,p0",
		},
		"[{2 0 1 50} {2 1 1 50} {2 3 1 50}]": alike("MPI_Bcast 1 coll,o1,p2,b50"),
		"[{0 1 1 50} {2 1 1 50} {3 1 1 50}]": alike("MPI_Reduce 1 coll,o12,p1,b50"),
		// A tracer counts 10 bytes out and 10 in for each of four members.
		"[{0 1 1 10} {0 2 1 10} {1 0 1 10} {1 3 1 10} {2 0 1 10} {2 3 1 10} {3 1 1 10} {3 2 1 10}]": alike("MPI_Allreduce 1 coll,o11,b80"),
	} {
		if got := fmt.Sprint(read(t, script(t, ranks...), trace.Options{}).Traffic); got != want {
			t.Errorf("got %s, want %s", got, want)
		}
	}
}

func TestTimedPart(t *testing.T) {
	dir := script(t, "setup 3; MPI_Init 2; a 10; MPI_Finalize 2; tidy 1", "MPI_Init 6; b 8; MPI_Finalize 3")
	run := read(t, dir, trace.Options{})
	if got := without(t, run, "a"); run.Measured != 10 || got != 9 || codes(run) != "code_outside_run" {
		t.Errorf("measured %v, without a %v, warnings %v; want 10, and 9 with the late start", run.Measured, got, run.Warnings)
	}
	run = read(t, dir, trace.Options{WholeRun: true})
	if got := without(t, run, "setup"); run.Measured != 18 || got != 15 || codes(run) != "" {
		t.Errorf("whole run: measured %v, without setup %v, warnings %v; want 18 and 15", run.Measured, got, run.Warnings)
	}
}

func TestEagerLimit(t *testing.T) {
	dir := script(t, "a 10; MPI_Send 1 send,p1,b5000; c 20", "b 9; MPI_Recv 2 recv,p0")
	for limit, want := range map[int64]float64{0: 21, 5000: 21, 4096: 30, -1: 30} {
		if got := without(t, read(t, dir, trace.Options{EagerLimit: limit}), "a"); got != want {
			t.Errorf("limit %d: got %v, want %v", limit, got, want)
		}
	}
}

func TestTypes(t *testing.T) {
	const visit = "+f; . 1; MPI_Barrier 0 coll; . 2; g 4; MPI_Barrier 0 coll; . 8; -f;"
	run := read(t, script(t, visit+visit+"_ZN5ocean5solveEi 5 flush,f2; MPI_Wtime 1; h@a.c 1; h@lib/b.c 2"), trace.Options{})
	rest := times{"(trace buffer flush)": 2, "MPI_Wtime": 1}
	for by, want := range map[taskgraph.By]times{
		taskgraph.ByFunction: {"f": 22, "g": 8, "ocean::solve(int)": 3, "h (a.c:7)": 1, "h (b.c:7)": 2},
		taskgraph.BySegment:  {"f#1": 2, "f#2": 4, "f#3": 16, "g#1": 8, "ocean::solve(int)#1": 3, "h (a.c:7)#1": 1, "h (b.c:7)#1": 2},
		taskgraph.ByTask:     {"rank0.0": 1, "rank0.1": 6, "rank0.2": 9, "rank0.3": 6, "rank0.4": 14},
	} {
		if maps.Copy(want, rest); !maps.Equal(totals(run, by), want) {
			t.Errorf("by %v: got %v, want %v", by, totals(run, by), want)
		}
	}
}

// The generator simulates its program step by step, with no graph, so running it again is an independent answer.
func TestReplayPredictsASimulatedRerun(t *testing.T) {
	program := synth.MPI{Ranks: 9, Roles: 3, Steps: 5000, Functions: 12, Barrier: 7, Jitter: 0.3, Seed: 4}
	dir := t.TempDir()
	before, err := program.WriteArchive(dir)
	check(t, err)
	program.Faster = times{synth.FunctionName(1): 1, synth.FunctionName(7): 1}
	after, err := program.WriteArchive(t.TempDir())
	check(t, err)
	run := read(t, dir, trace.Options{})
	now, predicted := without(t, run), without(t, run, synth.FunctionName(1), synth.FunctionName(7))
	if math.Abs(now-before) > 1e-9 || math.Abs(predicted-after) > 1e-9 || after >= before || codes(run) != "" {
		t.Errorf("got %v and %v, want %v and %v; warnings %v", now, predicted, before, after, run.Warnings)
	}
}
