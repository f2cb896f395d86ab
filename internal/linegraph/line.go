// Package linegraph sees a graph from one critical path, as Keller's method does.
//
// An outside edge is the longest way between two tasks of the path that touches no other task of it. There can be one for
// every pair, so they are never all built. Everything here works on gaps instead: an edge's gap is how long before its
// task's start it is ready. Gaps are never negative, and along a way round the path they add up to that way's slack.
package linegraph

import (
	"github.com/pathtune/pathtune/internal/graph"
	"github.com/pathtune/pathtune/taskgraph"
)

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
	edges, work := graph.Of(g).Edges, graph.Of(g).Work
	tasks := len(edges.Processor)
	l := &Line{edges: edges, work: work, start: make([]float64, tasks), finish: make([]float64, tasks), path: []int32{0}, position: make([]int32, tasks)}
	for t := taskgraph.Task(1); int(t) < tasks; t++ {
		l.start[t], l.finish[t], l.position[t] = sweeper.Start(t), sweeper.Finish(t), offPath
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

func (l *Line) gap(edge uint32, task int32) float64 {
	return l.start[task] - (l.finish[l.edges.From[edge]] + l.edges.DelayOf(edge))
}

// isPathStep reports whether an edge joins neighbours on the path, or two that have only a meeting point between them.
func (l *Line) isPathStep(from, to int32) bool {
	first, last := l.position[from], l.position[to]
	return first != offPath && (first+1 == last || first+2 == last && graph.IsMeeting(l.edges, l.work, l.path[first+1]))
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
