package unrecognised_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/pathtune/pathtune/internal/replay"
	"github.com/pathtune/pathtune/internal/rundata"
	"github.com/pathtune/pathtune/internal/testrun"
	"github.com/pathtune/pathtune/taskgraph"
	"github.com/pathtune/pathtune/trace"
	"github.com/pathtune/pathtune/trace/internal/mpi/mpitest"
)

// startedAndJoined is a rank whose first thread does something between starting the others and joining them, at a time.
func startedAndJoined(first string, end int, others ...string) string {
	var creates, joins, threads string
	for i, body := range others {
		creates += fmt.Sprintf(". 0 create,s%d;", i+1)
		joins += fmt.Sprintf("; . 0 joined,s%d", i+1)
		threads += fmt.Sprintf("| . 0 begin,s%d; %s; . 0 end,s%d", i+1, body, i+1)
	}
	return fmt.Sprintf("%s %s; +pthread_join; @%d %s; -pthread_join %s", creates, first, end, joins, threads)
}

func within(function, body string) string { return "+" + function + ";" + body + "; -" + function }

func TestSigns(t *testing.T) {
	const idle = ". 0"
	const together = "they end together although their mixes of functions differ"
	const stolen = "rayon_core::join"
	worker := func(body string) string { return within("worker", body) }
	turns := func(count int) string {
		return worker("a 10;" + strings.Repeat("posix_lock 0;", count) + "pthread_cond_wait 0")
	}
	for name, test := range map[string]struct{ script, want string }{
		"a counter": {
			startedAndJoined(idle, 20, worker("heavy 12; light 8"), worker("light 19")), "[0 1 2] " + together,
		},
		"a counter that the first thread takes from too": {
			startedAndJoined(worker("heavy 12; light 8"), 20, worker("light 19")), "[0 1] " + together,
		},
		"a fixed split with uneven ends":   {startedAndJoined(idle, 20, worker("heavy 12; light 8"), worker("light 8")), ""},
		"a fixed split with a little more": {startedAndJoined(idle, 20, worker("heavy 2; light 18"), worker("light 18")), ""},
		"an even split of one mix":         {startedAndJoined(idle, 20, worker("heavy 12; light 8"), worker("heavy 12; light 8")), ""},
		"threads of different functions":   {startedAndJoined(idle, 20, within("reader", "a 20"), within("writer", "b 20")), ""},
		"a helper beside the first thread": {startedAndJoined("a 20", 20, worker("b 20")), ""},
		"a runtime that steals work": {
			startedAndJoined(idle, 20, within(stolen, "a 20"), within(stolen, "b 5"), within("logger", "c 20")),
			"[0 1 2] they run rayon, which steals work",
		},
		"tasks without detail": {
			". 0 fork team; GOMP_task 0; a 5; barrier 0; . 0 disband join | . 0 team; b 2; barrier 3; . 0 disband",
			"[0 1] they run OpenMP tasks that are not recorded in detail",
		},
		"a queue at a condition": {
			startedAndJoined(idle, 10, turns(5), turns(9)), "[0 1 2] they take turns at a condition variable, as at a queue",
		},
		"a barrier at a condition": {startedAndJoined(idle, 10, turns(9), turns(8)), ""},
	} {
		got := ""
		for _, group := range rundata.Of(mpitest.Read(t, mpitest.Script(t, test.script), trace.Options{})).Unrecognised {
			got += fmt.Sprint(group.Processors, " ", group.Reason)
		}
		if got != test.want {
			t.Errorf("%s: got %q, want %q", name, got, test.want)
		}
	}
}

// The first thread makes no call between its part of the jobs and its own code, so the graph has it wait for nobody.
func TestSerialCodeIsNotShared(t *testing.T) {
	script := ". 0 create,s1;" + within("worker", "heavy 12; light 8") + "; serial 10 | . 0 begin,s1;" + within("worker", "light 20")
	run := mpitest.Read(t, mpitest.Script(t, script), trace.Options{})
	types := run.Graph.Types(taskgraph.ByFunction)
	ends := replay.EndsOf(run, types)
	if ends == nil {
		t.Fatal("the run has no range")
	}

	want := map[string][2]float64{"heavy": {10 + 34.0/2, 10 + 20}, "light": {10 + 26.0/2, 10 + 16}, "serial": {5 + 20, 5 + 20}}
	for k := range types.Len() {
		wanted, isAsked := want[types.Name(k)]
		if !isAsked {
			continue
		}
		x := make(replay.Shares, types.Len())
		x[k] = 0.5
		shortest, longest := ends.Range(x, (wanted[0]+wanted[1])/2)
		if !testrun.Near(shortest, wanted[0]) || !testrun.Near(longest, wanted[1]) {
			t.Errorf("half of %s: got %v to %v, want %v", types.Name(k), shortest, longest, wanted)
		}
	}
	if share := replay.UnmodelledOf(run).Share; !testrun.Near(share, 20.0/30) {
		t.Errorf("%v of the run is unmodelled, want the 20 s of jobs", share)
	}
}
