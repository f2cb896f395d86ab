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
	var found []Edge
	seen := map[[2]int32]bool{}
	for q.Len() > 0 && len(found) < count {
		v := q.Next()
		if seen[[2]int32{v.node, v.origin}] {
			continue
		}
		if seen[[2]int32{v.node, v.origin}] = true; l.position[v.node] == offPath {
			expand(v)
		} else {
			found = append(found, l.edge(v.node, v.origin, v.distance))
		}
	}
	slices.SortStableFunc(found, func(a, b Edge) int { return cmp.Or(cmp.Compare(a.Slack, b.Slack), cmp.Compare(a.From, b.From)) })
	return found
}

// mostCountingSteps bounds Count to a few seconds. Only a long path that no barrier divides needs more.
const mostCountingSteps = 1 << 30

// Count returns the number of outside edges, or a number that they exceed.
// It follows 64 tasks of the path at a time, as bits, for as far as any of them reaches.
func (l *Line) Count() (count int64, exact bool) {
	lastUser := make([]int32, len(l.position))
	for task := int32(1); task <= l.edges.Sink(); task++ {
		for edge, end := l.incoming(task); edge < end; edge++ {
			lastUser[l.edges.From[edge]] = task
		}
	}
	reached, steps := make([]uint64, len(l.position)), int64(0)
	for block := range slices.Chunk(l.path, 64) {
		if steps > mostCountingSteps {
			return count, false
		}
		horizon := int32(0)
		for i, task := range block {
			reached[task], horizon = 1<<i, max(horizon, lastUser[task])
		}
		for task := block[0] + 1; task <= horizon; task++ {
			var set uint64
			for edge, end := l.incoming(task); edge < end; edge++ {
				if from := l.edges.From[edge]; reached[from] != 0 && !l.isPathStep(from, task) {
					set |= reached[from]
				}
				steps++
			}
			if l.position[task] != offPath {
				count += int64(bits.OnesCount64(set))
			} else if set != 0 {
				reached[task], horizon = set, max(horizon, lastUser[task])
			}
		}
		clear(reached[block[0]:max(horizon, block[len(block)-1])])
	}
	return count, true
}

// TightAround returns, for each real task of the path, an outside edge without slack that passes it, or nil.
func (l *Line) TightAround(tolerance float64) []*Edge {
	earliest := make([]int32, len(l.position)) // the first position from which a task is reached without a gap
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
		if earliest[task] = l.position[task]; l.position[task] == offPath {
			earliest[task] = departure(task)
		}
	}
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
	left := int32(0)
	for _, t := range append(slices.Clone(other), taskgraph.Task(l.edges.Sink())) {
		task := int32(t)
		if l.position[task] == offPath {
			continue
		}
		excess := sweeper.Start(t) - sweeper.Finish(taskgraph.Task(left))
		for i := l.position[left] + 1; i <= l.position[task]; i++ {
			excess -= l.start[l.path[i]] - l.finish[l.path[i-1]]
			if i < l.position[task] {
				excess -= sweeper.Duration(taskgraph.Task(l.path[i]))
			}
		}
		if excess > tolerance {
			worst, tolerance = new(l.edge(left, task, 0)), excess
		}
		left = task
	}
	return worst
}
