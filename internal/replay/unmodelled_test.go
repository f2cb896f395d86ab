package replay_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/pathtune/pathtune/internal/graph"
	"github.com/pathtune/pathtune/internal/replay"
	"github.com/pathtune/pathtune/internal/testenv"
	"github.com/pathtune/pathtune/taskgraph"
	"github.com/pathtune/pathtune/trace"
)

func describe(u replay.Unmodelled) string {
	parts := []string{fmt.Sprintf("%.4g", u.Share)}
	for _, part := range u.Parts {
		parts = append(parts, strings.TrimSpace(fmt.Sprintf("%s %.4g %s", part.Code, part.Share, part.Function)))
	}
	return strings.Join(parts, ", ")
}

func expectUnmodelled(t *testing.T, want string, runs ...*trace.Run) {
	t.Helper()
	if got := describe(replay.UnmodelledOf(runs...)); got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}

// withFixedTime returns a run of 10 whose critical path has 4 in one role. Another 9 of it lie beside that path.
func withFixedTime(t *testing.T, role string) *trace.Run {
	return readText(t, "run.json", `{"pathtune": 2, "functions": [{"name": "w", "kind": "overhead", "role": "`+role+`"}],
		"tasks": [{"id": "a", "work": {"f": 6, "w": 4}}, {"id": "b", "work": {"w": 9}}]}`)
}

func TestOnlyUnexplainedRolesOnTheCriticalPathCount(t *testing.T) {
	for role, want := range map[string]string{
		"thread_wait":         "0.4, thread_wait 0.4 w",
		"gpu_call":            "0.4, gpu 0.4 w",
		"one_sided":           "0.4, one_sided 0.4 w",
		"unrecorded_mpi":      "0.4, mpi_wait 0.4 w",
		"mpi_file":            "0.4, file_io 0.4 w",
		"unmeasured":          "0.4, lost_records 0.4 w",
		"queueing":            "0.4, queueing 0.4 w",
		"queueing_or_staging": "0.4, queueing 0.4 w",
		"staging":             "0",
		"thread_runtime":      "0",
		"plain":               "0",
	} {
		t.Run(role, func(t *testing.T) { expectUnmodelled(t, want, withFixedTime(t, role)) })
	}
}

func TestARoleThatNobodyHasListedCountsAsUnexplained(t *testing.T) {
	const newRole graph.Role = 200
	w := &taskgraph.Workload{}
	site := w.Calls.SiteOf(taskgraph.Function{Name: "w", Kind: taskgraph.Overhead, Role: newRole})
	w.Jobs = []taskgraph.Job{{ID: "a", Work: []taskgraph.Work{{Site: site, Time: 1}}}}
	g, err := taskgraph.Compile(w, taskgraph.Placement{})
	if err != nil {
		t.Fatal(err)
	}
	expectUnmodelled(t, "1, other 1 w", &trace.Run{Graph: g})
}

func TestSeveralRunsCountByTheirLengths(t *testing.T) {
	long := readText(t, "long.json", `{"pathtune": 2, "tasks": [{"id": "f", "duration": 30}]}`)
	expectUnmodelled(t, "0.1, gpu 0.1 w", withFixedTime(t, "gpu_call"), long)
}

func TestARunWithoutTimeHasNone(t *testing.T) {
	expectUnmodelled(t, "0", readText(t, "none.json", `{"pathtune": 2, "tasks": [{"id": "f", "duration": 0}]}`))
}

// The tasks explain 7 + 1 of the recorded 10.
func TestAWorkflowsTimeOutsideItsTasksCounts(t *testing.T) {
	run := readText(t, "flow.json", `{"pathtune": 2, "engine": {}, "origin": {"measured": 10},
		"functions": [{"name": "w", "kind": "overhead", "role": "queueing"}], "tasks": [{"id": "a", "work": {"f": 7, "w": 1}}]}`)
	expectUnmodelled(t, "0.3, outside_tasks 0.2, queueing 0.1 w", run)
}

// Of the 8 s of code on the critical path's processor, 1 s had no core and 1 s was blocked. The other is not on the path.
func TestCodeOffTheCPUCounts(t *testing.T) {
	run := readText(t, "cpu.json", `{"pathtune": 2, "origin": {"measured": 10}, "tasks": [
		{"id": "a", "work": {"f": 6, "g": 2}, "fixed": 2, "processor": "p0"}, {"id": "b", "work": {"h": 5}, "processor": "p1"}]}`)
	run.CPUTimes = []trace.CPUTime{{Processor: "p0", Code: 8, Queued: 1, Blocked: 1}, {Processor: "p1", Code: 5, Queued: 5}}
	expectUnmodelled(t, "0.2, off_cpu 0.2 f", run)
	expectUnmodelled(t, "0.2, off_cpu 0.2 f", writtenAndRead(t, run))
}

// Samples put the 8 s that were blocked under a name of their own. Of the 2 s of code that are left, 1 s had no core.
func TestBlockedTimeCountsOnce(t *testing.T) {
	run := readText(t, "cpu.json", `{"pathtune": 2, "functions": [{"name": "w", "kind": "overhead", "role": "blocked"}],
		"tasks": [{"id": "a", "work": {"f": 2, "w": 8}, "processor": "p0"}]}`)
	run.CPUTimes = []trace.CPUTime{{Processor: "p0", Code: 10, Queued: 1, Blocked: 8}}
	expectUnmodelled(t, "0.9, off_cpu 0.9 w", run)
}

// The path is the send of 0.5 ms, the receive that it feeds, and a receive that nothing feeds: 10 ms in all.
func TestAnMPICallCountsIfItWaitsLongForNothingKnown(t *testing.T) {
	run := readText(t, "mpi.json", `{"pathtune": 2, "unit": "s", "pinned": true, "origin": {"events": 12},
		"functions": [{"name": "MPI_Send", "kind": "mpi"}, {"name": "MPI_Recv", "kind": "mpi"}],
		"tasks": [{"id": "send", "work": {"MPI_Send": 0.0005}, "processor": "p0"},
			{"id": "fed", "work": {"MPI_Recv": 0.0065}, "processor": "p1"},
			{"id": "unfed", "work": {"MPI_Recv": 0.003}, "processor": "p1"}],
		"edges": [{"from": "send", "to": "fed"}]}`)
	expectUnmodelled(t, "0.3, mpi_wait 0.3 MPI_Recv", run)

	run.Warnings = []trace.Warning{{Code: trace.Unreliable}}
	expectUnmodelled(t, "0.35, mpi_wait 0.35 MPI_Recv", run)
}

// The rank joins a thread that took 6 of its 10 ms to wake. That is explained only where the graph has the fork.
func TestAThreadThatNobodyWakesCounts(t *testing.T) {
	const run = `{"pathtune": 2, "unit": "s", "origin": {"events": 8}, "processors": ["rank", "thread"],
		"locations": [{"kind": "rank"}, {"kind": "thread", "parent": "rank"}],
		"functions": [{"name": "waking", "kind": "overhead", "role": "thread_runtime"}],
		"tasks": [{"id": "fork", "duration": 0, "processor": "rank"}, {"id": "join", "duration": 0, "processor": "rank"},
			{"id": "body", "work": {"waking": 0.006, "f": 0.004}, "processor": "thread"}],
		"edges": [{"from": "body", "to": "join"}`
	expectUnmodelled(t, "0.6, thread_wait 0.6 waking", readText(t, "alone.json", run+`]}`))
	expectUnmodelled(t, "0", readText(t, "forked.json", run+`, {"from": "fork", "to": "body"}]}`))
}

// Their predictions come within a point of real re-runs, so they must not be called into doubt.
func TestTheProgramsThatArePredictedWellAreExplained(t *testing.T) {
	for _, program := range []string{"bulk", "climate", "farm", "halo", "hybrid", "pipeline", "polling"} {
		if u := replay.UnmodelledOf(read(t, testenv.Shared(t, "reruns/"+program))); u.Share > 0.02 {
			t.Errorf("%s: %s", program, describe(u))
		}
	}
}

// In the record the lock went to b first, though a had asked for it 2 earlier. A replay ends at 7, and the record at 9.
func TestWhatAReplayFailsToReproduceCounts(t *testing.T) {
	run := readText(t, "run.json", `{"pathtune": 2, "resources": {"m": 1}, "queues": [{"resource": "m", "kind": "lock"}],
		"tasks": [{"id": "a", "duration": 6, "processor": "p", "holds": {"m": 1}},
		          {"id": "first", "duration": 2, "processor": "q"}, {"id": "b", "duration": 1, "processor": "q", "holds": {"m": 1}}],
		"edges": [{"from": "b", "to": "a", "kind": "queue"}]}`)
	expectUnmodelled(t, "0.2222, queue_replay 0.2222", run)
}

// In order of arrival, a takes the lock and keeps it while it waits for b, which needs it too.
func TestARunThatFallsBackOnItsOrderCounts(t *testing.T) {
	run := readText(t, "run.json", `{"pathtune": 2, "resources": {"m": 1}, "queues": [{"resource": "m", "kind": "lock"}],
		"tasks": [{"id": "a", "duration": 4, "processor": "p", "takes": ["m"]},
		{"id": "rest", "duration": 1, "processor": "p", "gives": ["m"]},
		          {"id": "first", "duration": 2, "processor": "q"}, {"id": "b", "duration": 1, "processor": "q", "holds": {"m": 1}}],
		"edges": [{"from": "b", "to": "a", "kind": "queue"}, {"from": "b", "to": "rest"}]}`)
	expectUnmodelled(t, "1, queue_replay 1 a", run)
}
