package sched_test

import (
	"context"
	"fmt"
	"math"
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

// withMemory gives the jobs so much each, out of 64.
func withMemory(w *taskgraph.Workload, amounts ...int) *taskgraph.Workload {
	w.Resources = []taskgraph.Resource{{Name: "memory", Size: 64}}
	for job, amount := range amounts {
		w.Jobs[job].Holds = []taskgraph.Hold{{Amount: amount}}
	}
	return w
}

func withEachJob(text string, change func(job *taskgraph.Job)) *taskgraph.Workload {
	w := schedtest.Workload(text)
	for job := range w.Jobs {
		change(&w.Jobs[job])
	}
	return w
}

func TestDemandsByHand(t *testing.T) {
	for name, c := range map[string]struct {
		w    *taskgraph.Workload
		want float64
	}{
		"three cores of four": {withEachJob("a5 b5 c5", func(job *taskgraph.Job) { job.Cores = 3 }), 15},
		"more than there are": {withEachJob("a5 b5", func(job *taskgraph.Job) { job.Cores = 9 }), 10},
		"memory":              {withMemory(schedtest.Workload("a5 b5 c4"), 36, 36, 28), 10},
		"delays hold no cores": {withEachJob("a1 b1 c1", func(job *taskgraph.Job) {
			job.Cores = 4
			job.LaunchDelay = 10
		}), 13},
		"delays follow inputs": {withEachJob("a1 b1 ab0", func(job *taskgraph.Job) { job.LaunchDelay = 10 }), 22},
		"one host": {withEachJob("a5 b5 c5 d5", func(job *taskgraph.Job) {
			job.Host = taskgraph.Host{First: 1, Count: 2}
		}), 10},
	} {
		for _, algorithm := range sched.Algorithms(sched.Sequential, sched.Moldable) {
			s := schedtest.Run(t, c.w, sched.Uniform(4), algorithm)
			if s.Makespan != c.want || !s.Optimal {
				t.Errorf("%s, %s: got %v with the bound %v, want %v and a proof", name, algorithm, s.Makespan, s.LowerBound, c.want)
			}
		}
	}
}

func TestTheValidatorChecksDemands(t *testing.T) {
	together := &sched.Schedule{Makespan: 5, Slots: []sched.Slot{{Processors: []int{0}, Finish: 5}, {Processors: []int{1}, Finish: 5}}}
	for want, w := range map[string]*taskgraph.Workload{
		"needs 2 processors, and has 1":      withEachJob("a5 b5", func(job *taskgraph.Job) { job.Cores = 2 }),
		`65 units of "memory" are held`:      withMemory(schedtest.Workload("a5 b5"), 32, 33),
		`holds 65 units of "memory"`:         withMemory(schedtest.Workload("a5 b5"), 65),
		"within its launch delay":            withEachJob("a5 b5", func(job *taskgraph.Job) { job.LaunchDelay = 1 }),
		`"b" cannot have the processors [1]`: withEachJob("a5 b5", func(job *taskgraph.Job) { job.Host.Count = 1 }),
		"processors that the platform lacks": withEachJob("a5 b5", func(job *taskgraph.Job) { job.Host.Count = 5 }),
	} {
		if err := sched.Validate(w, sched.Uniform(4), together); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
	if err := sched.Validate(withMemory(schedtest.Workload("a5 b5"), 32, 32), sched.Uniform(4), together); err != nil {
		t.Errorf("an exact fit: %v", err)
	}
}

func TestAlgorithmsThatKnowNoResourcesRefuse(t *testing.T) {
	for _, algorithm := range sched.Algorithms(sched.Layered, sched.SharedFiles) {
		_, err := sched.Run(t.Context(), withMemory(schedtest.Workload("a5"), 1), sched.Uniform(2), sched.Options{Algorithm: algorithm})
		if err == nil || !strings.Contains(err.Error(), "knows no resources") {
			t.Errorf("%s: got %v", algorithm, err)
		}
	}
}

// drawDemanding has whole times and free edges.
func drawDemanding(t *rapid.T, tasks, processors, leastTime int) *taskgraph.Workload {
	w := withMemory(schedtest.Workload(""))
	for task := range tasks {
		job := schedtest.AddJob(w, float64(coretest.DrawEvenly(t, leastTime, 6, "time")))
		job.Cores = coretest.DrawEvenly(t, 1, processors, "cores")
		job.Holds = []taskgraph.Hold{{Amount: 8 * coretest.DrawEvenly(t, 0, 6, "memory")}}
		job.LaunchDelay = float64(max(0, coretest.DrawEvenly(t, -4, 4, "delay")))
		for _, pred := range coretest.DrawPreds(t, task/2) {
			w.Dependencies = append(w.Dependencies, taskgraph.Dependency{From: pred, To: task})
		}
	}
	return w
}

// optimumOf tries every order, and starts each job at the first whole time at which it fits. Finishes are -1 until then.
func optimumOf(w *taskgraph.Workload, processors int, finishes []float64) float64 {
	if !slices.Contains(finishes, -1) {
		return slices.Max(finishes)
	}
	best := math.Inf(1)
	for index, job := range w.Jobs {
		isReady := finishes[index] < 0
		start := job.LaunchDelay
		for _, d := range w.Dependencies {
			if d.To == index {
				isReady = isReady && finishes[d.From] >= 0
				start = max(start, finishes[d.From]+job.LaunchDelay)
			}
		}
		if !isReady {
			continue
		}
		for now := start; now < start+job.Time(); now++ {
			cores, memory := heldAt(w, finishes, now)
			if cores+job.Cores > processors || memory+job.Holds[0].Amount > w.Resources[0].Size {
				start = now + 1
			}
		}
		finishes[index] = start + job.Time()
		best = min(best, optimumOf(w, processors, finishes))
		finishes[index] = -1
	}
	return best
}

func heldAt(w *taskgraph.Workload, finishes []float64, now float64) (cores, memory int) {
	for index, job := range w.Jobs {
		if finishes[index]-job.Time() <= now && now < finishes[index] {
			cores += job.Cores
			memory += job.Holds[0].Amount
		}
	}
	return cores, memory
}

func TestDemandsAgainstBruteForce(t *testing.T) {
	const tasks = 6
	testenv.Check(t, 60, func(t *rapid.T) {
		processors := coretest.DrawEvenly(t, 2, 5, "processors")
		w := drawDemanding(t, tasks, processors, 0)
		optimum := optimumOf(w, processors, slices.Repeat([]float64{-1}, tasks))
		for _, algorithm := range append(sched.Algorithms(sched.Sequential), "cpa") {
			platform := sched.Uniform(processors)
			s, err := sched.Run(t.Context(), w, platform, sched.Options{Algorithm: algorithm})
			if err != nil {
				t.Fatalf("%s: %v", algorithm, err)
			}
			// Tasks of no length that start together may change places in the graph, which can shorten it.
			replayed := schedtest.Replay(t, w, platform, s)
			if s.LowerBound > optimum+1e-9 || replayed < optimum || replayed > s.Makespan {
				t.Fatalf("%s: got %+v, its graph takes %v, and the optimum is %v", algorithm, s, replayed, optimum)
			}
		}
	})
}

func TestDemandsOnUnequalProcessorsAreValid(t *testing.T) {
	ended, cancel := context.WithCancel(t.Context())
	cancel()
	testenv.Check(t, 60, func(t *rapid.T) {
		platform := sched.Uniform(6)
		platform.Latency = coretest.DrawShare(t, "latency")
		for i := range platform.Processors {
			platform.Processors[i].Speed = float64(coretest.DrawEvenly(t, 1, 3, "speed"))
		}
		w := drawDemanding(t, 25, 4, 1)
		for job := range w.Jobs {
			w.Jobs[job].Host = rapid.SampledFrom([]taskgraph.Host{{}, {Count: 2}, {First: 2, Count: 4}}).Draw(t, "host")
		}

		for _, algorithm := range sched.Algorithms(sched.Sequential) {
			ctx := t.Context()
			if algorithm == "best" || algorithm == "exact" {
				ctx = ended
			}
			schedtest.RunUntil(ctx, t, w, platform, algorithm)
		}
	})
}

func BenchmarkHEFTWithDemands(b *testing.B) {
	for _, tasks := range []int{10_000, 100_000} {
		w := withMemory(schedtest.Layered(1, tasks))
		for job := range w.Jobs {
			w.Jobs[job].Cores = 1 + job%6
			w.Jobs[job].Holds = []taskgraph.Hold{{Amount: job % 23}}
		}
		b.Run(fmt.Sprint(tasks), func(b *testing.B) {
			for b.Loop() {
				if _, err := sched.Run(b.Context(), w, sched.Uniform(16), sched.Options{Algorithm: "heft"}); err != nil {
					b.Fatal(err)
				}
			}
		})
	}
}
