package testgraph

import (
	"slices"

	"github.com/pathtune/pathtune/taskgraph"
)

// Ends names an outside edge by the ids of its tasks. The start and the end of the run have none.
type Ends struct{ From, To string }

// EndsOf takes task 0, and any after the last, for the start or the end of the run.
func EndsOf(g *taskgraph.Graph, from, to taskgraph.Task) Ends {
	id := func(task taskgraph.Task) string {
		if task == 0 || int(task) > g.Len() {
			return ""
		}
		return g.ID(task)
	}
	return Ends{From: id(from), To: id(to)}
}

// OutsideEdges returns the weights of all outside edges, by the construction in Keller's paper: from each task of the
// critical path, the longest way to each other that avoids the path.
func OutsideEdges(g *taskgraph.Graph, path []taskgraph.Task) map[Ends]float64 {
	incoming := edgesWithSourceAndSink(g)
	sink := taskgraph.Task(g.Len() + 1)
	line := slices.Concat([]taskgraph.Task{0}, path, []taskgraph.Task{sink})
	weights := map[Ends]float64{}
	for i, start := range line[:len(line)-1] {
		// An edge to the next task of the path is no way round it, and neither is one that only skips a meeting point.
		next := line[i+1]
		nextIsMeeting := next != sink && g.Processor(next) == taskgraph.None && len(slices.Collect(g.Work(next))) == 0
		reached := map[taskgraph.Task]float64{start: 0}
		for task := start + 1; task <= sink; task++ {
			followsStart := task == next || nextIsMeeting && task == line[i+2]
			longest := -1.0
			for _, edge := range incoming[task] {
				if before, isReached := reached[edge.From]; isReached && (edge.From != start || !followsStart) {
					longest = max(longest, before+edge.Delay)
				}
			}

			switch {
			case longest < 0:
			case slices.Contains(line, task):
				weights[EndsOf(g, start, task)] = longest
			default:
				reached[task] = longest + taskgraph.Job{Work: slices.Collect(g.Work(task))}.Time()
			}
		}
	}
	return weights
}

// edgesWithSourceAndSink returns the edges into each task.
func edgesWithSourceAndSink(g *taskgraph.Graph) [][]taskgraph.Edge {
	sink := g.Len() + 1
	incoming := make([][]taskgraph.Edge, sink+1)
	hasSuccessor := make([]bool, sink)
	for task := range g.Tasks() {
		incoming[task] = slices.Collect(g.Edges(task))
		if incoming[task] == nil {
			incoming[task] = []taskgraph.Edge{{From: 0}}
		}
		for _, edge := range incoming[task] {
			hasSuccessor[edge.From] = true
		}
	}

	for task := range g.Tasks() {
		if !hasSuccessor[task] {
			incoming[sink] = append(incoming[sink], taskgraph.Edge{From: task})
		}
	}
	return incoming
}
