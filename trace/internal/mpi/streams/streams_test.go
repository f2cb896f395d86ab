package streams_test

import (
	"fmt"
	"math"
	"strings"
	"testing"

	"github.com/pathtune/pathtune/advisor"
	"github.com/pathtune/pathtune/internal/replay"
	"github.com/pathtune/pathtune/internal/rundata"
	"github.com/pathtune/pathtune/taskgraph"
	"github.com/pathtune/pathtune/trace"
	"github.com/pathtune/pathtune/trace/internal/mpi/mpitest"
)

// rank scripts a host and its streams.
func rank(host string, streams ...string) []string {
	for _, stream := range streams {
		host += "| stream;" + stream
	}
	return []string{host}
}

const (
	launchOn1 = "!cuLaunchKernel 0 q1;"
	launchOn2 = "!cuLaunchKernel 0 q2;"
)

// All times are worked out by hand. The host's code is a, b and c, and the kernels are k, l and m.
func TestEachKindOfSynchronisation(t *testing.T) {
	mpitest.CheckRules(t, map[string]mpitest.Rule{
		"a kernel follows its launch, and the one before it": {
			Ranks: rank("a 1;"+launchOn1+"b 1;"+launchOn1+"!cuStreamSynchronize 5 q1; c 1", "@1; !k 4; !l 2"),
			Want:  mpitest.Times{"a": 7, "b": 8, "k": 5, "l": 6, "k l": 3},
		},
		"a stream's synchronisation leaves other streams alone": {
			Ranks: rank(launchOn1+launchOn2+"!cuStreamSynchronize 4 q1; a 3; !cuStreamSynchronize 0 q2", "!k 4", "!l 2"),
			Want:  mpitest.Times{"k": 3, "l": 7, "k a": 2},
		},
		"a wait that never blocked holds once the host is faster": {
			Ranks: rank(launchOn1+"a 5; !cuStreamSynchronize 0 q1; b 1", "!k 3"),
			Want:  mpitest.Times{"a": 4, "k": 6},
		},
		"the device's synchronisation is for all streams": {
			Ranks: rank(launchOn1+launchOn2+"!cuCtxSynchronize 4; a 3", "!k 4", "!l 2"),
			Want:  mpitest.Times{"k": 5, "k l": 3},
		},
		"an event stands for the work before its record": {
			Ranks: rank(launchOn1+"!cuEventRecord 0 q1 e5;"+launchOn1+"!cuEventSynchronize 2 e5; a 6; !cuCtxSynchronize 0", "!k 2; !l 3"),
			Want:  mpitest.Times{"k": 6, "l": 8, "a": 5},
		},
		"an event that is used again": {
			Ranks: rank(launchOn1+"!cuEventRecord 0 q1 e5;"+launchOn2+"!cuEventRecord 0 q2 e5; !cuEventSynchronize 3 e5; a 4",
				"!k 2", "!l 3"),
			Want: mpitest.Times{"l": 4},
		},
		"a stream waits for an event, and the host goes on": {
			Ranks: rank(launchOn1+"!cuEventRecord 0 q1 e5; !cuStreamWaitEvent 0 q2 e5;"+launchOn2+"a 2; !cuStreamSynchronize 5 q2",
				"!k 4", "@4; !l 3"),
			Want: mpitest.Times{"k": 3, "l": 4, "k l": 2},
		},
		"a stream's wait that never blocked": {
			Ranks: rank(launchOn1+"!cuEventRecord 0 q1 e5; a 5; !cuStreamWaitEvent 0 q2 e5;"+launchOn2+"!cuStreamSynchronize 1 q2",
				"!k 4", "@5; !l 1"),
			Want: mpitest.Times{"a": 5},
		},
		"a blocking copy waits for the stream and for itself": {
			Ranks: rank(launchOn1+"a 1; !cuMemcpyDtoH_v2 5; b 1", "!k 4; !toHost 2"),
			Want:  mpitest.Times{"k": 4, "a": 7},
		},
		"a small copy to the device waits only for the stream": {
			Ranks: rank(launchOn1+"!cuMemcpyHtoD_v2 4; a 3; !cuCtxSynchronize 0", "!k 4; !toDevice 1"),
			Want:  mpitest.Times{"k": 3, "a": 5},
		},
		"an asynchronous copy holds up only its stream": {
			Ranks: rank("!cuMemcpyHtoDAsync_v2 0;"+launchOn1+"a 3; !cuStreamSynchronize 2 q1", "!toDevice 2; !k 3"),
			Want:  mpitest.Times{"k": 3, "a": 5},
		},
		"freeing memory waits for the device": {
			Ranks: rank(launchOn1+"a 1; !cuMemFree_v2 3; b 1", "!k 4"),
			Want:  mpitest.Times{"k": 2},
		},
		"a kernel that starts as another ends has waited for that": {
			Ranks: rank(launchOn1+launchOn2+"!cuCtxSynchronize 7", "!k 4", "@4; !l 3"),
			Want:  mpitest.Times{"k": 3},
		},
		"a thread that only launches is part of the run": {
			Ranks: rank("a 2; !cuCtxSynchronize 3 | @1;"+launchOn2, "@1; !k 4"),
			Want:  mpitest.Times{"k": 2},
		},
		"a rank waits for another's GPU": {
			Ranks: []string{
				launchOn1 + "!cuCtxSynchronize 5; MPI_Barrier 0 coll | stream; !k 5",
				launchOn1 + "!cuCtxSynchronize 2; MPI_Barrier 3 coll | stream; !l 2",
			},
			Want: mpitest.Times{"k": 2, "l": 5},
		},
	})
}

func TestTracesWithFlaws(t *testing.T) {
	const launch = "!cuLaunchKernel 0;"
	mpitest.CheckRules(t, map[string]mpitest.Rule{
		"no references, and one stream": {
			Ranks: rank(launch+launch+"a 9; !cuStreamSynchronize 0; b 1", "!k 4; !l 2"),
			Want:  mpitest.Times{"a": 7},
		},
		// The second launch has lost its kernel, and its wait stays as 2 s of fixed time.
		"a lost kernel": {
			Ranks: rank(launchOn1+"!cuCtxSynchronize 1; a 1;"+launchOn1+"!cuCtxSynchronize 2; b 1;"+launchOn1+"!cuCtxSynchronize 3",
				"!k 1; @5; !m 3"),
			Want:     mpitest.Times{"a": 7, "b": 7, "m": 5},
			Warnings: "lost_kernels",
		},
		"an early clock": {
			Ranks: rank("a 1;"+launchOn1+"!cuCtxSynchronize 2; b 1;"+launchOn1+"!cuCtxSynchronize 3",
				"@0.99992; !k 2; @3.99992; !l 3"),
			Want:     mpitest.Times{"a": 6, "b": 6, "k": 5, "l": 4},
			Warnings: "gpu_clock",
		},
		"kernels without calls": {
			Ranks:    rank("a 5", "!k 4"),
			Want:     mpitest.Times{"a": 0},
			Warnings: "gpu_ignored",
		},
		"a function that has its kernel's name": {
			Ranks: rank("+k; . 1;"+launchOn1+"-k; !cuCtxSynchronize 4", "@1; !k 4"),
			Want:  mpitest.Times{"k": 1},
		},
	})
}

func predict(t *testing.T, run *trace.Run, scenario advisor.Scenario) *advisor.Prediction {
	t.Helper()
	prediction, err := advisor.WhatIf(run, scenario)
	mpitest.Must(t, err)
	return prediction
}

func without(names ...string) (scenario advisor.Scenario) {
	for _, name := range names {
		scenario.Improvements = append(scenario.Improvements, advisor.Improvement{Type: name, Share: 1})
	}
	return scenario
}

func read(t *testing.T, ranks []string) *trace.Run {
	t.Helper()
	return mpitest.Read(t, mpitest.Script(t, ranks...), trace.Options{})
}

func expectTime(t *testing.T, what string, got, want float64) {
	t.Helper()
	if math.Abs(got-want) > 1e-9 {
		t.Errorf("%s: got %v, want %v", what, got, want)
	}
}

// If the call is for the kernel's stream, b starts at 4 s without a, and otherwise at once.
func TestAWaitThatNamesNothingGivesARange(t *testing.T) {
	for _, call := range []string{"!cuStreamSynchronize 0", "!cuEventSynchronize 0"} {
		run := read(t, rank(launchOn1+launchOn2+"a 5;"+call+"; b 6; !cuCtxSynchronize 0", "!k 4", "!l 1"))
		got := predict(t, run, without("a")).Range
		if got == nil || mpitest.Codes(run) != "inferred_waits" {
			t.Fatalf("%s: the range is %v, and the warnings %v", call, got, run.Warnings)
		}
		expectTime(t, call, got.Shortest, 6)
		expectTime(t, call, got.Longest, 10)
	}
}

func TestAStreamsWaitThatNamesNothingGivesARange(t *testing.T) {
	run := read(t, rank(launchOn1+"a 5; !cuStreamWaitEvent 0;"+launchOn2+"!cuCtxSynchronize 3", "!k 4", "@5; !l 3"))
	got := predict(t, run, without("a")).Range
	expectTime(t, "side by side", got.Shortest, 4)
	expectTime(t, "one after the other", got.Longest, 7)
}

// The queue holds 40 kernels of 1 s, so launch 41 returns at 1 s and launch 50 at 10 s. The host then works for 100 s.
func TestALaunchWaitsForItsPlace(t *testing.T) {
	host := strings.Repeat(launchOn1, 40) + strings.Repeat("!cuLaunchKernel 1 q1;", 10) + "a 100"
	run := read(t, rank(host, strings.Repeat("!k 1;", 50)))
	halved := advisor.Scenario{Improvements: []advisor.Improvement{{Type: "k", Share: 0.5}}}
	expectTime(t, "with faster kernels", predict(t, run, halved).Predicted, 105)
	expectTime(t, "with free launches", predict(t, run, advisor.Scenario{Launches: 1}).Predicted, 110)
	if limit := rundata.Of(run).GPU.QueueLimit; limit != 40 {
		t.Errorf("the queue holds %d", limit)
	}
}

// Each launch takes 20 µs, and its kernel of 100 µs starts 30 µs after the call began. The host needs 200 µs for the next.
func TestLatencyCountsOnlyWhereTheStreamIsIdle(t *testing.T) {
	const microsecond = 1e-6
	host := ""
	stream := ""
	for i := range 10 {
		host += "a 0.000200; !cuLaunchKernel 0.000020 q1;"
		stream += fmt.Sprintf("@%f; !k 0.000100;", float64(220*i+230)*microsecond)
	}
	run := read(t, rank(host+"!cuCtxSynchronize 0.000110", stream))
	expectTime(t, "without the host's code", predict(t, run, without("a")).Predicted, (30+10*100)*microsecond)
	expectTime(t, "with free launches", predict(t, run, advisor.Scenario{Launches: 1}).Predicted, (10*200+100)*microsecond)
	expectTime(t, "with a free network", predict(t, run, advisor.Scenario{Network: 1}).Predicted, run.Measured)
}

func TestCopiesCanBeTuned(t *testing.T) {
	run := read(t, rank(launchOn1+"!cuMemcpyDtoH_v2 6; a 1", "!k 4; !toHost 2"))
	expectTime(t, "halved", predict(t, run, advisor.Scenario{Copies: 0.5}).Predicted, 6)
	expectTime(t, "by name", predict(t, run, without("Memcpy DtoH")).Predicted, 5)
}

func TestKernelsLieBelowTheirLaunches(t *testing.T) {
	run := read(t, rank("+solve; . 1;"+launchOn1+"-solve;"+launchOn1+"!cuCtxSynchronize 6", "@1; !k 4; !k 2"))
	inclusive, err := advisor.Confine(run, advisor.Scope{Inclusive: []string{"solve"}})
	mpitest.Must(t, err)
	if got := mpitest.Totals(inclusive, taskgraph.ByFunction); got["solve"] != 5 || got["k"] != 2 {
		t.Errorf("got %v", got)
	}
}

func TestWaitingForNothingKnownIsNotExplained(t *testing.T) {
	for name, ranks := range map[string][]string{
		"on the host":   rank(launchOn1+"!cuCtxSynchronize 10", "!k 4"),
		"on the stream": rank(launchOn1+launchOn1+"!cuCtxSynchronize 10", "!k 2; @8; !l 2"),
	} {
		unexplained := replay.UnmodelledOf(read(t, ranks))
		expectTime(t, name, unexplained.Share, 0.6)
		if unexplained.Parts[0].Code != "gpu" {
			t.Errorf("%s: the cause is %s", name, unexplained.Parts[0].Code)
		}
	}
}

// Rank 2 starts 1 s late, and its kernel takes 9 s against 4 and 6 s. As fast as their median, it is done at 5 s, and rank 1 at 6 s.
func TestAStragglerCatchesUp(t *testing.T) {
	var ranks []string
	for _, times := range [][2]int{{0, 4}, {0, 6}, {1, 9}} {
		start, length := times[0], times[1]
		ranks = append(ranks, fmt.Sprintf("@%d;%s !cuCtxSynchronize %d; MPI_Barrier %d coll; a 1 | stream; @%[1]d; !k %[3]d",
			start, launchOn1, length, 10-start-length))
	}
	run := read(t, ranks)
	expectTime(t, "wholly", predict(t, run, advisor.Scenario{Straggler: 1}).Predicted, 7)
	expectTime(t, "half way", predict(t, run, advisor.Scenario{Straggler: 0.5}).Predicted, 8.5)
}
