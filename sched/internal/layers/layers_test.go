package layers_test

import (
	"math"
	"slices"
	"testing"

	"pgregory.net/rapid"

	"github.com/pathtune/pathtune/internal/testenv"
	"github.com/pathtune/pathtune/sched"
	"github.com/pathtune/pathtune/sched/internal/coretest"
	"github.com/pathtune/pathtune/sched/internal/schedtest"
	"github.com/pathtune/pathtune/taskgraph"
)

func TestAnticipatedByHand(t *testing.T) {
	loaded := schedtest.Nodes(1, 1)
	loaded.Nodes[1].Load = []sched.Load{{From: 0, Share: 0}, {From: 10, Share: 0.75}}

	for name, c := range map[string]struct {
		workload *taskgraph.Workload
		platform sched.Platform
		makespan float64
		last     sched.Layer // without its jobs and times
	}{
		// a moves, since 10 there is less than 20 here.
		"two equal tasks": {
			workload: schedtest.Workload("a10 b10"), platform: schedtest.Nodes(1, 1),
			makespan: 10, last: sched.Layer{Migratable: 2, Migrated: 1},
		},
		"one task and a faster server": {
			workload: schedtest.Moldable("a8", 0), platform: schedtest.Nodes(1, 4),
			makespan: 2, last: sched.Layer{Migratable: 1, Migrated: 1},
		},
		"one task and an equal server": {
			workload: schedtest.Workload("a8"), platform: schedtest.Nodes(1, 1),
			makespan: 8, last: sched.Layer{Migratable: 1},
		},
		// 15, 13 and 1 move. Alpha is 8 / 27. With 1 / 34, the bound would be 35 / 33, though 15 + 9 + 8 is half of all.
		"the smallest task left": {
			workload: schedtest.Workload("a15 b13 c10 d9 e8 f8 g1"), platform: schedtest.Nodes(1, 1),
			makespan: 35, last: sched.Layer{Migratable: 7, Migrated: 3, Bound: 35.0 / 19},
		},
		// Three of 8 move, and 18 stay. Alpha is 1 / 17, so the formula gives 9 / 8, though 8 + 8 + 5 is half of all.
		"another server ends last": {
			workload: schedtest.Workload("a8 b8 c8 d8 e5 f4 g1"), platform: schedtest.Nodes(1, 1),
			makespan: 24, last: sched.Layer{Migratable: 7, Migrated: 3, Bound: 9.0 / 8 * 24 / 18},
		},
		// From 10 on, the second server needs 4 times as long: b would end at 26 there, and d ends at 14.
		"load": {
			workload: schedtest.Workload("a10 b4 c4 d1 e4 ab0 ac0 ad0 ae0"), platform: loaded,
			makespan: 22, last: sched.Layer{Migratable: 4, Migrated: 1, Bound: 0},
		},
		// Each takes 2 here and 4 there. A third move would be 12 against 8. Alpha is 2 / 6, and p1 / pn is 2.
		"unequal servers": {
			workload: schedtest.Moldable("a8 b8 c8 d8 e8 f8", 0), platform: schedtest.Nodes(4, 2),
			makespan: 8, last: sched.Layer{Migratable: 6, Migrated: 2, Bound: 4},
		},
		// Side by side, they take 6. In sequence on all four they would take 4 * 3.75.
		"side by side": {workload: schedtest.Moldable("a6 b6 c6 d6", 0.5), platform: schedtest.Nodes(4), makespan: 6},
	} {
		s := schedtest.Run(t, c.workload, c.platform, "anticipated")
		got := s.Layers[len(s.Layers)-1]
		migratesRight := got.Migratable == c.last.Migratable && got.Migrated == c.last.Migrated
		if !migratesRight || math.Abs(s.Makespan-c.makespan) > 1e-9 || math.Abs(got.Bound-c.last.Bound) > 1e-9 {
			t.Errorf("%s: got %v and %+v, want %v and %+v", name, s.Makespan, got, c.makespan, c.last)
		}
	}
}

// a runs from 10 to 12 behind b, and the layer ends there. So only an edge from b of up to 2 is hidden.
// Nothing hides the file that a and b read.
func TestOnlyAHiddenTransferMigrates(t *testing.T) {
	w := schedtest.Workload("a2 b10 c5 d5 e5 ac1 bd3 be2")
	w.Files = []taskgraph.File{{Name: "input", Size: 1}}
	w.Jobs[0].Inputs = []int{0}
	w.Jobs[1].Inputs = []int{0}
	platform := schedtest.Nodes(1, 1)
	platform.Processors[0].Bandwidth = 1
	platform.Processors[1].Bandwidth = 1

	s := schedtest.Run(t, w, platform, "anticipated")
	onlyEMigrates := s.Layers[0].Migratable == 0 && s.Layers[1].Migratable == 1 && s.Slots[4].Processors[0] == 1
	if !onlyEMigrates || s.Makespan != 22 || s.Layers[1].Bound != 0 {
		t.Errorf("got %+v", s)
	}
}

// optimum tries every server for each of some tasks that scale perfectly.
func optimum(jobs []taskgraph.Job, capacities, ends []float64) float64 {
	if len(jobs) == 0 {
		return slices.Max(ends)
	}
	best := math.Inf(1)
	for server, capacity := range capacities {
		next := slices.Clone(ends)
		next[server] += jobs[0].Time() / capacity
		best = min(best, optimum(jobs[1:], capacities, next))
	}
	return best
}

// drawServers draws two or three, the second of which is sometimes half taken.
func drawServers(t *rapid.T) (platform sched.Platform, capacities []float64) {
	var sizes []int
	for range coretest.DrawEvenly(t, 2, 3, "servers") {
		size := coretest.DrawEvenly(t, 1, 4, "size")
		sizes = append(sizes, size)
		capacities = append(capacities, float64(size))
	}
	platform = schedtest.Nodes(sizes...)
	if coretest.DrawEvenly(t, 0, 2, "load") == 2 {
		platform.Nodes[1].Load = []sched.Load{{Share: 0.5}}
		capacities[1] /= 2
	}
	return platform, capacities
}

func TestTheLayerBoundAgainstBruteForce(t *testing.T) {
	cases, bounded := 0, 0
	testenv.Check(t, 1500, func(t *rapid.T) {
		platform, capacities := drawServers(t)
		w := schedtest.Workload("")
		for range coretest.DrawEvenly(t, 2, 7, "tasks") {
			schedtest.AddJob(w, float64(coretest.DrawEvenly(t, 1, 30, "time"))).Scaling = &taskgraph.Scaling{}
		}

		s := schedtest.Run(t, w, platform, "anticipated")
		cases++
		if s.Layers[0].Bound == 0 {
			return
		}
		bounded++
		if s.Makespan > s.Layers[0].Bound*optimum(w.Jobs, capacities, make([]float64, len(capacities)))+1e-9 {
			t.Fatalf("%+v breaks its bound", s)
		}
	})
	if bounded < cases/5 {
		t.Errorf("only %d of %d layers had a bound", bounded, cases)
	}
}
