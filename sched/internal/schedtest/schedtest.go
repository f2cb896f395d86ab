// Package schedtest is what the tests of the schedulers share when they go through package sched.
//
// It writes small workloads as text, generates random ones, and has every schedule validated and replayed.
// Since it imports sched, only an external test package (package x_test) can use it.
package schedtest

import (
	"context"
	"fmt"
	"math"
	"strconv"
	"strings"

	"github.com/pathtune/pathtune/sched"
	"github.com/pathtune/pathtune/taskgraph"
)

// T is a *testing.T or a *rapid.T.
type T interface {
	Context() context.Context
	Helper()
	Fatalf(format string, args ...any)
}

// Workload reads tasks such as "a3" and edges such as "ab2", each with its time. The tasks must come in the alphabet's order.
func Workload(text string) *taskgraph.Workload {
	w := &taskgraph.Workload{}
	w.Calls.SiteOf(taskgraph.Function{Name: "f"})
	for item := range strings.FieldsSeq(text) {
		letters := strings.TrimRight(item, "0123456789")
		time, err := strconv.ParseFloat(item[len(letters):], 64)
		if err != nil {
			panic(err)
		}

		if len(letters) == 1 {
			w.Jobs = append(w.Jobs, taskgraph.Job{ID: letters, Work: []taskgraph.Work{{Time: time}}})
		} else {
			edge := taskgraph.Dependency{From: int(letters[0] - 'a'), To: int(letters[1] - 'a'), Delay: time}
			w.Dependencies = append(w.Dependencies, edge)
		}
	}
	return w
}

// Moldable is Workload with Amdahl's law for every task.
func Moldable(text string, alpha float64) *taskgraph.Workload {
	w := Workload(text)
	for i := range w.Jobs {
		w.Jobs[i].Scaling = &taskgraph.Scaling{Alpha: alpha}
	}
	return w
}

// Nodes returns a platform of nodes with so many processors each, all of speed 1.
func Nodes(sizes ...int) sched.Platform {
	var nodes []sched.Node
	total := 0
	for _, size := range sizes {
		nodes = append(nodes, sched.Node{Processors: size})
		total += size
	}
	platform := sched.Uniform(total)
	platform.Nodes = nodes
	return platform
}

// Run schedules a workload. It fails unless the schedule is valid, and its graph takes as long.
func Run(t T, w *taskgraph.Workload, platform sched.Platform, algorithm string) *sched.Schedule {
	t.Helper()
	return RunUntil(t.Context(), t, w, platform, algorithm)
}

// RunUntil is Run with another context.
func RunUntil(ctx context.Context, t T, w *taskgraph.Workload, platform sched.Platform, algorithm string) *sched.Schedule {
	t.Helper()
	s, err := sched.Run(ctx, w, platform, sched.Options{Algorithm: algorithm})
	if err == nil {
		err = sched.Validate(w, platform, s)
	}
	if err != nil {
		t.Fatalf("%s: %v", algorithm, err)
	}
	if got := Replay(t, w, platform, s); math.Abs(got-s.Makespan) > 1e-9*got {
		t.Fatalf("%s: the schedule takes %v, and its graph %v", algorithm, s.Makespan, got)
	}
	return s
}

// Replay returns the makespan of the graph that a schedule compiles to.
func Replay(t T, w *taskgraph.Workload, platform sched.Platform, s *sched.Schedule) float64 {
	t.Helper()
	timed, placement, err := s.Placed(w, platform)
	if err != nil {
		t.Fatalf("placing: %v", err)
	}
	g, err := taskgraph.Compile(timed, placement)
	if err != nil {
		t.Fatalf("compiling: %v", err)
	}
	return g.Types(taskgraph.ByFunction).NewSweeper().Sweep(nil)
}

// Describe gives each task's first processor and its start, as in "a0@0 b1@2".
func Describe(w *taskgraph.Workload, s *sched.Schedule) string {
	var places []string
	for job, slot := range s.Slots {
		places = append(places, fmt.Sprintf("%s%d@%v", w.Jobs[job].ID, slot.Processors[0], slot.Start))
	}
	return strings.Join(places, " ")
}
