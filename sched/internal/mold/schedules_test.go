package mold_test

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
		s := schedtest.Run(t, schedtest.Moldable(c.graph, c.alpha), sched.Uniform(c.processors), c.algorithm)
		var got []int
		for _, slot := range s.Slots {
			got = append(got, len(slot.Processors))
		}
		if !slices.Equal(got, c.want) || math.Abs(s.Makespan-c.makespan) > 1e-9 {
			t.Errorf("%s on %s: got %v in %v, want %v in %v", c.algorithm, c.graph, got, s.Makespan, c.want, c.makespan)
		}
	}
}

// unplaced is the finish of a job that is not placed yet.
var unplaced = math.Inf(1)

func canUse(job taskgraph.Job, count, processors int) bool {
	if job.Scaling == nil {
		return count == min(max(job.Cores, 1), processors)
	}
	return job.Scaling.MaxCores == 0 || count <= job.Scaling.MaxCores
}

// optimum tries every order and every count. Some order of starts gives the optimum under list scheduling.
func optimum(w *taskgraph.Workload, free, finish []float64) float64 {
	best := slices.Max(finish)
	for job := range w.Jobs {
		ready := 0.0
		for _, d := range w.Dependencies {
			if d.To == job {
				ready = max(ready, finish[d.From])
			}
		}
		if finish[job] != unplaced || ready == unplaced {
			continue
		}

		for count := 1; count <= len(free); count++ {
			if !canUse(w.Jobs[job], count, len(free)) {
				continue
			}
			nextFree, nextFinish := slices.Sorted(slices.Values(free)), slices.Clone(finish)
			nextFinish[job] = max(ready, nextFree[count-1]) + w.OnCores(job, count).Time()
			for i := range count {
				nextFree[i] = nextFinish[job]
			}
			best = min(best, optimum(w, nextFree, nextFinish))
		}
	}
	return best
}

func TestSchedulesAndBoundsAgainstBruteForce(t *testing.T) {
	cases, reached := 0, 0
	testenv.Check(t, 60, func(t *rapid.T) {
		w := schedtest.DrawMoldable(t, coretest.DrawEvenly(t, 2, 5, "tasks"), 0)
		processors := coretest.DrawEvenly(t, 2, 4, "processors")
		want := optimum(w, make([]float64, processors), slices.Repeat([]float64{unplaced}, len(w.Jobs)))

		cases++
		for _, algorithm := range append(sched.Algorithms(sched.Moldable), "best") {
			s := schedtest.Run(t, w, sched.Uniform(processors), algorithm)
			if s.LowerBound > want+1e-9 || s.Makespan < want-1e-9 {
				t.Fatalf("%s: got %+v, and the optimum is %v", algorithm, s, want)
			}
			if algorithm == "best" && s.Makespan < want+1e-9 {
				reached++
			}
		}
	})
	if reached < cases*3/4 {
		t.Errorf("best reached the optimum only in %d of %d cases", reached, cases)
	}
}

// drawMakespans draws a problem, and returns what gives an algorithm's makespan for it.
func drawMakespans(t *rapid.T) func(algorithm string) float64 {
	longestDelay := 5 * coretest.DrawEvenly(t, 0, 1, "has delays")
	w := schedtest.DrawMoldable(t, coretest.DrawEvenly(t, 1, 30, "tasks"), longestDelay)
	platform := sched.Uniform(coretest.DrawEvenly(t, 1, 24, "processors"))
	return func(algorithm string) float64 { return schedtest.Run(t, w, platform, algorithm).Makespan }
}

func TestEMTSIsNeverWorseThanItsStarts(t *testing.T) {
	testenv.Check(t, 24, func(t *rapid.T) {
		of := drawMakespans(t)
		if start := min(of("mcpa"), of("hcpa"), of("delta-critical")); max(of("emts5"), of("emts10")) > start {
			t.Errorf("the best start takes %v, EMTS5 %v and EMTS10 %v", start, of("emts5"), of("emts10"))
		}
	})
}

func TestBestIsNeverWorseThanEMTS10(t *testing.T) {
	testenv.Check(t, 8, func(t *rapid.T) {
		if of := drawMakespans(t); of("best") > of("emts10") {
			t.Errorf("best takes %v, and EMTS10 %v", of("best"), of("emts10"))
		}
	})
}
