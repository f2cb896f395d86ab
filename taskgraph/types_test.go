package taskgraph_test

import (
	"maps"
	"testing"

	"github.com/pathtune/pathtune/taskgraph"
)

func TestEachWayToDivideWork(t *testing.T) {
	w := &taskgraph.Workload{}
	solve := w.Calls.SiteOf(taskgraph.Function{Name: "solve"})
	send := w.Calls.SiteOf(taskgraph.Function{Name: "MPI_Send", Kind: taskgraph.MPI})

	// One call of solve runs on both sides of a send, and then a second call begins.
	w.Jobs = []taskgraph.Job{
		{ID: "first", Work: []taskgraph.Work{{Site: solve, Time: 1}}},
		{ID: "second", Work: []taskgraph.Work{{Site: send, Time: 2}, {Site: solve, Time: 4, Resumed: true}, {Site: solve, Time: 8}}},
	}
	g := compile(t, w, on([]int{0, 1}))

	for by, want := range map[taskgraph.By]map[string]float64{
		taskgraph.ByFunction: {"solve": 13, "MPI_Send": 2},
		taskgraph.BySegment:  {"solve#1": 9, "solve#2": 4, "MPI_Send": 2},
		taskgraph.ByTask:     {"first": 1, "second": 12, "MPI_Send": 2},
	} {
		types := g.Types(by)
		totals, onPath := map[string]float64{}, map[string]float64{}
		for k := range types.Len() {
			totals[types.Name(k)] = types.Total(k)
		}
		for _, part := range types.CriticalPath().Times {
			onPath[types.Name(part.Type)] = part.Time
		}

		if !maps.Equal(totals, want) || !maps.Equal(onPath, want) {
			t.Errorf("division %d: got totals %v and a critical path of %v, want %v for both", by, totals, onPath, want)
		}
	}
}
