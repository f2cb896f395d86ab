// Package testgraph makes small random graphs with all their paths listed, as an oracle that shares no code with the sweep.
package testgraph

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/pathtune/pathtune/taskgraph"
)

// Case is a placed workload. Function k is named "f<k>", and has site k.
type Case struct {
	Workload  taskgraph.Workload
	Placement taskgraph.Placement
	// Paths holds every path from a task without predecessors to one without successors.
	Paths []Path

	// Edges has the order edges too, and no local delays.
	Edges []taskgraph.Dependency

	processor []int
}

// Path is a list of jobs, with its time by function.
type Path struct {
	Jobs  []int
	Delay float64
	Times []float64
}

// Length returns the path's length with the share x[k] off each function k.
func (p Path) Length(x []float64) float64 {
	length := p.Delay
	for k, time := range p.Times {
		length += time * (1 - x[k])
	}
	return length
}

// Random makes a case with up to the given number of tasks. Odd seeds give small whole times, and so many ties.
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
			c.listPaths(Path{Times: make([]float64, functions)}, job)
		}
	}
	return c
}

func (c *Case) place(job, processor int) {
	jobs := &c.Placement.Processors[processor].Jobs
	if n := len(*jobs); n > 0 {
		c.Edges = append(c.Edges, taskgraph.Dependency{From: (*jobs)[n-1], To: job})
	}
	*jobs, c.processor = append(*jobs, job), append(c.processor, processor)
}

func (c *Case) depend(d taskgraph.Dependency) {
	c.Workload.Dependencies = append(c.Workload.Dependencies, d)
	if c.processor[d.From] == c.processor[d.To] {
		d.Delay = 0
	}
	if !slices.Contains(c.Edges, d) {
		c.Edges = append(c.Edges, d)
	}
}

func (c *Case) listPaths(path Path, job int) {
	path.Jobs, path.Times = append(slices.Clone(path.Jobs), job), slices.Clone(path.Times)
	for _, work := range c.Workload.Jobs[job].Work {
		path.Times[work.Site] += work.Time
	}
	isEnd := true
	for _, e := range c.Edges {
		if e.From == job {
			isEnd = false
			c.listPaths(Path{Jobs: path.Jobs, Delay: path.Delay + e.Delay, Times: path.Times}, e.To)
		}
	}
	if isEnd {
		c.Paths = append(c.Paths, path)
	}
}

// Makespan returns the length of the longest path.
func (c *Case) Makespan(x []float64) float64 {
	longest := 0.0
	for _, path := range c.Paths {
		longest = max(longest, path.Length(x))
	}
	return longest
}

// Scale multiplies all times of the workload. Paths and Edges stay as they are.
func (c *Case) Scale(factor float64) {
	for _, job := range c.Workload.Jobs {
		for i := range job.Work {
			job.Work[i].Time *= factor
		}
	}
	for i := range c.Workload.Dependencies {
		c.Workload.Dependencies[i].Delay *= factor
	}
}

// Compile returns the case's graph.
func (c *Case) Compile(t testing.TB) *taskgraph.Graph {
	t.Helper()
	g, err := taskgraph.Compile(&c.Workload, c.Placement)
	if err != nil {
		t.Fatal(err)
	}
	return g
}
