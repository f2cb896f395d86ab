package linegraph

import (
	"cmp"
	"math"
	"slices"

	"github.com/pathtune/pathtune/internal/graph"
	"github.com/pathtune/pathtune/taskgraph"
)

// Tightest returns up to count outside edges with the least slack, in order of slack.
// It searches backwards from every task of the path at once, nearest first, and stops when it has enough.
func (l *Line) Tightest(count int) []Edge {
	// A visit's node is a task, its origin the task of the path where its search began, and its distance the gaps between.
	pending := newQueue()
	goBackFrom := func(v visit) {
		for edge, end := l.edges.Into(v.node); edge < end; edge++ {
			if from := l.edges.From[edge]; !l.isPathStep(from, v.node) {
				pending.add(visit{distance: v.distance + l.gap(edge, v.node), node: from, origin: v.origin})
			}
		}
	}
	for _, task := range l.path[1:] {
		goBackFrom(visit{node: task, origin: task})
	}

	type way struct{ from, to int32 }
	isSeen := map[way]bool{}
	var found []Edge
	for pending.Len() > 0 && len(found) < count {
		nearest := pending.Next()
		reached := way{from: nearest.node, to: nearest.origin}
		if isSeen[reached] {
			continue
		}
		isSeen[reached] = true

		if l.isOnPath(reached.from) {
			found = append(found, l.outsideEdge(reached.from, reached.to, nearest.distance))
		} else {
			goBackFrom(nearest)
		}
	}

	slices.SortStableFunc(found, func(a, b Edge) int {
		return cmp.Or(cmp.Compare(a.Slack, b.Slack), cmp.Compare(a.From, b.From))
	})
	return found
}

// TightAround returns, for each real task of the path, an outside edge without slack that passes it, or nil.
func (l *Line) TightAround(tolerance float64) []*Edge {
	// For a task off the path, departure is the first position on it from which a way without gaps leads there.
	departure := make([]int32, len(l.position))
	firstDeparture := func(task int32) int32 {
		first := int32(math.MaxInt32)
		for edge, end := l.edges.Into(task); edge < end; edge++ {
			from := l.edges.From[edge]
			if l.gap(edge, task) <= tolerance && !l.isPathStep(from, task) {
				first = min(first, departure[from])
			}
		}
		return first
	}
	for task := int32(graph.Source + 1); task <= l.edges.Sink(); task++ {
		if l.isOnPath(task) {
			departure[task] = l.position[task]
		} else {
			departure[task] = firstDeparture(task)
		}
	}

	// Going backwards, each edge is given to those of the tasks that it passes which have none yet.
	sinkPosition := int32(len(l.path)) - 1
	around := make([]*Edge, sinkPosition) // by position
	lastOpen := sinkPosition - 1          // all later positions are settled
	for arrival := sinkPosition; arrival > 0; arrival-- {
		lastOpen = min(lastOpen, arrival-1)
		first := firstDeparture(l.path[arrival])
		if first >= lastOpen {
			continue
		}
		edge := l.outsideEdge(l.path[first], l.path[arrival], 0)
		for ; lastOpen > first; lastOpen-- {
			around[lastOpen] = &edge
		}
	}
	return around[1:] // without the source
}

// WorstDetour returns where another path leaves this one and beats it by most, at the times of another sweep.
// The other path must be a longest one there. The edge is described at this line's own times.
// It is nil if no detour wins by more than the tolerance.
func (l *Line) WorstDetour(sweeper *taskgraph.Sweeper, other []taskgraph.Task, tolerance float64) *Edge {
	var worst *Edge
	worstExcess := tolerance

	lastShared := int32(graph.Source)
	for _, task := range append(slices.Clone(other), taskgraph.Task(l.edges.Sink())) {
		shared := int32(task)
		if !l.isOnPath(shared) {
			continue
		}
		if excess := l.excessOverPath(sweeper, lastShared, shared); excess > worstExcess {
			worst = new(l.outsideEdge(lastShared, shared, 0))
			worstExcess = excess
		}
		lastShared = shared
	}
	return worst
}

// excessOverPath returns how much more time lies between two tasks of the path, in another sweep, than the path needs.
func (l *Line) excessOverPath(sweeper *taskgraph.Sweeper, from, to int32) float64 {
	excess := sweeper.Start(taskgraph.Task(to)) - sweeper.Finish(taskgraph.Task(from))

	for position := l.position[from] + 1; position <= l.position[to]; position++ {
		task := l.path[position]
		delay := l.start[task] - l.finish[l.path[position-1]] // which no improvement changes
		excess -= delay
		if task != to {
			excess -= sweeper.Duration(taskgraph.Task(task))
		}
	}
	return excess
}
