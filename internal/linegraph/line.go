package linegraph

import (
	"github.com/pathtune/pathtune/internal/graph"
	"github.com/pathtune/pathtune/taskgraph"
)

// offPath is the position of a task that is not on the path.
const offPath = -1

// Line is a graph at the times of one sweep, with a longest path of that sweep.
type Line struct {
	edges *graph.Edges
	work  *graph.Work

	path     []int32   // its tasks, from the source to the sink
	position []int32   // by task: its index in path, or offPath
	start    []float64 // by task
	finish   []float64 // by task
}

// New takes the times of the sweeper's latest sweep, and the real tasks of a longest path in it.
func New(g *taskgraph.Graph, sweeper *taskgraph.Sweeper, path []taskgraph.Task) *Line {
	arrays := graph.Of(g)
	tasks := len(arrays.Edges.Processor)
	l := &Line{
		edges:    arrays.Edges,
		work:     arrays.Work,
		position: make([]int32, tasks),
		start:    make([]float64, tasks),
		finish:   make([]float64, tasks),
	}
	for task := taskgraph.Task(graph.Source + 1); int(task) < tasks; task++ {
		l.position[task] = offPath
		l.start[task] = sweeper.Start(task)
		l.finish[task] = sweeper.Finish(task)
	}

	l.path = append(l.path, graph.Source)
	for _, task := range path {
		l.path = append(l.path, int32(task))
	}
	l.path = append(l.path, l.edges.Sink())
	for position, task := range l.path {
		l.position[task] = int32(position)
	}
	return l
}

func (l *Line) isOnPath(task int32) bool { return l.position[task] != offPath }

// gap returns how long before a task's start an edge into it is ready.
func (l *Line) gap(edge uint32, task int32) float64 {
	return l.start[task] - (l.finish[l.edges.From[edge]] + l.edges.DelayOf(edge))
}

// isPathStep reports whether an edge joins neighbours on the path, or two that have only a meeting point between them.
func (l *Line) isPathStep(from, to int32) bool {
	if !l.isOnPath(from) {
		return false
	}
	next := l.position[from] + 1
	return l.position[to] == next || l.position[to] == next+1 && graph.IsMeeting(l.edges, l.work, l.path[next])
}

// Edge is an outside edge. Task 0 as From is the start of the run, and as To its end.
type Edge struct {
	From, To taskgraph.Task
	// Weight is the time of the tasks and edges on the way, without From and To.
	Weight float64
	// Slack is how much shorter that is than the path between From and To.
	Slack float64
}

func (l *Line) outsideEdge(from, to int32, slack float64) Edge {
	edge := Edge{
		From:   taskgraph.Task(from),
		To:     taskgraph.Task(to),
		Weight: max(0, l.start[to]-l.finish[from]-slack),
		Slack:  slack,
	}
	if to == l.edges.Sink() {
		edge.To = 0
	}
	return edge
}
