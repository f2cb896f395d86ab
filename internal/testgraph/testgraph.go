package testgraph

import (
	"fmt"
	"slices"
	"strings"

	"github.com/pathtune/pathtune/taskgraph"
)

// Case is a placed workload. Function k is named "f<k>", and has site k. Job i is named "t<i>".
type Case struct {
	Workload  taskgraph.Workload
	Placement taskgraph.Placement
	// Paths holds every path from a task without predecessors to one without successors.
	Paths []Path
	// Edges has the dependencies and each processor's order. Between two jobs of one processor there is no delay.
	Edges []taskgraph.Dependency

	processorOf []int // by job
}

// Path is a list of jobs, with its time by function.
type Path struct {
	Jobs  []int
	Delay float64
	Times []float64
}

// Length returns the path's length with shares[k] taken off each function k. A nil slice takes nothing off.
func (p Path) Length(shares []float64) float64 {
	length := p.Delay
	for k, time := range p.Times {
		if shares != nil {
			time *= 1 - shares[k]
		}
		length += time
	}
	return length
}

// Makespan returns the length of the longest path.
func (c *Case) Makespan(shares []float64) float64 {
	longest := 0.0
	for _, path := range c.Paths {
		longest = max(longest, path.Length(shares))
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

// Test is a *testing.T or a *rapid.T.
type Test interface {
	Helper()
	Fatal(args ...any)
}

// Compile returns the case's graph.
func (c *Case) Compile(t Test) *taskgraph.Graph {
	t.Helper()
	g, err := taskgraph.Compile(&c.Workload, c.Placement)
	if err != nil {
		t.Fatal(err)
	}
	return g
}

// GoString is how rapid prints a case that failed: a line for each job.
func (c *Case) GoString() string {
	var text strings.Builder
	for i, job := range c.Workload.Jobs {
		fmt.Fprintf(&text, "\n%s on p%d:", job.ID, c.processorOf[i])
		for _, work := range job.Work {
			fmt.Fprintf(&text, " f%d=%v", work.Site, work.Time)
		}
		for _, dependency := range c.Workload.Dependencies {
			if dependency.To == i {
				fmt.Fprintf(&text, ", after t%d+%v", dependency.From, dependency.Delay)
			}
		}
	}
	return text.String()
}

// place puts the latest job at the end of a processor's order.
func (c *Case) place(job, processor int) {
	jobs := &c.Placement.Processors[processor].Jobs
	if count := len(*jobs); count > 0 {
		c.Edges = append(c.Edges, taskgraph.Dependency{From: (*jobs)[count-1], To: job})
	}
	*jobs = append(*jobs, job)
	c.processorOf = append(c.processorOf, processor)
}

func (c *Case) depend(dependency taskgraph.Dependency) {
	c.Workload.Dependencies = append(c.Workload.Dependencies, dependency)
	if c.processorOf[dependency.From] == c.processorOf[dependency.To] {
		dependency.Delay = 0
	}
	if !slices.Contains(c.Edges, dependency) {
		c.Edges = append(c.Edges, dependency)
	}
}

func (c *Case) listPaths() {
	for job := range c.Workload.Jobs {
		leadsHere := func(edge taskgraph.Dependency) bool { return edge.To == job }
		if !slices.ContainsFunc(c.Edges, leadsHere) {
			c.followPaths(Path{Times: make([]float64, len(c.Workload.Calls.Functions))}, job)
		}
	}
}

// followPaths lists every path that begins as the given one and goes on through the job.
func (c *Case) followPaths(path Path, job int) {
	path.Jobs = append(slices.Clone(path.Jobs), job)
	path.Times = slices.Clone(path.Times)
	for _, work := range c.Workload.Jobs[job].Work {
		path.Times[work.Site] += work.Time
	}

	isEnd := true
	for _, edge := range c.Edges {
		if edge.From == job {
			isEnd = false
			c.followPaths(Path{Jobs: path.Jobs, Delay: path.Delay + edge.Delay, Times: path.Times}, edge.To)
		}
	}
	if isEnd {
		c.Paths = append(c.Paths, path)
	}
}
