package report

import (
	"encoding/json"
	"testing"

	"github.com/pathtune/pathtune/internal/diagnose"
	"github.com/pathtune/pathtune/internal/source"
	"github.com/pathtune/pathtune/internal/testrun"
	"github.com/pathtune/pathtune/taskgraph"
)

func TestRemediesForThreads(t *testing.T) {
	w := newWording(testrun.Parse(t, testrun.TwoSteps), taskgraph.ByFunction)
	site := diagnose.CallSite{Call: "mtx_lock", Caller: taskgraph.Function{Name: "put"}, Line: source.Line{File: "src/a.c", Number: 7}}
	lock := &diagnose.LockContention{Site: site, Holder: taskgraph.Function{Name: "update"}, Count: 2, Waiting: 3}
	region := &diagnose.ShortRegion{Function: taskgraph.Function{Name: "body"}, Count: 10, Work: 2, ForkCost: 6}
	data, err := json.Marshal([]any{newLockJSON(lock), newShortRegionJSON(region)})
	if err != nil {
		t.Fatal(err)
	}

	for got, want := range map[string]string{
		w.lockRemedy(lock): "Threads wait 3 for a lock in mtx_lock from put (a.c:7), while update holds it: " +
			"do less under it, or give each thread its own data.",
		w.shortRegionRemedy(region): "body forks 10 times, at 6 each for 2 of work: run it on one thread.",
		string(data): `[{"call":"mtx_lock","caller":"put","source":"src/a.c:7","holder":"update","count":2,"waiting_time":3},` +
			`{"count":10,"mean_work":2,"mean_fork_cost":6,"merge":false}]`,
	} {
		if got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}
