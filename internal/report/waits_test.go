package report

import (
	"encoding/json"
	"testing"

	"github.com/pathtune/pathtune/internal/diagnose"
	"github.com/pathtune/pathtune/internal/testrun"
	"github.com/pathtune/pathtune/taskgraph"
)

// Two paths lead to line 12 of halo, where p1 waits 3 and 1. In line 20 it waits 2.
const waitsByLine = `{"pathtune": 2, "processors": ["p0", "p1"], "pinned": true,
	"functions": [{"name": "MPI_Recv", "kind": "mpi"}],
	"calls": [{"function": "solve"}, {"function": "other"},
		{"function": "halo", "at": {"line": {"file": "src/halo.c", "line": 12}}},
		{"function": "MPI_Recv", "caller": 2, "messages": {"receives": [{"count": 2, "bytes": 4096, "time": 4}]}},
		{"function": "halo", "caller": 1, "at": {"line": {"file": "src/halo.c", "line": 12}}},
		{"function": "MPI_Recv", "caller": 4},
		{"function": "halo", "at": {"line": {"file": "src/halo.c", "line": 20}}},
		{"function": "MPI_Recv", "caller": 6}],
	"tasks": [
		{"id": "a", "processor": "p0", "work": {"solve": 3}, "split": [{"call": 0, "time": 3}]},
		{"id": "b", "processor": "p0", "work": {"solve": 1}, "split": [{"call": 0, "time": 1}]},
		{"id": "c", "processor": "p0", "work": {"solve": 2}, "split": [{"call": 0, "time": 2}]},
		{"id": "w", "processor": "p1", "duration": 0},
		{"id": "x", "processor": "p1", "work": {"MPI_Recv": 0}, "split": [{"call": 3, "time": 0}]},
		{"id": "y", "processor": "p1", "work": {"MPI_Recv": 0}, "split": [{"call": 5, "time": 0}]},
		{"id": "z", "processor": "p1", "work": {"MPI_Recv": 0}, "split": [{"call": 7, "time": 0}]}],
	"edges": [{"from": "a", "to": "x", "kind": "message"}, {"from": "b", "to": "y", "kind": "message"},
		{"from": "c", "to": "z", "kind": "message"}]}`

func TestWaitsAreSummedByLine(t *testing.T) {
	run := testrun.Parse(t, waitsByLine)
	w := newWording(run, taskgraph.ByFunction)
	waits := diagnose.FindWaitStates(run.Graph)
	if len(waits) != 2 {
		t.Fatalf("got %+v", waits)
	}

	want := "The longest waiting (33.3% of all processor time) is a late sender, in MPI_Recv from halo (halo.c:12) with 2 KiB; " +
		"caused by solve (100%, on p0)."
	if got := w.waitRemark(waits); got != want {
		t.Errorf("got %q, want %q", got, want)
	}
	data, err := json.Marshal(w.waitJSON(waits[1]))
	want = `{"kind":"late_sender","call":"MPI_Recv","caller":"halo","source":"src/halo.c:20","time":2,"share":0.16666666666666666,` +
		`"count":1,"bytes":null,"processors":[{"name":"p1","time":2}],"processor_count":1,` +
		`"causes":[{"type":"solve","short_name":"solve","processor":"p0","time":2}]}`
	if err != nil || string(data) != want {
		t.Errorf("got %s and %v, want %s", data, err, want)
	}
}
