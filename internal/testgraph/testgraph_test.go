package testgraph

import (
	"slices"
	"testing"

	"github.com/pathtune/pathtune/taskgraph"
)

func TestPathsOfAFork(t *testing.T) {
	// t0 takes 1 and t1 takes 2, both on p0. t2 takes 4 on p1, and starts 8 after t0.
	c := emptyCase(2, 2)
	for job, work := range []taskgraph.Work{{Site: 0, Time: 1}, {Site: 0, Time: 2}, {Site: 1, Time: 4}} {
		c.Workload.Jobs = append(c.Workload.Jobs, taskgraph.Job{Work: []taskgraph.Work{work}})
		c.place(job, job/2)
	}
	c.depend(taskgraph.Dependency{From: 0, To: 1, Delay: 100})
	c.depend(taskgraph.Dependency{From: 0, To: 2, Delay: 8})
	c.listPaths()

	var lengths []float64
	for _, path := range c.Paths {
		lengths = append(lengths, path.Length(nil))
	}
	if want := []float64{3, 13}; !slices.Equal(lengths, want) {
		t.Errorf("got paths of %v, want %v", lengths, want)
	}
	if got := c.Makespan([]float64{0, 0.5}); got != 11 {
		t.Errorf("got %v with f1 halved, want 11", got)
	}
}

// A generator of only trivial cases would let every property pass.
func TestCasesAreMostlyLarge(t *testing.T) {
	const cases = 100
	tasks, paths := 0, 0
	for seed := range cases {
		c := Cases(14, 7).Example(seed)
		tasks += c.Compile(t).Len()
		paths += len(c.Paths)
	}
	if tasks < 9*cases || paths < 10*cases {
		t.Errorf("%d cases have only %d tasks and %d paths", cases, tasks, paths)
	}
}
