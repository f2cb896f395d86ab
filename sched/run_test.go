package sched_test

import (
	"context"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/pathtune/pathtune/internal/testenv"
	"github.com/pathtune/pathtune/sched"
	"github.com/pathtune/pathtune/sched/internal/coretest"
	"github.com/pathtune/pathtune/sched/internal/schedtest"
	"github.com/pathtune/pathtune/taskgraph"
)

// drawProblem has some tasks of no length and some heavy edges, mostly on equal processors.
// It makes the flat form itself, so that brute force does not rest on how Run makes that.
func drawProblem(t *rapid.T) (w *taskgraph.Workload, platform sched.Platform, optimum float64) {
	flat := coretest.Draw(t, 7, coretest.DrawEvenly(t, 2, 3, "processors"))
	flat.Latency = float64(coretest.DrawEvenly(t, 0, 1, "latency"))
	isUnequal := coretest.DrawEvenly(t, 0, 2, "kind of platform") == 2

	platform = sched.Uniform(flat.Processors())
	platform.Latency = flat.Latency
	for i := range platform.Processors {
		if isUnequal {
			flat.Speed[i] = float64(coretest.DrawEvenly(t, 1, 3, "speed"))
			flat.Bandwidth[i] = float64(coretest.DrawEvenly(t, 1, 3, "bandwidth")) / 2
		}
		platform.Processors[i].Speed = flat.Speed[i]
		platform.Processors[i].Bandwidth = flat.Bandwidth[i]
	}

	w = schedtest.Workload("")
	for task, time := range flat.Work {
		if job := schedtest.AddJob(w, time); job.Time() == 0 {
			job.Work = nil
		}
		// Each edge gets a lighter twin, which must change nothing.
		for _, edge := range flat.Preds[task] {
			w.Dependencies = append(w.Dependencies,
				taskgraph.Dependency{From: edge.Task, To: task, Delay: edge.Volume / 2},
				taskgraph.Dependency{From: edge.Task, To: task, Delay: edge.Volume})
		}
	}
	return w, platform, coretest.Optimum(flat)
}

func TestEveryAlgorithmAgainstBruteForce(t *testing.T) {
	testenv.Check(t, 100, func(t *rapid.T) {
		w, platform, optimum := drawProblem(t)
		for _, algorithm := range sched.Algorithms(sched.Sequential, sched.Layered) {
			s := schedtest.Run(t, w, platform, algorithm)
			enclosesOptimum := s.LowerBound <= optimum+1e-9 && s.Makespan >= optimum-1e-9
			claimsTooMuch := s.Optimal && s.Makespan > optimum+1e-9
			if !enclosesOptimum || claimsTooMuch || algorithm == "exact" && !s.Optimal {
				t.Fatalf("%s: got %+v, and the optimum is %v", algorithm, s, optimum)
			}
		}
	})
}

func TestLargeAndStoppedSchedulesAreValid(t *testing.T) {
	ended, cancel := context.WithCancel(t.Context())
	cancel()
	testenv.Check(t, 12, func(t *rapid.T) {
		w := schedtest.Layered(rapid.Uint64().Draw(t, "graph"), 300)
		platform := sched.Uniform(coretest.DrawEvenly(t, 2, 13, "processors"))
		for _, algorithm := range sched.Algorithms(sched.Sequential, sched.Moldable, sched.Layered) {
			stopped := schedtest.RunUntil(ended, t, w, platform, algorithm)
			takesLong := algorithm == "best" || algorithm == "exact"
			if !takesLong && stopped.LowerBound > schedtest.Run(t, w, platform, algorithm).Makespan {
				t.Errorf("%s: the lower bound %v is too high", algorithm, stopped.LowerBound)
			}
		}
	})
}

// drawLoadedNodes draws three nodes, of which the last is small and fast. Each load lasts from 1 to 31.
func drawLoadedNodes(t *rapid.T) sched.Platform {
	platform := schedtest.Nodes(coretest.DrawEvenly(t, 1, 6, "size"), coretest.DrawEvenly(t, 1, 6, "size"), 1)
	platform.Processors[len(platform.Processors)-1].Speed = 3
	for i := range platform.Nodes {
		for from := coretest.DrawShare(t, "first change"); from < 60; from += 1 + 30*coretest.DrawShare(t, "next change") {
			load := sched.Load{From: from, Share: 0.01 + 0.9*coretest.DrawShare(t, "load")}
			platform.Nodes[i].Load = append(platform.Nodes[i].Load, load)
		}
	}
	return platform
}

func TestAnticipatedIsValidUnderAnyLoad(t *testing.T) {
	testenv.Check(t, 200, func(t *rapid.T) {
		w, platform := schedtest.DrawMoldable(t, coretest.DrawEvenly(t, 1, 25, "tasks"), 5), drawLoadedNodes(t)
		if schedtest.Run(t, w, platform, "best").Makespan > schedtest.Run(t, w, platform, "anticipated").Makespan {
			t.Error("best is worse than anticipated")
		}
		_, err := sched.Run(t.Context(), w, platform, sched.Options{Algorithm: "heft"})
		if err == nil || !strings.Contains(err.Error(), "load") {
			t.Errorf("heft gives %v", err)
		}
	})
}

// A bound must hold where nodes make edges free, cut a task's cores, or tasks have a time for each processor.
func TestBoundsBeyondEqualProcessors(t *testing.T) {
	expect := func(name string, s *sched.Schedule, reachable float64) {
		if s.LowerBound > reachable {
			t.Errorf("%s: the bound is %v, and %v can be reached", name, s.LowerBound, reachable)
		}
	}

	wide := schedtest.Workload("a4 b4 c4")
	for i := range wide.Jobs {
		wide.Jobs[i].Cores = 3
	}
	expect("cut", schedtest.Run(t, wide, sched.Uniform(3), "anticipated"), 4)

	for _, algorithm := range []string{"best", "exact", "cpa"} {
		expect(algorithm, schedtest.Run(t, schedtest.Workload("a1 b4 c4 ab9 ac9"), schedtest.Nodes(2), algorithm), 5)
	}

	mixed := schedtest.Workload("a9 b1")
	mixed.Jobs[0].Durations = []float64{1, 17}
	mixed.Jobs[1].Scaling = &taskgraph.Scaling{}
	expect("tables", schedtest.Run(t, mixed, sched.Uniform(2), "best"), 1)
}

func TestNoTwoAlgorithmsShareAName(t *testing.T) {
	names := slices.Sorted(slices.Values(sched.Algorithms()))
	if distinct := slices.Compact(slices.Clone(names)); len(distinct) < len(names) {
		t.Errorf("got %v", names)
	}
}
