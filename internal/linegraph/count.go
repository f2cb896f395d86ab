package linegraph

import (
	"math"

	"github.com/pathtune/pathtune/internal/graph"
	"github.com/pathtune/pathtune/taskgraph"
)

// CountPaths counts the longest paths of the sweeper's latest sweep, whose slack is given.
// Their number can pass what a float64 holds, so its logarithm to base 10 comes too.
// Two edges between the same tasks make one path, and so does a way that only skips a task of no length.
func CountPaths(g *taskgraph.Graph, sweeper *taskgraph.Sweeper, slack []float64, tolerance float64) (count, log10 float64) {
	type tally struct {
		count, log10 float64
		countedFor   int32 // the latest task that has counted this one's paths
		meeting      int32 // the latest task of no length that has
	}
	edges := graph.Of(g).Edges
	index := make([]int32, len(slack)) // into tallies, for the tasks without slack
	tallies := []tally{{count: 1}}
	var tight []int32
	for task := int32(1); task <= edges.Sink(); task++ {
		if slack[task] > tolerance {
			continue
		}
		start := sweeper.Start(taskgraph.Task(task))
		tight = tight[:0]
		for edge := edges.End[task-1]; edge < edges.End[task]; edge++ {
			from := edges.From[edge]
			isTight := slack[from] <= tolerance && slack[task]+(start-(sweeper.Finish(taskgraph.Task(from))+edges.DelayOf(edge))) <= tolerance
			if isTight && tallies[index[from]].countedFor != task {
				tight, tallies[index[from]].countedFor = append(tight, from), task
			}
		}
		own := tally{log10: math.Inf(-1)}
		for _, from := range tight {
			before := &tallies[index[from]]
			if before.meeting == 0 || tallies[index[before.meeting]].countedFor != task {
				own.count += before.count
				high, low := max(own.log10, before.log10), min(own.log10, before.log10)
				if own.log10 = high; !math.IsInf(low, -1) {
					own.log10 += math.Log10(1 + math.Pow(10, low-high))
				}
			}
		}
		for _, from := range tight {
			if sweeper.Finish(taskgraph.Task(task)) == start {
				tallies[index[from]].meeting = task
			}
		}
		index[task], tallies = int32(len(tallies)), append(tallies, own)
	}
	last := tallies[len(tallies)-1]
	return last.count, last.log10
}
