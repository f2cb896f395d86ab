package linegraph

import (
	"math"

	"github.com/pathtune/pathtune/internal/graph"
	"github.com/pathtune/pathtune/taskgraph"
)

// PathCount is a number of paths. It can pass what a float64 holds, so its logarithm to base 10 comes too.
type PathCount struct {
	Count float64
	Log10 float64
}

func (c *PathCount) add(other PathCount) {
	c.Count += other.Count

	// This is log10(10^a + 10^b), without overflow.
	larger := max(c.Log10, other.Log10)
	smaller := min(c.Log10, other.Log10)
	c.Log10 = larger
	if !math.IsInf(smaller, -1) {
		c.Log10 += math.Log10(1 + math.Pow(10, smaller-larger))
	}
}

// CountPaths counts the longest paths of the sweeper's latest sweep, whose slack is given.
// Two edges between the same tasks make one path, and so does a way that only skips a task of no length.
func CountPaths(g *taskgraph.Graph, sweeper *taskgraph.Sweeper, slack []float64, tolerance float64) PathCount {
	counter := pathCounter{
		edges:      graph.Of(g).Edges,
		sweeper:    sweeper,
		slack:      slack,
		tolerance:  tolerance,
		tallyIndex: make([]int32, len(slack)),
		tallies:    []tally{graph.Source: {PathCount: PathCount{Count: 1}}},
	}
	for task := int32(graph.Source + 1); task <= counter.edges.Sink(); task++ {
		if slack[task] <= tolerance {
			counter.countPathsTo(task)
		}
	}

	sink := counter.tallies[len(counter.tallies)-1]
	return sink.PathCount
}

// pathCounter goes through the critical tasks in order. The paths to each are the sum of those to its predecessors.
type pathCounter struct {
	edges     *graph.Edges
	sweeper   *taskgraph.Sweeper
	slack     []float64
	tolerance float64

	// Few tasks are critical, so only those have a tally.
	tallyIndex []int32 // by task
	tallies    []tally

	predecessors []int32 // room for criticalPredecessors
}

// tally counts the longest paths from the source to one task.
type tally struct {
	PathCount

	lastSuccessor      int32 // the latest task that has this one as a critical predecessor
	lastEmptySuccessor int32 // the latest such task that takes no time, or the source
}

func (c *pathCounter) tallyOf(task int32) *tally { return &c.tallies[c.tallyIndex[task]] }

func (c *pathCounter) countPathsTo(task int32) {
	start := c.sweeper.Start(taskgraph.Task(task))
	predecessors := c.criticalPredecessors(task, start)

	own := tally{PathCount: PathCount{Log10: math.Inf(-1)}}
	for _, predecessor := range predecessors {
		before := c.tallyOf(predecessor)

		// If the predecessor also leads here through a task of no length, its paths are counted as that task's.
		empty := before.lastEmptySuccessor
		if empty != graph.Source && c.tallyOf(empty).lastSuccessor == task {
			continue
		}
		own.add(before.PathCount)
	}

	if c.sweeper.Finish(taskgraph.Task(task)) == start {
		for _, predecessor := range predecessors {
			c.tallyOf(predecessor).lastEmptySuccessor = task
		}
	}
	c.tallyIndex[task] = int32(len(c.tallies))
	c.tallies = append(c.tallies, own)
}

// criticalPredecessors returns each task that comes just before this one on a longest path, once.
func (c *pathCounter) criticalPredecessors(task int32, start float64) []int32 {
	c.predecessors = c.predecessors[:0]

	for edge, end := c.edges.Into(task); edge < end; edge++ {
		from := c.edges.From[edge]
		gap := start - (c.sweeper.Finish(taskgraph.Task(from)) + c.edges.DelayOf(edge))
		isCritical := c.slack[from] <= c.tolerance && c.slack[task]+gap <= c.tolerance
		if isCritical && c.tallyOf(from).lastSuccessor != task {
			c.tallyOf(from).lastSuccessor = task
			c.predecessors = append(c.predecessors, from)
		}
	}
	return c.predecessors
}
