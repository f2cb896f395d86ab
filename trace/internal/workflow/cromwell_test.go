package workflow_test

import (
	"math"
	"regexp"
	"testing"

	"github.com/pathtune/pathtune/internal/rundata"
	"github.com/pathtune/pathtune/internal/testenv"
	"github.com/pathtune/pathtune/taskgraph"
	"github.com/pathtune/pathtune/trace"
)

// withDates turns each @07 into a date with that second.
func withDates(text string) string {
	return regexp.MustCompile(`@(\d\d)`).ReplaceAllString(text, `"2025-01-01T00:00:${1}.000Z"`)
}

var scatteredRun = withDates(`{"workflowName": "w", "start": @00, "end": @40, "calls": {
	"w.split": [{"shardIndex": -1, "attempt": 1, "executionStatus": "Done", "start": @00, "end": @02,
		"callCaching": {"hit": true}, "runtimeAttributes": {"cpu": "8"}, "outputs": {"parts": ["/a", "/b"]}}],
	"w.align": [
		{"shardIndex": 1, "attempt": 2, "executionStatus": "Done", "start": @06, "end": @30,
		 "inputs": {"part": "/b"}, "outputs": {"bam": {"left": "/b.bam"}}, "runtimeAttributes": {"cpu": "2", "memory": "3.5 GB"},
		 "executionEvents": [{"description": "UserAction", "startTime": @10, "endTime": @28}]},
		{"shardIndex": 1, "attempt": 1, "executionStatus": "RetryableFailure", "start": @02, "end": @06,
		 "inputs": {"part": "/b"}, "runtimeAttributes": {"cpu": 2, "memory_mb": 100}},
		{"shardIndex": 0, "attempt": 1, "executionStatus": "Done", "start": @02, "end": @12,
		 "inputs": {"part": "/a"}, "outputs": {"bam": {"left": "/a.bam"}},
		 "executionEvents": [{"description": "UserAction", "startTime": @04, "endTime": @11}]}],
	"w.merge": [{"shardIndex": -1, "attempt": 1, "executionStatus": "Done", "backend": "Local", "start": @30, "end": @40,
		"inputs": {"bams": ["/a.bam", "/b.bam"]}, "executionEvents": [
			{"description": "RunningJob", "startTime": @31, "endTime": @39},
			{"description": "UpdatingJobStore", "startTime": @39, "endTime": @40}]}]}}`)

func TestCromwellsShardsAttemptsAndCache(t *testing.T) {
	run := read(t, "run.json", scatteredRun)
	expectSummary(t, run, summary{Order: trace.Recorded, Cores: 3, Makespan: 40, Warnings: "retried_tasks cached_tasks"})
	expectPrecedence(t, run, "split>align[0]", "split>align[1]", "align[1]>align[1] #2", "align[0]>merge", "align[1] #2>merge")
	expectTimes(t, run, map[string]float64{
		"align": 7 + 18, "merge": 8, "(staging)": 3 + 6 + 2, "(failed attempts)": 4, "(cache and bookkeeping)": 2,
	})
	expectRequests(t, run, rundata.Memory, 0, 100, 3584, 0, 0)
}

// The call "last" has an input that an expression computed, so only its late start shows that it waited.
var nestedRun = withDates(`{"calls": {
	"w.count": [{"backend": "SLURM", "start": @00, "end": @10, "outputs": {"n": 17, "ok": true}}],
	"w.flag": [{"start": @00, "end": @01, "outputs": {"ok": true}}],
	"w.ScatterAt3_1": [{"shardIndex": 0, "start": @10, "end": @30, "subWorkflowMetadata": {"calls": {
		"ScatterAt3_1.x": [{"start": @10, "end": @20, "inputs": {"n": 17, "ok": true}, "outputs": {"f": "/x"}}],
		"ScatterAt3_1.y": [{"start": @20, "end": @30, "inputs": {"f": "/x"}}]}}}],
	"w.last": [{"start": @30, "end": @35, "inputs": {"n": 18}}],
	"w.unfinished": [{"executionStatus": "Running", "start": @30}]}}`)

func TestCromwellsSubWorkflowsAndValues(t *testing.T) {
	run := read(t, "run.json", nestedRun)
	expectSummary(t, run, summary{Order: trace.Recorded, Cores: 2, Makespan: 35, Warnings: "inferred_edges waits_in_code aborted_tasks"})
	expectTimes(t, run, map[string]float64{"count": 10, "flag": 1, "x": 10, "y": 10, "last": 5})
	const x = "ScatterAt3_1[0].x"
	const y = "ScatterAt3_1[0].y"
	expectPrecedence(t, run, "count>"+x, "count>"+y, x+">"+y, "count>last", "flag>last", x+">last", y+">last")
}

// The edges are those of the WDL text in the file, and the times those of its events UserAction.
func TestCromwellsPublishedForkAndJoin(t *testing.T) {
	path := testenv.Shared(t, "traces/workflows/cromwell/forkjoin_metadata_papi_v2beta.json")
	run, err := trace.Read(t.Context(), path, trace.Options{})
	if err != nil {
		t.Fatal(err)
	}
	expectPrecedence(t, run, "mkFile>grep", "mkFile>wc", "grep>join", "wc>join")

	types := run.Graph.Types(taskgraph.ByFunction)
	got := map[string]float64{"the run": run.Measured}
	for k := range types.Len() {
		got[types.Name(k)] = types.Total(k)
	}
	for name, want := range map[string]float64{"the run": 614.913, "mkFile": 1.852, "grep": 3.03, "wc": 2.716, "join": 1.589} {
		if math.Abs(got[name]-want) > 1e-6 {
			t.Errorf("%s takes %v s, want %v", name, got[name], want)
		}
	}
}

func TestRefusalsOfCromwell(t *testing.T) {
	const done = `"executionStatus": "Done", "start": @00, "end": @01`
	withCall := func(keys string) string { return withDates(`{"calls": {"w.a": [{` + keys + `}]}}`) }
	expectRefusals(t, map[string]string{
		`{"workflowName": "w", "calls": {}}`:                        "has no calls",
		withCall(done + `, "subWorkflowId": "e035"`):                "expandSubWorkflows=true",
		withCall(done + `, "callCaching": {"hit": true}`):           "every task is cached",
		withCall(done + `, "runtimeAttributes": {"memory": "all"}`): `call a: "all" is not an amount of memory`,
		withCall(`"start": "noon"`):                                 "noon",
	})
}
