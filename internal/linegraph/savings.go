package linegraph

import (
	"math"
	"slices"

	"github.com/pathtune/pathtune/internal/graph"
)

// Savings solves Keller's program where every task has a variable of its own: it returns how much to take off each real
// task of the path, at most most[i], so that the path stays a longest one and is as short as can be.
//
// Each outside edge limits the sum of the savings that it passes to its slack. Those are differences of the sums from
// a task to the end, so the largest sums are the distances of a shortest-path search.
func (l *Line) Savings(most []float64) []float64 {
	// Node 2t is the finish of task t, and 2t+1 its start, which only the path's tasks need.
	distance := slices.Repeat([]float64{math.Inf(1)}, 2*len(l.position))
	q := newQueue()
	reach := func(node int32, d float64) {
		if d < distance[node] {
			distance[node] = d
			q.add(visit{distance: d, node: node})
		}
	}
	reach(2*l.edges.Sink()+1, 0)
	for q.Len() > 0 {
		v := q.Next()
		task, isStart := v.node/2, v.node%2 == 1
		position := l.position[task]
		switch {
		case v.distance > distance[v.node]:
			continue
		case position != offPath && !isStart:
			reach(2*l.path[position+1]+1, v.distance) // nothing is saved on an edge
			if position > 0 {
				reach(v.node+1, v.distance+most[position-1])
			}
			continue
		case position != offPath && task != l.edges.Sink():
			reach(v.node-1, v.distance) // no saving is negative
		}
		for edge, end := l.incoming(task); edge < end; edge++ {
			reach(2*l.edges.From[edge], v.distance+l.gap(edge, task))
		}
	}
	savings := make([]float64, len(most))
	for i := range savings {
		task := l.path[i+1]
		savings[i] = min(most[i], distance[2*task+1]-distance[2*task])
	}
	return savings
}

// WithoutRivals returns the edges with all other longest paths broken.
func (l *Line) WithoutRivals(slack []float64, tolerance float64) *graph.Edges {
	return l.without(func(edge uint32, task int32) bool {
		return slack[task]+l.gap(edge, task) <= tolerance && !l.isPathStep(l.edges.From[edge], task)
	})
}

// OnlyLongest returns the edges with all paths broken but the longest ones.
func (l *Line) OnlyLongest(slack []float64, tolerance float64) *graph.Edges {
	return l.without(func(edge uint32, task int32) bool { return slack[task]+l.gap(edge, task) > tolerance })
}

// without makes some edges start at the source instead, where they hold nothing back.
func (l *Line) without(isBroken func(edge uint32, task int32) bool) *graph.Edges {
	edges := l.edges.Rewirable()
	for task := int32(1); task <= edges.Sink(); task++ {
		for edge, end := l.incoming(task); edge < end; edge++ {
			if isBroken(edge, task) {
				if edges.From[edge] = 0; edges.Delay != nil {
					edges.Delay[edge] = 0
				}
			}
		}
	}
	return edges
}
