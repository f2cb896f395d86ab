package pytorch_test

import (
	"fmt"
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/pathtune/pathtune/advisor"
	"github.com/pathtune/pathtune/internal/replay"
	"github.com/pathtune/pathtune/trace/internal/mpi/mpitest"
)

const allReduce = "ncclDevKernel_AllReduce_Sum_f32_RING_LL(ncclDevKernelArgsStorage<4096ul>)"

// reducing scripts a kernel, and then a collective on another stream that ends at the given time, and that the host waits for.
func reducing(name string, start, length, end float64, correlation int, arguments ...string) []string {
	return []string{
		launch(start, correlation), kernel(name, 7, start, length, correlation),
		launch(start, correlation+1), kernel(allReduce, 20, start+length, end-start-length, correlation+1, arguments...),
		call("cudaDeviceSynchronize", start, end-start, correlation+2),
	}
}

func inGroup(name, ranks string) []string {
	return []string{`"Collective name": "allreduce"`, fmt.Sprintf(`"Process Group Name": %q, "Process Group Ranks": %q`, name, ranks)}
}

// threeSteps has collectives that end at 6, 13 and 21 s on its own clock, 1 s after the last rank has come.
func threeSteps(name string, clock float64, lengths [3]float64) []string {
	return slices.Concat(
		reducing(name, clock, lengths[0], clock+6, 10),
		reducing(name, clock+6, lengths[1], clock+13, 20),
		reducing(name, clock+13, lengths[2], clock+21, 30))
}

func TestNCCLLinksTheRanks(t *testing.T) {
	fast := [3]float64{2, 2, 2}
	slow := [3]float64{5, 6, 7}
	send := []string{`"Collective name": "send"`, number("Dst Rank", 1)}
	receive := []string{`"Collective name": "recv"`, number("Src Rank", 0)}
	const sendRecv = "ncclDevKernel_SendRecv"
	pipeline := func(send, receive []string) []string {
		return []string{
			file(ofRank(0, 2), launch(0, 1), kernel("k", 7, 0, 4, 1), launch(0, 2), kernel(sendRecv, 20, 4, 1, 2, send...)),
			file(ofRank(1, 2), launch(0, 1), kernel(sendRecv, 7, 0, 5, 1, receive...), launch(0, 2), kernel("l", 7, 5, 2, 2)),
		}
	}

	checkRules(t, map[string]rule{
		"only the time after the last arrival is transfer": {
			files: []string{file(ofRank(0, 2), threeSteps("k", 0, fast)...), file(ofRank(1, 2), threeSteps("l", 0, slow)...)},
			want:  mpitest.Times{"": 21, "k": 21, "l": 9, "k l": 3},
		},
		"a clock that is an hour ahead": {
			files:    []string{file(ofRank(0, 2), threeSteps("k", 0, fast)...), file(ofRank(1, 2), threeSteps("l", 3600, slow)...)},
			want:     mpitest.Times{"": 21, "k": 21, "l": 9},
			warnings: "clocks_aligned",
		},
		"files with their own base times": {
			files: []string{
				file(ofRank(0, 2)+`"baseTimeNanoseconds": 5000000000, `, threeSteps("k", 0, fast)...),
				file(ofRank(1, 2)+`"baseTimeNanoseconds": 2000000000, `, threeSteps("l", 3, slow)...),
			},
			want: mpitest.Times{"": 21, "l": 9},
		},
		"a recording that began a step earlier": {
			files: []string{
				file(ofRank(0, 2), append(reducing("k", -4, 2, 0, 1), threeSteps("k", 0, fast)...)...),
				file(ofRank(1, 2), threeSteps("l", 0, slow)...),
			},
			want:     mpitest.Times{"": 25, "l": 13},
			warnings: "incomplete_collectives",
		},
		"two groups do not wait for each other": {
			files: []string{
				file(ofRank(0, 4), reducing("k", 0, 2, 4, 1, inGroup("1", "[0, 1]")...)...),
				file(ofRank(1, 4), reducing("l", 0, 3, 4, 1, inGroup("1", "[0, 1]")...)...),
				file(ofRank(2, 4), reducing("m", 0, 8, 9, 1, inGroup("2", "[2, 3]")...)...),
				file(ofRank(3, 4), reducing("k", 0, 2, 9, 1, inGroup("2", "[2, 3]")...)...),
			},
			want: mpitest.Times{"m": 4, "l m": 3},
		},
		"a small send that ends before its receive is posted shows no skew": {
			files: []string{
				file(ofRank(0, 2), launch(0, 1), kernel("k", 7, 0, 0.1, 1), launch(0, 2), kernel(sendRecv, 7, 0.1, 0.1, 2, send...)),
				file(ofRank(1, 2), launch(0, 1), kernel("l", 7, 0, 0.8, 1), launch(0, 2), kernel(sendRecv, 7, 0.8, 0.1, 2, receive...)),
			},
			want: mpitest.Times{"": 0.9, "l": 0.2},
		},
		"a receive waits for its send": {files: pipeline(send, receive), want: mpitest.Times{"k": 3, "l": 5}},
		"one that names no peer is matched by its end": {
			files:    pipeline(send[:1], receive[:1]),
			want:     mpitest.Times{"k": 3, "l": 5},
			warnings: "guessed_collectives",
		},
	})
}

// The second clock gains 0.1 ms in each step of 1 s, which is twice what a transfer takes.
func TestDriftIsCorrected(t *testing.T) {
	const transfer = 50e-6
	var fast, slow []string
	for step := range 12 {
		start := float64(step)
		gained := start * 100e-6
		fast = append(fast, reducing("k", start, 0.5, start+1, 10*step+10)...)
		slow = append(slow, reducing("l", start+gained, 1+100e-6-transfer, start+gained+1+100e-6, 10*step+10)...)
	}
	run := read(t, file(ofRank(0, 2), fast...), file(ofRank(1, 2), slow...))
	if got := mpitest.Without(t, run, "l"); math.Abs(got-12*(0.5+transfer)) > 1e-3 {
		t.Errorf("got %v with %v", got, run.Warnings)
	}
}

func TestCollectivesWithAbsentRanksAreNotExplained(t *testing.T) {
	run := read(t, file(ofRank(3, 8), reducing("k", 0, 2, 10, 1)...))
	unexplained := replay.UnmodelledOf(run)
	expectTime(t, "the share", unexplained.Share, 0.8)
	expectTime(t, "a free network", predict(t, run, advisor.Scenario{Network: 1}).Predicted, 10)
	if _, err := advisor.WhatIf(run, advisor.Scenario{Straggler: 1}); err == nil || !strings.Contains(err.Error(), "may be among") {
		t.Errorf("the straggler gives %v", err)
	}
	if mpitest.Codes(run) != "untraced_ranks" || unexplained.Parts[0].Code != "untraced_ranks" || run.Graph.Processors()[0] != "rank3" {
		t.Errorf("got %v, %v and %v", run.Warnings, unexplained, run.Graph.Processors())
	}
}

// overGloo scripts a collective that the main thread asks for, and that a worker runs until the given time.
func overGloo(worker int, asked, end float64, isAsynchronous string) []string {
	inputs := fmt.Sprintf(`"Concrete Inputs": ["", "", "", "", %q, "-1"]`, isAsynchronous)
	return []string{
		event("cpu_op", "c10d::allreduce_", 1, asked, 0, inputs),
		event("user_annotation", "gloo:all_reduce", worker, asked, end-asked),
	}
}

func message(operation string, peer int, start, end float64) []string {
	inputs := fmt.Sprintf(`"Concrete Inputs": ["", "", "%d", "0"]`, peer)
	return []string{event("cpu_op", "c10d::"+operation, 1, start, 0, inputs), annotation("gloo:"+operation, start, end-start)}
}

func with(events []string, more ...string) []string { return slices.Concat(events, more) }

func TestGlooLinksTheRanks(t *testing.T) {
	group := func(name, ranks string) string {
		return fmt.Sprintf(`{"pg_name": %q, "backend_config": "cpu:gloo", "ranks": %s}`, name, ranks)
	}
	inHalf := func(rank int, name string, length, end float64) string {
		half := []string{group("1", "[0, 1]"), group("2", "[2, 3]")}[rank/2]
		events := with(overGloo(30, length, end, "False"), annotation(name, 0, length), annotation("z", end, 1))
		return file(ofRank(rank, 4, group("0", "[0, 1, 2, 3]"), half), events...)
	}

	checkRules(t, map[string]rule{
		"the caller's gap is waiting": {
			files: []string{
				file(ofRank(0, 2), with(overGloo(2, 2, 7, "False"), annotation("a", 0, 2), annotation("c", 7, 1))...),
				file(ofRank(1, 2), with(overGloo(2, 6, 7, "False"), annotation("b", 0, 6), annotation("c", 7, 1))...),
			},
			want: mpitest.Times{"a": 8, "b": 4, "a b": 2},
		},
		// Rank 1 does c while the collective ends, and shows no wait.
		"work beside an asynchronous one stays work": {
			files: []string{
				file(ofRank(0, 2), with(overGloo(2, 2, 7, "True"), annotation("a", 0, 2), annotation("c", 2, 3), annotation("d", 7, 1))...),
				file(ofRank(1, 2), with(overGloo(2, 6, 7, "True"), annotation("b", 0, 6), annotation("c", 6, 3), annotation("d", 9, 1))...),
			},
			want:     mpitest.Times{"b": 6, "c": 8},
			warnings: "inferred_waits",
		},
		"each group has its own workers, and one may be unused": {
			files: []string{inHalf(0, "a", 2, 4), inHalf(1, "b", 3, 4), inHalf(2, "c", 8, 9), inHalf(3, "a", 2, 9)},
			want:  mpitest.Times{"c": 5, "b c": 4},
		},
		"a receive waits for its send, and a send for its receive": {
			files: []string{
				file(ofRank(0, 2), slices.Concat(message("send", 1, 3, 4), message("send", 1, 5, 10),
					[]string{annotation("a", 0, 3), annotation("b", 4, 1), annotation("d", 10, 2)})...),
				file(ofRank(1, 2), slices.Concat(message("recv", 0, 0, 4), message("recv", 0, 9, 10), []string{annotation("c", 4, 5)})...),
			},
			want: mpitest.Times{"a": 9, "b": 12, "c": 8},
		},
	})
}
