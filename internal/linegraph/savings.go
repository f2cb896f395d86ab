package linegraph

import (
	"math"
	"slices"
)

// Savings solves Keller's program where every task has a variable of its own: it returns how much to take off each real
// task of the path, at most most[i], so that the path stays a longest one and is as short as can be.
//
// Each outside edge limits the sum of the savings that it passes to its slack. Those are differences of the sums from
// a task to the end, so the largest sums are the distances of a shortest-path search.
func (l *Line) Savings(most []float64) []float64 {
	distance := slices.Repeat([]float64{math.Inf(1)}, 2*len(l.position))
	q := newQueue()
	reach := func(node int32, d float64) {
		if d < distance[node] {
			distance[node] = d
			q.add(visit{distance: d, node: node})
		}
	}

	reach(startNode(l.edges.Sink()), 0)
	for q.Len() > 0 {
		v := q.Next()
		task := taskOfNode(v.node)
		position := l.position[task]
		switch {
		case v.distance > distance[v.node]: // it was reached by a shorter way since
			continue
		case position != offPath && v.node == finishNode(task):
			reach(startNode(l.path[position+1]), v.distance) // nothing is saved on an edge
			if position > 0 {
				reach(startNode(task), v.distance+most[position-1])
			}
			continue
		case position != offPath && task != l.edges.Sink():
			reach(finishNode(task), v.distance) // no saving is negative
		}
		for edge, end := l.incoming(task); edge < end; edge++ {
			reach(finishNode(l.edges.From[edge]), v.distance+l.gap(edge, task))
		}
	}

	savings := make([]float64, len(most))
	for i := range savings {
		task := l.path[i+1]
		savings[i] = min(most[i], distance[startNode(task)]-distance[finishNode(task)])
	}
	return savings
}

// The search has a node for the finish of each task, and one for its start, which only the tasks of the path need.
func finishNode(task int32) int32 { return 2 * task }
func startNode(task int32) int32  { return 2*task + 1 }
func taskOfNode(node int32) int32 { return node / 2 }
