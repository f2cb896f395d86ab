package taskgraph_test

import (
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/pathtune/pathtune/internal/graph"
	"github.com/pathtune/pathtune/taskgraph"
)

// jobs makes a workload in which each letter is a job and a function, with the given durations.
func jobs(durations ...float64) *taskgraph.Workload {
	w := &taskgraph.Workload{}
	for i, duration := range durations {
		name := string(rune('a' + i))
		w.Calls.Functions = append(w.Calls.Functions, taskgraph.Function{Name: name})
		w.Calls.Sites = append(w.Calls.Sites, taskgraph.Site{Function: i, Caller: taskgraph.None})
		w.Jobs = append(w.Jobs, taskgraph.Job{ID: name, Work: []taskgraph.Work{{Site: i, Time: duration}}})
	}
	return w
}

// on places each list of jobs on a processor of its own.
func on(lists ...[]int) (p taskgraph.Placement) {
	for i, list := range lists {
		p.Processors = append(p.Processors, taskgraph.Processor{Name: fmt.Sprint("p", i), Jobs: list})
	}
	return p
}

func compile(t *testing.T, workload *taskgraph.Workload, placement taskgraph.Placement) *taskgraph.Graph {
	t.Helper()
	g, err := taskgraph.Compile(workload, placement)
	if err != nil {
		t.Fatal(err)
	}
	return g
}

func TestDelaysCountOnlyBetweenProcessors(t *testing.T) {
	w := jobs(1, 2, 4)
	w.Dependencies = []taskgraph.Dependency{{From: 0, To: 1, Delay: 10}}

	for want, placement := range map[float64]taskgraph.Placement{
		13: {},
		7:  on([]int{0, 2, 1}),
		4:  on([]int{0, 1}),
		17: on([]int{0}, []int{1, 2}),
	} {
		if got := compile(t, w, placement).Types(taskgraph.ByFunction).NewSweeper().Sweep(nil); got != want {
			t.Errorf("%v: got makespan %v, want %v", placement, got, want)
		}
	}
}

func TestCycleNamesItsTasks(t *testing.T) {
	var cycle *taskgraph.CycleError
	w := jobs(1, 1, 1, 1, 1)

	w.Dependencies = []taskgraph.Dependency{{From: 3, To: 0}, {From: 1, To: 2}, {From: 2, To: 3}, {From: 4, To: 1}}
	_, err := taskgraph.Compile(w, on([]int{3, 1}))
	if !errors.As(err, &cycle) || !cycle.ThroughOrder || !strings.Contains(err.Error(), "d -> b -> c -> d") {
		t.Errorf("a cycle through a processor's order: got %v", err)
	}

	w.Dependencies = []taskgraph.Dependency{{From: 2, To: 2}}
	_, err = taskgraph.Compile(w, on([]int{1, 2}))
	if !errors.As(err, &cycle) || cycle.ThroughOrder || !slices.Equal(cycle.Tasks, []string{"c"}) {
		t.Errorf("a task that waits for itself: got %v", err)
	}
}

func TestCompileRefusesBadWorkloads(t *testing.T) {
	strayEdge := jobs(1)
	strayEdge.Dependencies = []taskgraph.Dependency{{From: 0, To: 5}}

	for want, w := range map[string]*taskgraph.Workload{
		"0 or more":      jobs(-1),
		"NaN":            jobs(math.NaN()),
		"too large":      jobs(1e308, 1e308),
		"does not exist": strayEdge,
	} {
		if _, err := taskgraph.Compile(w, taskgraph.Placement{}); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want an error with %q", err, want)
		}
	}
}

func TestCompileRefusesBadPlacements(t *testing.T) {
	ownParent := on([]int{0})
	ownParent.Processors[0].Location = taskgraph.Location{Kind: graph.Thread, Parent: 0}

	for want, placement := range map[string]taskgraph.Placement{
		"placed twice":                    on([]int{0}, []int{0}),
		"runs a task that does not exist": on([]int{1}),
		"wait 0 refers":                   {Waits: []taskgraph.Wait{{From: 0, To: 1}}},
		"another processor as its parent": ownParent,
	} {
		if _, err := taskgraph.Compile(jobs(1), placement); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want an error with %q", err, want)
		}
	}
}
