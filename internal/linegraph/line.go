package linegraph

import (
	"github.com/pathtune/pathtune/internal/graph"
	"github.com/pathtune/pathtune/taskgraph"
)

// TieTolerance is the share of the makespan within which paths of the unchanged run are equally long. It allows only for
// rounding, since a long trace has many paths within nanoseconds of the longest.
const TieTolerance = 1e-12

// offPath is the position of a task that is not on the path.
const offPath = -1

// Line is a graph at the times of one sweep, with a longest path of that sweep.
type Line struct {
	edges         *graph.Edges
	work          *graph.Work
	start, finish []float64
	path          []int32 // from the source to the sink
	position      []int32 // by task: its index in path, or offPath
}

// New takes the times of the sweeper's latest sweep, and the real tasks of a longest path in it.
func New(g *taskgraph.Graph, sweeper *taskgraph.Sweeper, path []taskgraph.Task) *Line {
	edges := graph.Of(g).Edges
	tasks := len(edges.Processor)
	l := &Line{
		edges:    edges,
		work:     graph.Of(g).Work,
		start:    make([]float64, tasks),
		finish:   make([]float64, tasks),
		path:     []int32{0},
		position: make([]int32, tasks),
	}
	for t := taskgraph.Task(1); int(t) < tasks; t++ {
		l.start[t] = sweeper.Start(t)
		l.finish[t] = sweeper.Finish(t)
		l.position[t] = offPath
	}

	for _, t := range path {
		l.path = append(l.path, int32(t))
	}
	l.path = append(l.path, edges.Sink())
	for i, t := range l.path {
		l.position[t] = int32(i)
	}
	return l
}

// incoming returns the range of the edges into a task other than the source.
func (l *Line) incoming(task int32) (first, end uint32) {
	return l.edges.End[task-1], l.edges.End[task]
}

// gap returns how long before the start of a task an edge into it is ready.
func (l *Line) gap(edge uint32, task int32) float64 {
	return l.start[task] - (l.finish[l.edges.From[edge]] + l.edges.DelayOf(edge))
}

// isPathStep reports whether an edge joins neighbours on the path, or two that have only a meeting point between them.
func (l *Line) isPathStep(from, to int32) bool {
	first := l.position[from]
	if first == offPath {
		return false
	}
	steps := l.position[to] - first
	return steps == 1 || steps == 2 && graph.IsMeeting(l.edges, l.work, l.path[first+1])
}

// Edge is an outside edge. Task 0 as From is the start of the run, and as To its end.
type Edge struct {
	From, To taskgraph.Task
	// Weight is the time of the tasks and edges on the way, without From and To.
	Weight float64
	// Slack is how much shorter that is than the path between From and To.
	Slack float64
}

func (l *Line) edge(from, to int32, slack float64) Edge {
	e := Edge{From: taskgraph.Task(from), To: taskgraph.Task(to), Slack: slack, Weight: max(0, l.start[to]-l.finish[from]-slack)}
	if to == l.edges.Sink() {
		e.To = 0
	}
	return e
}
