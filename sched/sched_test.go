package sched_test

import (
	"context"
	"fmt"
	"math"
	"math/rand/v2"
	"reflect"
	"strings"
	"testing"

	"github.com/pathtune/pathtune/internal/testgraph"
	"github.com/pathtune/pathtune/sched"
	"github.com/pathtune/pathtune/taskgraph"
)

// workload reads tasks such as "a3" and edges such as "ab2", each with its time.
func workload(text string) *taskgraph.Workload {
	w := &taskgraph.Workload{Calls: taskgraph.CallTree{Functions: []taskgraph.Function{{Name: "f"}}, Sites: []taskgraph.Site{{Caller: taskgraph.None}}}}
	for item := range strings.FieldsSeq(text) {
		letters := strings.TrimRight(item, "0123456789")
		var time float64
		if _, err := fmt.Sscan(item[len(letters):], &time); err != nil {
			panic(err)
		}
		if len(letters) == 1 {
			w.Jobs = append(w.Jobs, taskgraph.Job{ID: letters, Work: []taskgraph.Work{{Time: time}}})
		} else {
			w.Dependencies = append(w.Dependencies, taskgraph.Dependency{From: int(letters[0] - 'a'), To: int(letters[1] - 'a'), Delay: time})
		}
	}
	return w
}

// schedule also checks that the result is valid, and that its graph takes as long.
func schedule(ctx context.Context, t testing.TB, w *taskgraph.Workload, platform sched.Platform, algorithm string) *sched.Schedule {
	t.Helper()
	s, err := sched.Run(ctx, w, platform, sched.Options{Algorithm: algorithm})
	if err == nil {
		err = sched.Validate(w, platform, s)
	}
	if err != nil {
		t.Fatal(err)
	}
	if got := replay(t, w, platform, s); math.Abs(got-s.Makespan) > 1e-9*got {
		t.Fatalf("%s: the schedule takes %v, and its graph %v", algorithm, s.Makespan, got)
	}
	return s
}

func replay(t testing.TB, w *taskgraph.Workload, platform sched.Platform, s *sched.Schedule) float64 {
	t.Helper()
	timed, placement, err := s.Placed(w, platform)
	if err != nil {
		t.Fatal(err)
	}
	g, err := taskgraph.Compile(timed, placement)
	if err != nil {
		t.Fatal(err)
	}
	return g.Types(taskgraph.ByFunction).NewSweeper().Sweep(nil)
}

// Each schedule is on two processors, and gives every task's processor and start.
func TestHeuristicsByHand(t *testing.T) {
	// b takes p0 from 2. c waits for its input, which leaves p1 idle until 5; d would fit there.
	const gap = "a2 b6 c5 d3 ab3 ac3"
	for _, c := range []struct{ algorithm, graph, want string }{
		{"hlfet", gap, "a0@0 b0@2 c1@5 d0@8"},
		{"ish", gap, "a0@0 b0@2 c1@5 d1@0"},
		{"heft", gap, "a0@0 b0@2 c1@5 d1@0"},
		// d can start at 0, so it goes before b and c, which cannot.
		{"etf", gap, "a0@0 b0@2 c1@5 d1@0"},
		// After a and b, c has the level 9-3 on p1 and d only 2-0, though d could start sooner.
		{"dls", "a2 b10 c9 d2 ab1 ac1", "a0@0 b0@2 c1@3 d0@12"},
		{"etf", "a2 b10 c9 d2 ab1 ac1", "a0@0 b0@2 c1@3 d1@0"},
		// Counting its edge, a is the most urgent, though b is longer than a and c together.
		{"mcp", "a1 b5 c1 d4 ac9", "a0@0 b1@0 c0@5 d0@1"},
		{"hlfet", "a1 b5 c1 d4 ac9", "a1@4 b0@0 c1@5 d1@0"},
		// a and b have the same latest start, and b's child has the earlier one.
		{"mcp", "a3 b1 c1 d3 ac0 bd0", "a1@0 b0@0 c1@3 d0@1"},
		// Once a is placed, all of c's edges touch it, so c goes before the longer b and d.
		{"last", "a4 b5 c1 d4 ac9", "a0@0 b1@0 c0@4 d0@5"},
		{"hlfet", "a4 b5 c1 d4 ac9", "a0@0 b1@0 c0@8 d0@4"},
		// The critical path a, c stays on p0, and so comes before b. heft takes b before c, and then c elsewhere.
		{"cpop", "a1 b4 c2 ab0 ac3", "a0@0 b1@1 c0@1"},
		{"heft", "a1 b4 c2 ab0 ac3", "a0@0 b0@1 c1@4"},
	} {
		w := workload(c.graph)
		var got []string
		for job, slot := range schedule(t.Context(), t, w, sched.Uniform(2), c.algorithm).Slots {
			got = append(got, fmt.Sprintf("%s%d@%v", w.Jobs[job].ID, slot.Processors[0], slot.Start))
		}
		if strings.Join(got, " ") != c.want {
			t.Errorf("%s on %s: got %v, want %s", c.algorithm, c.graph, got, c.want)
		}
	}
}

// The ten-task example of Topcuoglu, Hariri and Wu, "Performance-Effective and Low-Complexity Task Scheduling".
func TestPublishedExample(t *testing.T) {
	w := workload("a1 b1 c1 d1 e1 f1 g1 h1 i1 j1 ab18 ac12 ad9 ae11 af14 bh19 bi16 cg23 dh27 di23 ei13 fh15 gj17 hj11 ij13")
	for job, costs := range [][]float64{{14, 16, 9}, {13, 19, 18}, {11, 13, 19}, {13, 8, 17}, {12, 13, 10}, {13, 16, 9}, {7, 15, 11}, {5, 11, 14}, {18, 12, 20}, {21, 7, 16}} {
		w.Jobs[job].Durations = costs
	}
	for algorithm, want := range map[string]float64{"heft": 80, "cpop": 86} {
		if got := schedule(t.Context(), t, w, sched.Uniform(3), algorithm).Makespan; got != want {
			t.Errorf("%s: got %v, want %v", algorithm, got, want)
		}
	}
}

// bruteForce tries every order and every choice of processors.
func bruteForce(w *taskgraph.Workload, platform sched.Platform) float64 {
	best, finish, on := math.Inf(1), make([]float64, len(w.Jobs)), make([]int, len(w.Jobs))
	free := make([]float64, len(platform.Processors))
	var place func(done uint, end float64)
	place = func(done uint, end float64) {
		if done == 1<<len(w.Jobs)-1 {
			best = min(best, end)
		}
		for job := 0; job < len(w.Jobs) && end < best; job++ {
			for p, processor := range platform.Processors {
				start, before, isReady := free[p], free[p], done>>job&1 == 0
				for _, d := range w.Dependencies {
					if d.To == job {
						isReady = isReady && done>>d.From&1 == 1
						if start = max(start, finish[d.From]); on[d.From] != p {
							start = max(start, finish[d.From]+platform.Latency+d.Delay/min(processor.Bandwidth, platform.Processors[on[d.From]].Bandwidth))
						}
					}
				}
				if isReady {
					finish[job], on[job] = start+w.Jobs[job].Time()/processor.Speed, p
					free[p] = finish[job]
					place(done|1<<job, max(end, finish[job]))
					free[p] = before
				}
			}
		}
	}
	place(0, 0)
	return best
}

// randomProblem has some tasks of no length and some heavy edges, on equal processors for two seeds in three.
func randomProblem(seed uint64, tasks int) (*taskgraph.Workload, sched.Platform) {
	random := rand.New(rand.NewPCG(seed, 5))
	w, platform := &testgraph.Random(seed, tasks, 3).Workload, sched.Uniform(2+random.IntN(2))
	for to := range w.Jobs {
		if random.IntN(8) == 0 {
			w.Jobs[to].Work = nil
		}
		if from := random.IntN(to + 2); from < to {
			w.Dependencies = append(w.Dependencies, taskgraph.Dependency{From: from, To: to, Delay: float64(random.IntN(12))})
		}
	}
	for p := range platform.Processors {
		if platform.Processors[p].Speed, platform.Processors[p].Bandwidth = 1, 1; seed%3 == 0 {
			platform.Processors[p].Speed, platform.Processors[p].Bandwidth = float64(1+random.IntN(3)), 0.5*float64(1+random.IntN(3))
		}
	}
	platform.Latency = float64(random.IntN(2))
	return w, platform
}

func TestExactAgreesWithBruteForce(t *testing.T) {
	for seed := range uint64(exactSeeds) {
		w, platform := randomProblem(seed, 7)
		want := bruteForce(w, platform)
		for _, algorithm := range sched.Algorithms(sched.Sequential, sched.Layered) {
			s := schedule(t.Context(), t, w, platform, algorithm)
			if s.LowerBound > want+1e-9 || s.Makespan < want-1e-9 || s.Optimal && s.Makespan > want+1e-9 || algorithm == "exact" && !s.Optimal {
				t.Fatalf("seed %d, %s: got %+v, and the optimum is %v", seed, algorithm, s, want)
			}
		}
	}
}

const exactSeeds = 100

func TestLargeAndStoppedSchedulesAreValid(t *testing.T) {
	ended, cancel := context.WithCancel(t.Context())
	cancel()
	for seed := range uint64(12) {
		w, platform := layered(seed, 300), sched.Uniform(2+int(seed))
		for _, algorithm := range sched.Algorithms(sched.Sequential, sched.Moldable, sched.Layered) {
			stopped := schedule(ended, t, w, platform, algorithm)
			if algorithm != "best" && algorithm != "exact" && stopped.LowerBound > schedule(t.Context(), t, w, platform, algorithm).Makespan {
				t.Errorf("seed %d, %s: the lower bound %v is too high", seed, algorithm, stopped.LowerBound)
			}
		}
	}
}

func TestBestIsSeededAndBeatsEveryHeuristic(t *testing.T) {
	w, platform := layered(1, 25), sched.Uniform(3)
	best := schedule(t.Context(), t, w, platform, "")
	if again := schedule(t.Context(), t, w, platform, "best"); !reflect.DeepEqual(best, again) {
		t.Error("the same seed gave two schedules")
	}
	for _, algorithm := range sched.Algorithms(sched.Sequential)[2:] {
		if other := schedule(t.Context(), t, w, platform, algorithm); other.Makespan <= best.Makespan {
			t.Errorf("%s takes %v, and best %v", algorithm, other.Makespan, best.Makespan)
		}
	}
}

// layered makes layers as wide as the root of the tasks, each task needing three of the two layers before.
func layered(seed uint64, tasks int) *taskgraph.Workload {
	random, w, width := rand.New(rand.NewPCG(seed, 6)), workload(""), int(math.Sqrt(float64(tasks)))
	for job := range tasks {
		w.Jobs = append(w.Jobs, taskgraph.Job{ID: fmt.Sprint(job), Work: []taskgraph.Work{{Time: float64(random.IntN(20))}}})
		for i, first := 0, job/width*width; i < 3 && first > 0; i++ {
			w.Dependencies = append(w.Dependencies, taskgraph.Dependency{From: first - 1 - random.IntN(min(first, 2*width)), To: job, Delay: float64(random.IntN(30))})
		}
	}
	return w
}

func BenchmarkHEFT(b *testing.B) {
	for _, tasks := range []int{10_000, 30_000, 100_000} {
		w := layered(1, tasks)
		b.Run(fmt.Sprint(tasks), func(b *testing.B) {
			for b.Loop() {
				if _, err := sched.Run(b.Context(), w, sched.Uniform(16), sched.Options{Algorithm: "heft"}); err != nil {
					b.Fatal(err)
				}
			}
		})
	}
}

func TestATaskMayTakeNoTimeOnOneProcessorOnly(t *testing.T) {
	w := workload("a0 b0")
	w.Jobs[0].Durations, w.Jobs[1].Durations = []float64{0, 5}, []float64{7, 3}
	if got := schedule(t.Context(), t, w, sched.Uniform(2), "heft").Makespan; got != 3 {
		t.Errorf("got %v, want 3", got)
	}
}
