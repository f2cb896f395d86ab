package sched_test

import (
	"fmt"
	"math"
	"math/rand/v2"
	"os"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/pathtune/pathtune/internal/testenv"
	"github.com/pathtune/pathtune/sched"
	"github.com/pathtune/pathtune/taskgraph"
)

func molded(w *taskgraph.Workload, scaling taskgraph.Scaling) *taskgraph.Workload {
	for i := range w.Jobs {
		w.Jobs[i].Scaling = &scaling
	}
	return w
}

func counts(s *sched.Schedule) (list []int) {
	for _, slot := range s.Slots {
		list = append(list, len(slot.Processors))
	}
	return list
}

func TestAllocationsByHand(t *testing.T) {
	for _, c := range []struct {
		algorithm, graph string
		alpha            float64
		processors       int
		want             []int
		makespan         float64
	}{
		// The area is 4 throughout. a takes 12, 6 and 4, and then the path is no longer than that.
		{"cpa", "a12 b4", 0, 4, []int{3, 1}, 4},
		// Two tasks on 8 processors divide the area by 4.
		{"hcpa", "a12 b4", 0, 8, []int{3, 1}, 4},
		{"cpa", "a12 b4", 0, 8, []int{6, 2}, 2},
		// With 2 each, the path of 9 is above the area of 7.8. A third for a makes that 9, and c must wait for it.
		{"cpa", "a12 b12 c3", 0.5, 5, []int{3, 2, 1}, 11},
		{"mcpa", "a12 b12 c3", 0.5, 5, []int{2, 2, 1}, 9},
		// a and b are within 10% of the longest path of their level, and d is alone in its own.
		{"delta-critical", "a10 b9 c2 d6 ad0 bd0 cd0", 0, 7, []int{3, 3, 1, 7}, 10.0/3 + 6.0/7},
	} {
		s := schedule(t.Context(), t, molded(workload(c.graph), taskgraph.Scaling{Alpha: c.alpha}), sched.Uniform(c.processors), c.algorithm)
		if !slices.Equal(counts(s), c.want) || math.Abs(s.Makespan-c.makespan) > 1e-9 {
			t.Errorf("%s on %s: got %v in %v, want %v in %v", c.algorithm, c.graph, counts(s), s.Makespan, c.want, c.makespan)
		}
	}
}

func randomMoldable(random *rand.Rand, tasks int, hasDelays bool) *taskgraph.Workload {
	w := workload("")
	for job := range tasks {
		w.Jobs = append(w.Jobs, taskgraph.Job{ID: fmt.Sprint(job), Cores: random.IntN(3), Work: []taskgraph.Work{{Time: float64(random.IntN(20))}}})
		w.Jobs[job].Scaling = []*taskgraph.Scaling{
			nil, {Alpha: random.Float64() / 2, MaxCores: random.IntN(4)}, {Model: taskgraph.Model2, Alpha: random.Float64() / 4},
			{Model: taskgraph.Downey, Parallelism: 1 + 4*random.Float64(), Variance: 2 * random.Float64()},
			{Model: taskgraph.Measured, Times: []taskgraph.CoreTime{{Cores: 1, Time: 9}, {Cores: 2, Time: 1 + 12*random.Float64()}, {Cores: 3, Time: 4}}},
		}[random.IntN(5)]
		for from := range job {
			if random.IntN(max(3, tasks/3)) == 0 {
				w.Dependencies = append(w.Dependencies, taskgraph.Dependency{From: from, To: job})
			}
		}
	}
	for i := 0; i < len(w.Dependencies) && hasDelays; i++ {
		w.Dependencies[i].Delay = float64(random.IntN(6))
	}
	return w
}

// moldableOptimum tries every order and every count. Some order of starts gives the optimum under list scheduling.
func moldableOptimum(w *taskgraph.Workload, free, finish []float64) float64 {
	best := math.Inf(1)
	for job, j := range w.Jobs {
		ready := 0.0
		for _, d := range w.Dependencies {
			if d.To == job {
				ready = max(ready, finish[d.From])
			}
		}
		for count := 1; count <= len(free) && math.IsInf(finish[job], 1) && !math.IsInf(ready, 1); count++ {
			if j.Scaling == nil && count != min(max(j.Cores, 1), len(free)) || j.Scaling != nil && j.Scaling.MaxCores > 0 && count > j.Scaling.MaxCores {
				continue
			}
			nextFree, nextFinish := slices.Sorted(slices.Values(free)), slices.Clone(finish)
			nextFinish[job] = max(ready, nextFree[count-1]) + w.OnCores(job, count).Time()
			copy(nextFree, slices.Repeat(nextFinish[job:job+1], count))
			best = min(best, moldableOptimum(w, nextFree, nextFinish))
		}
	}
	return min(best, slices.Max(finish))
}

func TestMoldableSchedulesAgainstBruteForce(t *testing.T) {
	reached := 0
	const seeds = 60
	for seed := range uint64(seeds) {
		random := rand.New(rand.NewPCG(seed, 8))
		w, processors := randomMoldable(random, 2+random.IntN(4), false), 2+random.IntN(3)
		want := moldableOptimum(w, make([]float64, processors), slices.Repeat([]float64{math.Inf(1)}, len(w.Jobs)))
		for _, algorithm := range append(sched.Algorithms(sched.Moldable), "best") {
			s := schedule(t.Context(), t, w, sched.Uniform(processors), algorithm)
			if s.LowerBound > want+1e-9 || s.Makespan < want-1e-9 {
				t.Fatalf("seed %d, %s: got %+v, and the optimum is %v", seed, algorithm, s, want)
			}
			if algorithm == "best" && s.Makespan < want+1e-9 {
				reached++
			}
		}
	}
	if reached < seeds*3/4 {
		t.Errorf("best reached the optimum only %d times", reached)
	}
}

// schedule has each one validated, and compares it with the replay of its graph.
func TestEMTSIsNeverWorseThanItsStarts(t *testing.T) {
	for seed := range uint64(24) {
		random := rand.New(rand.NewPCG(seed, 9))
		w, platform := randomMoldable(random, 1+random.IntN(30), seed%2 == 0), sched.Uniform(1+random.IntN(24))
		of := func(algorithm string) float64 { return schedule(t.Context(), t, w, platform, algorithm).Makespan }
		start, emts10 := min(of("mcpa"), of("hcpa"), of("delta-critical")), of("emts10")
		if max(of("emts5"), emts10) > start || seed < 8 && of("best") > emts10 {
			t.Errorf("seed %d: the best start takes %v, EMTS5 %v, EMTS10 %v, climb %v and best %v", seed, start, of("emts5"), emts10, of("climb"), of("best"))
		}
	}
}

func nodes(sizes ...int) sched.Platform {
	var list []sched.Node
	total := 0
	for _, size := range sizes {
		list, total = append(list, sched.Node{Processors: size}), total+size
	}
	platform := sched.Uniform(total)
	platform.Nodes = list
	return platform
}

func TestAnticipatedByHand(t *testing.T) {
	loaded, unequal := nodes(1, 1), nodes(4, 2)
	loaded.Nodes[1].Load = []sched.Load{{From: 0, Share: 0}, {From: 10, Share: 0.75}}
	for name, c := range map[string]struct {
		w        *taskgraph.Workload
		platform sched.Platform
		makespan float64
		last     sched.Layer // without its jobs and times
	}{
		// 30 and 1 move. Alpha is 25 / 50.
		"the smallest task left": {workload("a1 b25 c25 d25 e30"), nodes(1, 1), 75, sched.Layer{Migratable: 5, Migrated: 2, Bound: 3}},
		// From 10 on, the second server needs 4 times as long: b would end at 26 there, and d ends at 14.
		"load": {workload("a10 b4 c4 d1 e4 ab0 ac0 ad0 ae0"), loaded, 22, sched.Layer{Migratable: 4, Migrated: 1, Bound: 0}},
		// Each takes 2 here and 4 there. Two moves would be 8 against 8. Alpha is 2 / 8, and p1 / pn is 2.
		"unequal servers": {molded(workload("a8 b8 c8 d8 e8 f8"), taskgraph.Scaling{}), unequal, 10, sched.Layer{Migratable: 6, Migrated: 1, Bound: 2.5}},
		// Side by side, they take 6. In sequence on all four they would take 4 * 3.75.
		"side by side": {molded(workload("a6 b6 c6 d6"), taskgraph.Scaling{Alpha: 0.5}), nodes(4), 6, sched.Layer{}},
	} {
		s := schedule(t.Context(), t, c.w, c.platform, "anticipated")
		got := s.Layers[len(s.Layers)-1]
		if math.Abs(s.Makespan-c.makespan) > 1e-9 || got.Migratable != c.last.Migratable || got.Migrated != c.last.Migrated || math.Abs(got.Bound-c.last.Bound) > 1e-9 {
			t.Errorf("%s: got %v and %+v, want %v and %+v", name, s.Makespan, got, c.makespan, c.last)
		}
	}
}

// a runs from 10 to 12 behind b, and the layer ends there. So only an edge from b of up to 2 is hidden.
func TestOnlyAHiddenTransferMigrates(t *testing.T) {
	w := workload("a2 b10 c5 d5 e5 ac1 bd3 be2")
	w.Files, w.Jobs[0].Inputs, w.Jobs[1].Inputs = []taskgraph.File{{Name: "input", Size: 1}}, []int{0}, []int{0} // which no layer hides
	platform := nodes(1, 1)
	platform.Processors[0].Bandwidth, platform.Processors[1].Bandwidth = 1, 1
	s := schedule(t.Context(), t, w, platform, "anticipated")
	if s.Layers[0].Migratable != 0 || s.Layers[1].Migratable != 1 || s.Slots[4].Processors[0] != 1 || s.Makespan != 22 || s.Layers[1].Bound != 0 {
		t.Errorf("got %+v", s)
	}
}

func TestTheLayerBoundAgainstBruteForce(t *testing.T) {
	bounded := 0
	for seed := range uint64(1500) {
		random := rand.New(rand.NewPCG(seed, 10))
		sizes := []int{1 + random.IntN(4), 1 + random.IntN(4), 1 + random.IntN(4)}[:2+random.IntN(2)]
		w, platform := workload(""), nodes(sizes...)
		for job := range 2 + random.IntN(6) {
			w.Jobs = append(w.Jobs, taskgraph.Job{ID: fmt.Sprint(job), Scaling: &taskgraph.Scaling{}, Work: []taskgraph.Work{{Time: float64(1 + random.IntN(30))}}})
		}
		left := []float64{1, 1, 1}
		if seed%3 == 0 {
			left[1], platform.Nodes[1].Load = 0.5, []sched.Load{{Share: 0.5}}
		}
		var optimum func(job int, ends []float64) float64
		optimum = func(job int, ends []float64) float64 {
			if job == len(w.Jobs) {
				return slices.Max(ends)
			}
			best := math.Inf(1)
			for server, size := range sizes {
				next := slices.Clone(ends)
				next[server] += w.Jobs[job].Time() / float64(size) / left[server]
				best = min(best, optimum(job+1, next))
			}
			return best
		}
		if s := schedule(t.Context(), t, w, platform, "anticipated"); s.Layers[0].Bound > 0 {
			if bounded++; s.Makespan > s.Layers[0].Bound*optimum(0, make([]float64, len(sizes)))+1e-9 {
				t.Fatalf("seed %d: %+v breaks its bound", seed, s)
			}
		}
	}
	if bounded < 300 {
		t.Errorf("only %d layers had a bound", bounded)
	}
}

func TestAnticipatedIsValidUnderAnyLoad(t *testing.T) {
	for seed := range uint64(200) {
		random := rand.New(rand.NewPCG(seed, 11))
		w, platform := randomMoldable(random, 1+random.IntN(25), true), nodes(1+random.IntN(6), 1+random.IntN(6), 1)
		platform.Processors[len(platform.Processors)-1].Speed = 3
		for i := range platform.Nodes {
			for from := random.Float64(); from < 60; from += 1 + 30*random.Float64() {
				platform.Nodes[i].Load = append(platform.Nodes[i].Load, sched.Load{From: from, Share: 0.9 * random.Float64()})
			}
		}
		if s := schedule(t.Context(), t, w, platform, "anticipated"); schedule(t.Context(), t, w, platform, "best").Makespan > s.Makespan {
			t.Errorf("seed %d: best is worse than anticipated", seed)
		}
		if _, err := sched.Run(t.Context(), w, platform, sched.Options{Algorithm: "heft"}); err == nil || !strings.Contains(err.Error(), "load") {
			t.Errorf("seed %d: heft gives %v", seed, err)
		}
	}
}

// A bound must hold where nodes make edges free, cut a task's cores, or tasks have a time for each processor.
func TestBoundsBeyondEqualProcessors(t *testing.T) {
	wide := workload("a4 b4 c4")
	for i := range wide.Jobs {
		wide.Jobs[i].Cores = 3
	}
	expect := func(name string, s *sched.Schedule, most float64) {
		if s.LowerBound > most {
			t.Errorf("%s: the bound is %v, and %v can be reached", name, s.LowerBound, most)
		}
	}
	expect("cut", schedule(t.Context(), t, wide, sched.Uniform(3), "anticipated"), 4)
	for _, algorithm := range []string{"best", "exact", "cpa"} {
		expect(algorithm, schedule(t.Context(), t, workload("a1 b4 c4 ab9 ac9"), nodes(2), algorithm), 5)
	}
	mixed := workload("a9 b1")
	mixed.Jobs[0].Durations, mixed.Jobs[1].Scaling = []float64{1, 17}, &taskgraph.Scaling{}
	expect("tables", schedule(t.Context(), t, mixed, sched.Uniform(2), "best"), 1)
}

func TestTheValidatorKnowsModelsAndLoad(t *testing.T) {
	w, platform := molded(workload("a8"), taskgraph.Scaling{Alpha: 0.5, MaxCores: 2}), nodes(3)
	platform.Nodes[0].Load = []sched.Load{{From: 4, Share: 0.5}}
	for want, s := range map[string]sched.Slot{"": slot(0, 8, 0, 1), "runs for 6": slot(0, 6, 0, 1), "cannot have": slot(0, 7, 0, 1, 2)} {
		err := sched.Validate(w, platform, &sched.Schedule{Slots: []sched.Slot{s}, Makespan: s.Finish})
		if (err == nil) != (want == "") || err != nil && !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

// The fixture has the keys of nodes in version 1, and must open like this for good.
func TestNodesVersion1(t *testing.T) {
	file, err := os.Open(testenv.Data("nodes-v1.json"))
	if err != nil {
		t.Fatal(err)
	}
	defer file.Close()
	got, err := sched.ReadPlatform("nodes", file)
	want := []sched.Node{{Name: "local", Processors: 4, Load: []sched.Load{{Share: 0.25}}}, {Name: "remote", Processors: 2, Load: []sched.Load{{From: 0, Share: 0.5}, {From: 100, Share: 0}}}}
	if err != nil || !reflect.DeepEqual(got.Nodes, want) || len(got.Processors) != 6 || got.Processors[5] != (sched.Processor{Name: "remote/1", Speed: 2, Bandwidth: 10}) {
		t.Errorf("got %+v and %v", got, err)
	}
}
