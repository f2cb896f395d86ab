package list_test

import (
	"fmt"
	"testing"

	"github.com/pathtune/pathtune/sched"
	"github.com/pathtune/pathtune/sched/internal/schedtest"
)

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
		w := schedtest.Workload(c.graph)
		if got := schedtest.Describe(w, schedtest.Run(t, w, sched.Uniform(2), c.algorithm)); got != c.want {
			t.Errorf("%s on %s: got %s, want %s", c.algorithm, c.graph, got, c.want)
		}
	}
}

// The ten-task example of Topcuoglu, Hariri and Wu, "Performance-Effective and Low-Complexity Task Scheduling".
func TestPublishedExample(t *testing.T) {
	w := schedtest.Workload("a1 b1 c1 d1 e1 f1 g1 h1 i1 j1 ab18 ac12 ad9 ae11 af14 bh19 bi16 cg23 dh27 di23 ei13 fh15 gj17 hj11 ij13")
	for job, times := range [][]float64{
		{14, 16, 9}, {13, 19, 18}, {11, 13, 19}, {13, 8, 17}, {12, 13, 10},
		{13, 16, 9}, {7, 15, 11}, {5, 11, 14}, {18, 12, 20}, {21, 7, 16},
	} {
		w.Jobs[job].Durations = times
	}
	for algorithm, want := range map[string]float64{"heft": 80, "cpop": 86} {
		if got := schedtest.Run(t, w, sched.Uniform(3), algorithm).Makespan; got != want {
			t.Errorf("%s: got %v, want %v", algorithm, got, want)
		}
	}
}

func TestATaskMayTakeNoTimeOnOneProcessorOnly(t *testing.T) {
	w := schedtest.Workload("a0 b0")
	w.Jobs[0].Durations = []float64{0, 5}
	w.Jobs[1].Durations = []float64{7, 3}
	if got := schedtest.Run(t, w, sched.Uniform(2), "heft").Makespan; got != 3 {
		t.Errorf("got %v, want 3", got)
	}
}

func BenchmarkHEFT(b *testing.B) {
	for _, tasks := range []int{10_000, 30_000, 100_000} {
		w := schedtest.Layered(1, tasks)
		b.Run(fmt.Sprint(tasks), func(b *testing.B) {
			for b.Loop() {
				if _, err := sched.Run(b.Context(), w, sched.Uniform(16), sched.Options{Algorithm: "heft"}); err != nil {
					b.Fatal(err)
				}
			}
		})
	}
}
