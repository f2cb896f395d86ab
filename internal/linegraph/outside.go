package linegraph

import (
	"cmp"
	"math"
	"math/bits"
	"slices"

	"github.com/pathtune/pathtune/taskgraph"
)

// Tightest returns up to count outside edges with the least slack, in order of slack.
// It searches backwards from every task of the path at once, nearest first, and stops when it has enough.
func (l *Line) Tightest(count int) []Edge {
	q := newQueue()
	expand := func(v visit) {
		for edge, end := l.incoming(v.node); edge < end; edge++ {
			if from := l.edges.From[edge]; !l.isPathStep(from, v.node) {
				q.add(visit{distance: v.distance + l.gap(edge, v.node), node: from, origin: v.origin})
			}
		}
	}
	for _, task := range l.path[1:] {
		expand(visit{node: task, origin: task})
	}

	type ends struct{ from, to int32 }
	var found []Edge
	seen := map[ends]bool{}
	for q.Len() > 0 && len(found) < count {
		v := q.Next()
		way := ends{from: v.node, to: v.origin}
		if seen[way] {
			continue
		}
		seen[way] = true
		if l.position[v.node] == offPath {
			expand(v)
		} else {
			found = append(found, l.edge(v.node, v.origin, v.distance))
		}
	}
	slices.SortStableFunc(found, func(a, b Edge) int { return cmp.Or(cmp.Compare(a.Slack, b.Slack), cmp.Compare(a.From, b.From)) })
	return found
}

const (
	// mostCountingSteps bounds Count to a few seconds. Only a long path that no barrier divides needs more.
	mostCountingSteps = 1 << 30
	// tasksAtOnce is the number of bits in a word.
	tasksAtOnce = 64
)

// Count returns the number of outside edges, or a number that they exceed.
// It follows a block of the path's tasks at a time, as bits, for as far as any of them reaches.
func (l *Line) Count() (count int64, exact bool) {
	lastSuccessor := l.lastSuccessors()
	reachedFrom := make([]uint64, len(l.position)) // by task: a bit for each task of the block
	var steps int64
	for block := range slices.Chunk(l.path, tasksAtOnce) {
		if steps > mostCountingSteps {
			return count, false
		}

		var horizon int32 // no later task is reached from the block
		for i, task := range block {
			reachedFrom[task] = 1 << i
			horizon = max(horizon, lastSuccessor[task])
		}
		for task := block[0] + 1; task <= horizon; task++ {
			var origins uint64
			for edge, end := l.incoming(task); edge < end; edge++ {
				if from := l.edges.From[edge]; reachedFrom[from] != 0 && !l.isPathStep(from, task) {
					origins |= reachedFrom[from]
				}
				steps++
			}
			if l.position[task] != offPath {
				count += int64(bits.OnesCount64(origins))
			} else if origins != 0 {
				reachedFrom[task] = origins
				horizon = max(horizon, lastSuccessor[task])
			}
		}
		clear(reachedFrom[block[0]:max(horizon, block[len(block)-1])])
	}
	return count, true
}

// lastSuccessors returns for each task the last one that waits for it.
func (l *Line) lastSuccessors() []int32 {
	last := make([]int32, len(l.position))
	for task := int32(1); task <= l.edges.Sink(); task++ {
		for edge, end := l.incoming(task); edge < end; edge++ {
			last[l.edges.From[edge]] = task
		}
	}
	return last
}

// TightAround returns, for each real task of the path, an outside edge without slack that passes it, or nil.
func (l *Line) TightAround(tolerance float64) []*Edge {
	// A task's departure is the first position on the path from which it is reached without a gap, and not along the path.
	// That is what earliest has for the tasks off the path, and for those on it their own position.
	earliest := make([]int32, len(l.position))
	departure := func(task int32) int32 {
		first := int32(math.MaxInt32)
		for edge, end := l.incoming(task); edge < end; edge++ {
			if from := l.edges.From[edge]; l.gap(edge, task) <= tolerance && !l.isPathStep(from, task) {
				first = min(first, earliest[from])
			}
		}
		return first
	}
	for task := int32(1); task <= l.edges.Sink(); task++ {
		earliest[task] = l.position[task]
		if l.position[task] == offPath {
			earliest[task] = departure(task)
		}
	}

	// Position i of the path is entry i-1 here, since the source is left out.
	around := make([]*Edge, len(l.path)-2)
	covered := int32(len(l.path)) - 1 // positions from here on have been dealt with
	for i := int32(len(l.path)) - 1; i > 0; i-- {
		covered = min(covered, i)
		if first := departure(l.path[i]); first < covered-1 {
			edge := l.edge(l.path[first], l.path[i], 0)
			for ; first < covered-1; covered-- {
				around[covered-2] = &edge
			}
		}
	}
	return around
}

// WorstDetour returns where another path leaves this one and beats it by most, at the times of another sweep.
// The other path must be a longest one there. The edge is described at this line's own times.
func (l *Line) WorstDetour(sweeper *taskgraph.Sweeper, other []taskgraph.Task, tolerance float64) *Edge {
	var worst *Edge
	worstExcess := tolerance
	left := int32(0) // the latest task that both paths have
	for _, t := range append(slices.Clone(other), taskgraph.Task(l.edges.Sink())) {
		task := int32(t)
		if l.position[task] == offPath {
			continue
		}

		// From the other path's time between the two tasks, take this path's gaps and durations.
		excess := sweeper.Start(t) - sweeper.Finish(taskgraph.Task(left))
		for i := l.position[left] + 1; i <= l.position[task]; i++ {
			excess -= l.start[l.path[i]] - l.finish[l.path[i-1]]
			if i < l.position[task] {
				excess -= sweeper.Duration(taskgraph.Task(l.path[i]))
			}
		}
		if excess > worstExcess {
			worst = new(l.edge(left, task, 0))
			worstExcess = excess
		}
		left = task
	}
	return worst
}
