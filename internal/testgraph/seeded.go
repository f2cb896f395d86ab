package testgraph

import (
	"fmt"
	"math/rand/v2"
	"slices"

	"github.com/pathtune/pathtune/taskgraph"
)

// Random makes a case from a seed. Unlike one from Cases, it does not shrink when a test fails.
func Random(seed uint64, tasks, functions int) *Case {
	random := rand.New(rand.NewPCG(seed, 1))
	time := func(most int) float64 {
		if seed%2 == 1 {
			return float64(1 + random.IntN(most/3))
		}
		return float64(most) * random.Float64()
	}
	c := &Case{Placement: taskgraph.Placement{Processors: make([]taskgraph.Processor, 2+random.IntN(3))}}
	for p := range c.Placement.Processors {
		c.Placement.Processors[p].Name = fmt.Sprint("p", p)
	}
	for k := range functions {
		c.Workload.Calls.Functions = append(c.Workload.Calls.Functions, taskgraph.Function{Name: fmt.Sprint("f", k)})
		c.Workload.Calls.Sites = append(c.Workload.Calls.Sites, taskgraph.Site{Function: k, Caller: taskgraph.None})
	}
	for job := range tasks/2 + random.IntN(tasks/2+1) {
		var work []taskgraph.Work
		for _, k := range random.Perm(functions)[:1+random.IntN(2)] {
			work = append(work, taskgraph.Work{Site: k, Time: time(10)})
		}
		c.Workload.Jobs = append(c.Workload.Jobs, taskgraph.Job{ID: fmt.Sprint("t", job), Work: work})
		c.place(job, random.IntN(len(c.Placement.Processors)))
		for from := range job {
			if random.IntN(6) == 0 {
				c.depend(taskgraph.Dependency{From: from, To: job, Delay: time(3)})
			}
		}
	}
	for job := range c.Workload.Jobs {
		if !slices.ContainsFunc(c.Edges, func(e taskgraph.Dependency) bool { return e.To == job }) {
			c.followPaths(Path{Times: make([]float64, functions)}, job)
		}
	}
	return c
}
