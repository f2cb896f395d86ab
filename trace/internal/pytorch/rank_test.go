package pytorch_test

import (
	"maps"
	"strings"
	"testing"

	"github.com/pathtune/pathtune/internal/rundata"
	"github.com/pathtune/pathtune/taskgraph"
	"github.com/pathtune/pathtune/trace"
	"github.com/pathtune/pathtune/trace/internal/mpi/mpitest"
)

// All times are worked out by hand. The operators are a, b and c, and the kernels k, l and m.
func TestRecordsSayWhatACallWaitsFor(t *testing.T) {
	twoKernels := func(more ...string) []string {
		return alone(append(more, launch(0, 1), kernel("k", 7, 0, 4, 1), launch(0, 3), kernel("l", 8, 0, 2, 3))...)
	}
	checkRules(t, map[string]rule{
		"a stream": {
			files: twoKernels(operator("a", 0, 5), call("cudaStreamSynchronize", 5, 0, 4),
				record("Stream Sync", 8, -1, -1), operator("b", 5, 6)),
			want: mpitest.Times{"a": 8},
		},
		"the device": {
			files: twoKernels(operator("a", 0, 5), call("cudaDeviceSynchronize", 5, 0, 4),
				record("Context Sync", -1, -1, -1), operator("b", 5, 6)),
			want: mpitest.Times{"a": 10},
		},
		"an event": {
			files: twoKernels(call("cudaEventRecord", 0, 0, 2), operator("a", 0, 5), call("cudaEventSynchronize", 5, 0, 4),
				record("Event Sync", -1, 7, 2), operator("b", 5, 6)),
			want: mpitest.Times{"a": 10, "a k": 6},
		},
		"an event whose own call is not in the trace": {
			files: twoKernels(operator("a", 0, 5), call("cudaEventSynchronize", 5, 0, 4),
				record("Event Sync", -1, 7, 2), operator("b", 5, 6)),
			want: mpitest.Times{"a": 10, "a k": 6},
		},
		"a query, which has a record and never waits": {
			files: twoKernels(call("cudaEventRecord", 0, 0, 2), operator("a", 0, 5), call("cudaEventQuery", 5, 0, 4),
				record("Event Sync", -1, 7, 2), operator("b", 5, 6)),
			want: mpitest.Times{"a": 6},
		},
		"a stream that waits for an event": {
			files: twoKernels(call("cudaEventRecord", 0, 0, 2), operator("a", 0, 5), call("cudaStreamWaitEvent", 5, 0, 4),
				record("Stream Wait Event", 8, 7, 2), launch(5, 5), kernel("m", 8, 5, 3, 5)),
			want: mpitest.Times{"a": 7, "a k": 5},
		},
	})
}

func TestLaunchesAndCopies(t *testing.T) {
	checkRules(t, map[string]rule{
		"an asynchronous copy to pageable memory waits": {
			files: alone(launch(0, 1), kernel("k", 7, 0, 4, 1), call("cudaMemcpyAsync", 0, 5, 2),
				onStream("gpu_memcpy", "Memcpy DtoH (Device -> Pageable)", 7, 4, 1, 2), operator("a", 5, 1)),
			want: mpitest.Times{"k": 2},
		},
		"a kernel without times is left out": {
			files: alone(launch(100, 1), kernel("k", 7, 100, 4, 1), launch(101, 2), kernel("l", 7, 0, 0, 2),
				call("cudaDeviceSynchronize", 101, 3, 3), operator("a", 104, 1)),
			want: mpitest.Times{"": 5, "k": 2},
		},
		"a GPU whose clock is late by half a millisecond": {
			files:    alone(launch(0, 1), kernel("k", 7, 0.0005, 4, 1), call("cudaDeviceSynchronize", 0, 4, 2), operator("a", 4, 1)),
			want:     mpitest.Times{"": 5, "k": 1},
			warnings: "gpu_clock",
		},
		"one to pinned memory does not": {
			files: alone(launch(0, 1), kernel("k", 7, 0, 4, 1), call("cudaMemcpyAsync", 0, 0, 2),
				onStream("gpu_memcpy", "Memcpy DtoH (Device -> Pinned)", 7, 4, 1, 2), operator("a", 0, 6)),
			want: mpitest.Times{"k": 6, "a": 5},
		},
		"a graph has one launch, under any name": {
			files: alone(operator("a", 0, 1), call("INVALID", 1, 0, 1), kernel("k", 7, 1, 2, 1), kernel("l", 7, 3, 2, 1)),
			want:  mpitest.Times{"a": 4, "k": 3},
		},
		"work from before the recording comes first": {
			files:    alone(kernel("k", 7, 0, 4, 99), operator("a", 0, 1), launch(1, 1), kernel("l", 7, 4, 2, 1)),
			want:     mpitest.Times{"a": 6, "k": 3},
			warnings: "without_launch",
		},
		"overlapping neighbours count once": {
			files: alone(launch(0, 1), launch(0, 2), kernel("k", 7, 0, 4, 1), kernel("l", 7, 3, 3, 2)),
			want:  mpitest.Times{"k": 2, "l": 4},
		},
	})
}

// The main thread is in "backward" from 1 to 8 s, while the engine's thread works from 2 to 7 s.
var withBackwardPass = alone(
	operator("a", 0, 1), annotation("backward", 1, 7), operator("b", 8, 1),
	event("cpu_op", "autograd::engine::evaluate_function: MmBackward0", 2, 2, 5),
	event("cuda_runtime", "cudaLaunchKernel", 2, 3, 0, number("correlation", 1)), kernel("k", 7, 3, 2, 1))

func TestTheBackwardThreadIsJoined(t *testing.T) {
	checkRules(t, map[string]rule{"": {files: withBackwardPass, want: mpitest.Times{"a": 8, "MmBackward0": 4, "backward": 7, "k": 9}}})
}

func TestAThreadThatOnlyPollsIsLeftOut(t *testing.T) {
	run := read(t, alone(operator("a", 0, 2), event("cuda_runtime", "cudaEventQuery", 2, 1, 9))...)
	if len(run.Graph.Processors()) != 1 || run.Measured != 2 {
		t.Errorf("%v take %v", run.Graph.Processors(), run.Measured)
	}
}

// tunable returns the time of each type that can be tuned.
func tunable(run *trace.Run, by taskgraph.By) mpitest.Times {
	types := run.Graph.Types(by)
	times := mpitest.Times{}
	for k := range types.Len() {
		if types.Total(k) > 0 && types.Function(k).Kind == taskgraph.Code {
			times[types.Name(k)] = types.Total(k)
		}
	}
	return times
}

func expectTypes(t *testing.T, run *trace.Run, by taskgraph.By, want mpitest.Times) {
	t.Helper()
	if got := tunable(run, by); !maps.Equal(got, want) {
		t.Errorf("by %d: got %v, want %v", by, got, want)
	}
}

func TestTypesByKernelOperatorAndAnnotation(t *testing.T) {
	run := read(t, withBackwardPass...)
	expectTypes(t, run, taskgraph.ByFunction, mpitest.Times{"a": 1, "b": 1, "backward": 2, "MmBackward0": 5, "k": 2})
	expectTypes(t, run, taskgraph.ByKernel, mpitest.Times{"k": 2})
	expectTypes(t, run, taskgraph.ByOperator, mpitest.Times{"a": 1, "b": 1, "MmBackward0": 7})
	expectTypes(t, run, taskgraph.ByAnnotation, mpitest.Times{"backward": 9})
}

func TestALoaderHasAllThatItRuns(t *testing.T) {
	const loader = "enumerate(DataLoader)#_SingleProcessDataLoaderIter.__next__"
	run := read(t, alone(annotation("ProfilerStep#1", 0, 8), annotation(loader, 0, 5), operator("a", 1, 2), operator("a", 5, 1))...)
	expectTypes(t, run, taskgraph.ByFunction, mpitest.Times{loader: 5, "a": 1, "(code between operators)": 2})
	expectTime(t, "without it", predict(t, run, taking(1, "DataLoader")).Predicted, 3)
}

func TestWaitingForALoadersWorkersIsWarnedOf(t *testing.T) {
	const loader = "enumerate(DataLoader)#_MultiProcessingDataLoaderIter.__next__"
	checkRules(t, map[string]rule{
		"a long wait":  {files: alone(annotation(loader, 0, 5), operator("a", 5, 5)), warnings: "loader_workers"},
		"a short wait": {files: alone(annotation(loader, 0, 0.1), operator("a", 0.1, 5))},
	})
}

// With two workers, batches come in pairs, and every other step is short.
func TestOnlyAStepThatIsCutIsNotCounted(t *testing.T) {
	for last, want := range map[float64]int{1: 4, 0.01: 3} {
		run := read(t, alone(annotation("ProfilerStep#1", 0, 20), annotation("ProfilerStep#2", 20, 1),
			annotation("ProfilerStep#3", 21, 20), annotation("ProfilerStep#4", 41, last), operator("a", 0, 1))...)
		if got := rundata.Of(run).GPU.Steps; got != want {
			t.Errorf("with a last step of %v: got %d, want %d", last, got, want)
		}
	}
}

func TestPythonsOwnFramesGoToTheirCaller(t *testing.T) {
	frame := func(name string, start, length float64) string {
		return event("python_function", name, 1, start, length)
	}
	run := read(t, alone(frame("train.py(5): main", 0, 10), frame("torch/nn/modules/module.py(9): _call_impl", 1, 4),
		frame("timer.py(3): __enter__", 5, 2), annotation("phase", 6, 3))...)
	expectTypes(t, run, taskgraph.ByFunction, mpitest.Times{"main (train.py:5)": 6, "__enter__ (timer.py:3)": 1, "phase": 3})
}

func TestTheDialectOf2021(t *testing.T) {
	run := read(t, file("",
		`{"ph": "X", "cat": "Operator", "name": "ProfilerStep#5", "pid": 9, "tid": "9", "ts": 0, "dur": 3000000}`,
		`{"ph": "X", "cat": "Operator", "name": "Optimizer.step#SGD.step", "pid": 9, "tid": "9", "ts": 0, "dur": 3000000}`,
		`{"ph": "X", "cat": "Operator", "name": "aten::add", "pid": 9, "tid": "9", "ts": 1000000, "dur": 1000000}`,
		`{"ph": "X", "cat": "Runtime", "name": "cudaLaunchKernel", "pid": 9, "tid": "9", "ts": 1000000, "dur": 0,
			"args": {"correlation": 4}}`,
		`{"ph": "X", "cat": "Kernel", "name": "k", "pid": 0, "tid": "stream 7", "ts": 1000000, "dur": 4000000,
			"args": {"correlation": 4}}`))
	expectTypes(t, run, taskgraph.ByOperator, mpitest.Times{"aten::add": 5})
	expectTypes(t, run, taskgraph.ByAnnotation, mpitest.Times{"Optimizer.step#SGD.step": 7})
	if processors := run.Graph.Processors(); processors[1] != "rank0:stream7" || rundata.Of(run).GPU.Steps != 1 {
		t.Errorf("got %v and %+v", processors, rundata.Of(run).GPU)
	}
}

// A float64 has only a quarter of a microsecond at this size.
func TestTimesSince1970KeepTheirNanoseconds(t *testing.T) {
	run := read(t, file("",
		`{"ph": "X", "cat": "cpu_op", "name": "a", "pid": 1, "tid": 1, "ts": 1712195498123456.001, "dur": 0.120}`,
		`{"ph": "X", "cat": "cpu_op", "name": "b", "pid": 1, "tid": 1, "ts": 1712195498123456.051, "dur": 3e-2}`))
	expectTypes(t, run, taskgraph.ByFunction, mpitest.Times{"a": 90e-9, "b": 30e-9})
}

func TestBadInputGetsItsCause(t *testing.T) {
	sound := file(ofRank(0, 2), operator("a", 0, 1))
	for want, files := range map[string][]string{
		"is cut short":             {sound[:len(sound)-9]},
		"not valid JSON":           {strings.Replace(sound, `"X",`, `"X"`, 1)},
		`needs the numbers "ts"`:   {strings.Replace(sound, `"ts": 0.000`, `"ts": "soon"`, 1)},
		"has no operator":          {file("", kernel("k", 7, 0, 1, 1))},
		"are both of rank 0":       {sound, sound},
		"are of different runs":    {sound, file(ofRank(1, 4), operator("a", 0, 1))},
		"does not give its rank":   {sound, file("", operator("a", 0, 1))},
		"distributedInfo does not": {strings.Replace(sound, `"rank": 0`, `"rank": []`, 1)},
	} {
		if _, err := trace.Read(t.Context(), folderOf(t, files...), trace.Options{}); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}
