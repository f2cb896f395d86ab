package testgraph

import (
	"fmt"

	"pgregory.net/rapid"

	"github.com/pathtune/pathtune/taskgraph"
)

// The bounds of a case. They keep the paths few enough to list.
const (
	mostProcessors   = 4
	mostPieces       = 2 // of work in one job
	mostPredecessors = 3 // beside the job before on the processor
	longestWork      = 10
	longestDelay     = 3
)

// Cases generates graphs of up to so many tasks, which spend their time in so many functions, on 2 to 4 processors.
// Half of them have small whole times, and so many paths of equal length.
func Cases(tasks, functions int) *rapid.Generator[*Case] {
	return rapid.Custom(func(t *rapid.T) *Case {
		c := emptyCase(rapid.IntRange(2, mostProcessors).Draw(t, "processors"), functions)
		hasWholeTimes := rapid.Bool().Draw(t, "whole times")

		// rapid favours small numbers. Most cases should be large, so the size comes from fair coins, which shrink too.
		for offered := range tasks {
			if offered == 0 || rapid.Bool().Draw(t, "another task") || rapid.Bool().Draw(t, "another task after all") {
				c.drawJob(t, hasWholeTimes)
			}
		}
		c.listPaths()
		return c
	})
}

func emptyCase(processors, functions int) *Case {
	c := &Case{}
	for p := range processors {
		c.Placement.Processors = append(c.Placement.Processors, taskgraph.Processor{Name: fmt.Sprint("p", p)})
	}
	for k := range functions {
		c.Workload.Calls.SiteOf(taskgraph.Function{Name: fmt.Sprint("f", k)})
	}
	return c
}

func (c *Case) drawJob(t *rapid.T, hasWholeTimes bool) {
	index := len(c.Workload.Jobs)
	job := taskgraph.Job{ID: fmt.Sprint("t", index)}
	for _, site := range drawDistinct(t, len(c.Workload.Calls.Sites), 1, mostPieces, "functions") {
		job.Work = append(job.Work, taskgraph.Work{Site: site, Time: drawTime(t, longestWork, hasWholeTimes)})
	}
	c.Workload.Jobs = append(c.Workload.Jobs, job)
	c.place(index, rapid.IntRange(0, len(c.Placement.Processors)-1).Draw(t, "processor"))

	for _, between := range drawDistinct(t, index, 0, mostPredecessors, "jobs between it and its predecessors") {
		c.depend(taskgraph.Dependency{From: index - 1 - between, To: index, Delay: drawTime(t, longestDelay, hasWholeTimes)})
	}
}

// drawDistinct draws from fewest to most different numbers below a bound.
func drawDistinct(t *rapid.T, below, fewest, most int, label string) []int {
	if below == 0 {
		return nil
	}
	return rapid.SliceOfNDistinct(rapid.IntRange(0, below-1), fewest, min(most, below), rapid.ID).Draw(t, label)
}

// drawTime draws a time above 0. A whole one is at most a third of the longest, so that sums often tie.
func drawTime(t *rapid.T, longest int, isWhole bool) float64 {
	if isWhole {
		return float64(rapid.IntRange(1, longest/3).Draw(t, "time"))
	}
	whole := rapid.IntRange(0, longest-1).Draw(t, "whole time")
	thousandths := rapid.IntRange(1, 1000).Draw(t, "thousandths")
	return float64(whole) + float64(thousandths)/1000
}
