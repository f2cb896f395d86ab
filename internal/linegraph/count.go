package linegraph

import (
	"math"

	"github.com/pathtune/pathtune/internal/graph"
	"github.com/pathtune/pathtune/taskgraph"
)

// PathCount is a number of paths. It can be too large for Count, which is then +Inf, but never for its logarithm.
type PathCount struct {
	Count, Log10 float64
}

func (c *PathCount) add(other PathCount) {
	c.Count += other.Count
	high := max(c.Log10, other.Log10)
	low := min(c.Log10, other.Log10)
	c.Log10 = high
	if !math.IsInf(low, -1) {
		c.Log10 += math.Log10(1 + math.Pow(10, low-high))
	}
}

// pathsTo counts the longest paths from the source to one task without slack.
type pathsTo struct {
	PathCount
	countedFor int32 // the latest task that has counted these paths
	meeting    int32 // the latest task of no length that has
}

// pathCounter visits the tasks without slack in order.
type pathCounter struct {
	edges     *graph.Edges
	sweeper   *taskgraph.Sweeper
	slack     []float64
	tolerance float64

	counts []pathsTo
	index  []int32 // by task: its entry in counts
	tight  []int32 // scratch
}

// CountPaths counts the longest paths of the sweeper's latest sweep, whose slack is given.
// Two edges between the same tasks make one path, and so does a way that only skips a task of no length.
func CountPaths(g *taskgraph.Graph, sweeper *taskgraph.Sweeper, slack []float64, tolerance float64) PathCount {
	c := pathCounter{
		edges:     graph.Of(g).Edges,
		sweeper:   sweeper,
		slack:     slack,
		tolerance: tolerance,
		counts:    []pathsTo{{PathCount: PathCount{Count: 1}}},
		index:     make([]int32, len(slack)),
	}
	for task := int32(1); task <= c.edges.Sink(); task++ {
		if slack[task] <= tolerance {
			c.visit(task)
		}
	}
	return c.counts[len(c.counts)-1].PathCount
}

func (c *pathCounter) of(task int32) *pathsTo { return &c.counts[c.index[task]] }

func (c *pathCounter) visit(task int32) {
	start := c.sweeper.Start(taskgraph.Task(task))
	predecessors := c.tightPredecessors(task, start)

	own := PathCount{Log10: math.Inf(-1)}
	for _, from := range predecessors {
		before := c.of(from)
		isCountedThroughMeeting := before.meeting != 0 && c.of(before.meeting).countedFor == task
		if !isCountedThroughMeeting {
			own.add(before.PathCount)
		}
	}
	if c.sweeper.Finish(taskgraph.Task(task)) == start {
		for _, from := range predecessors {
			c.of(from).meeting = task
		}
	}

	c.index[task] = int32(len(c.counts))
	c.counts = append(c.counts, pathsTo{PathCount: own})
}

// tightPredecessors returns, once each, the tasks that come just before this one on a longest path.
func (c *pathCounter) tightPredecessors(task int32, start float64) []int32 {
	c.tight = c.tight[:0]
	for edge := c.edges.End[task-1]; edge < c.edges.End[task]; edge++ {
		from := c.edges.From[edge]
		if c.slack[from] > c.tolerance || c.of(from).countedFor == task {
			continue
		}
		gap := start - (c.sweeper.Finish(taskgraph.Task(from)) + c.edges.DelayOf(edge))
		if c.slack[task]+gap <= c.tolerance {
			c.tight = append(c.tight, from)
			c.of(from).countedFor = task
		}
	}
	return c.tight
}
