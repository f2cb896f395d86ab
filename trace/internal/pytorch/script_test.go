package pytorch_test

import (
	"fmt"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/pathtune/pathtune/advisor"
	"github.com/pathtune/pathtune/trace"
	"github.com/pathtune/pathtune/trace/internal/mpi/mpitest"
)

// The scripted traces have their times in seconds. Thread 1 is the main one.

func event(category, name string, thread int, start, length float64, arguments ...string) string {
	return fmt.Sprintf(`{"ph": "X", "cat": %q, "name": %q, "pid": 1, "tid": %d, "ts": %.3f, "dur": %.3f, "args": {%s}}`,
		category, name, thread, start*1e6, length*1e6, strings.Join(arguments, ", "))
}

func number(key string, value int) string { return fmt.Sprintf("%q: %d", key, value) }

func operator(name string, start, length float64) string {
	return event("cpu_op", name, 1, start, length)
}

func annotation(name string, start, length float64) string {
	return event("user_annotation", name, 1, start, length)
}

func call(name string, start, length float64, correlation int) string {
	return event("cuda_runtime", name, 1, start, length, number("correlation", correlation))
}

func launch(at float64, correlation int) string { return call("cudaLaunchKernel", at, 0, correlation) }

func onStream(category, name string, stream int, start, length float64, correlation int, more ...string) string {
	place := []string{number("device", 0), number("stream", stream), number("correlation", correlation)}
	return event(category, name, stream, start, length, slices.Concat(place, more)...)
}

func kernel(name string, stream int, start, length float64, correlation int, more ...string) string {
	return onStream("kernel", name, stream, start, length, correlation, more...)
}

// record is what the profiler adds with enable_cuda_sync_events, here to the call with the correlation 4.
func record(name string, stream, awaitedStream, recordCall int) string {
	const correlation = 4
	return onStream("cuda_sync", name, stream, 0, 0, correlation,
		number("wait_on_stream", awaitedStream), number("wait_on_cuda_event_record_corr_id", recordCall))
}

// file writes the events backwards, since the profiler's are in no order.
func file(header string, events ...string) string {
	events = slices.Clone(events)
	slices.Reverse(events)
	return `{"schemaVersion": 1, ` + header + `"traceEvents": [` + strings.Join(events, ",\n") + "]}"
}

func ofRank(rank, ranks int, groups ...string) string {
	return fmt.Sprintf(`"distributedInfo": {"rank": %d, "world_size": %d, "pg_config": [%s]}, `, rank, ranks, strings.Join(groups, ", "))
}

func folderOf(t testing.TB, files ...string) string {
	folder := t.TempDir()
	for i, content := range files {
		mpitest.Must(t, os.WriteFile(filepath.Join(folder, fmt.Sprintf("worker%d.pt.trace.json", i)), []byte(content), 0o600))
	}
	return folder
}

func read(t testing.TB, files ...string) *trace.Run {
	t.Helper()
	return mpitest.Read(t, folderOf(t, files...), trace.Options{})
}

func predict(t *testing.T, run *trace.Run, scenario advisor.Scenario) *advisor.Prediction {
	t.Helper()
	prediction, err := advisor.WhatIf(run, scenario)
	mpitest.Must(t, err)
	return prediction
}

func taking(share float64, names ...string) (scenario advisor.Scenario) {
	for _, name := range names {
		scenario.Improvements = append(scenario.Improvements, advisor.Improvement{Type: name, Share: share})
	}
	return scenario
}

func expectTime(t *testing.T, what string, got, want float64) {
	t.Helper()
	if math.Abs(got-want) > 1e-8 {
		t.Errorf("%s: got %v, want %v", what, got, want)
	}
}

// rule is some files, with the makespan for when the functions in each key take no time.
type rule struct {
	files    []string
	want     mpitest.Times
	warnings string
}

func checkRules(t *testing.T, rules map[string]rule) {
	for name, r := range rules {
		t.Run(name, func(t *testing.T) {
			run := read(t, r.files...)
			if mpitest.Codes(run) != r.warnings {
				t.Errorf("got warnings %v, want %q", run.Warnings, r.warnings)
			}
			expectTime(t, "the replay", run.Graph.Makespan(), run.Measured)
			for removed, want := range r.want {
				expectTime(t, "without "+removed, mpitest.Without(t, run, strings.Fields(removed)...), want)
			}
		})
	}
}

func alone(events ...string) []string { return []string{file("", events...)} }
