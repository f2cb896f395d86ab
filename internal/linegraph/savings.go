package linegraph

import (
	"math"
	"slices"

	"github.com/pathtune/pathtune/internal/graph"
)

// Savings solves Keller's program where every task has a variable of its own. It returns how much to take off each real
// task of the path, at most most[i], so that the path stays a longest one and is as short as can be.
//
// Let S(x) be the sum of the savings from a point x of the path to its end. Every limit bounds a difference of two such
// sums. An outside edge from a to b says S(finish of a) - S(start of b) <= its slack, and a task's own limit says
// S(start) - S(finish) <= most. The largest sums that keep such bounds are the distances of a shortest-path search.
func (l *Line) Savings(most []float64) []float64 {
	search := savingsSearch{
		Line:     l,
		most:     most,
		distance: slices.Repeat([]float64{math.Inf(1)}, 2*len(l.position)),
		pending:  newQueue(),
	}
	search.reach(startOf(l.edges.Sink()), 0)
	for search.pending.Len() > 0 {
		nearest := search.pending.Next()
		isOutdated := nearest.distance > search.distance[nearest.node]
		if !isOutdated {
			search.goOnFrom(nearest.node, nearest.distance)
		}
	}

	savings := make([]float64, len(most))
	for i := range savings {
		task := l.path[i+1]
		savings[i] = min(most[i], search.distance[startOf(task)]-search.distance[finishOf(task)])
	}
	return savings
}

// The search has two nodes for each task. Nothing is saved off the path, so a task there uses only its finish.
func finishOf(task int32) int32 { return 2 * task }
func startOf(task int32) int32  { return 2*task + 1 }
func taskOf(node int32) int32   { return node / 2 }

// savingsSearch is Dijkstra's search, from the end of the run.
type savingsSearch struct {
	*Line
	most     []float64
	distance []float64 // by node
	pending  *queue
}

func (s *savingsSearch) reach(node int32, distance float64) {
	if distance < s.distance[node] {
		s.distance[node] = distance
		s.pending.add(visit{distance: distance, node: node})
	}
}

// goOnFrom follows every bound that a node's sum puts on another's.
func (s *savingsSearch) goOnFrom(node int32, distance float64) {
	task := taskOf(node)

	if s.isOnPath(task) && node == finishOf(task) {
		position := s.position[task]
		s.reach(startOf(s.path[position+1]), distance) // nothing is saved on an edge
		if task != graph.Source {
			s.reach(startOf(task), distance+s.most[position-1])
		}
		return
	}

	if s.isOnPath(task) && task != s.edges.Sink() {
		s.reach(finishOf(task), distance) // no saving is negative
	}
	for edge, end := s.edges.Into(task); edge < end; edge++ {
		s.reach(finishOf(s.edges.From[edge]), distance+s.gap(edge, task))
	}
}
