package linegraph

import (
	"math/bits"
	"slices"

	"github.com/pathtune/pathtune/internal/graph"
)

// mostCountingSteps bounds Count to a few seconds. Only a long path that no barrier divides needs more.
const mostCountingSteps = 1 << 30

// Count returns the number of outside edges, or if it is not exact a number that they exceed.
// It follows 64 tasks of the path at a time, one for each bit of a word, for as far as any of them reaches.
func (l *Line) Count() (count int64, exact bool) {
	counter := edgeCounter{
		Line:          l,
		lastSuccessor: make([]int32, len(l.position)),
		reachedFrom:   make([]uint64, len(l.position)),
	}
	for task := int32(graph.Source + 1); task <= l.edges.Sink(); task++ {
		for edge, end := l.edges.Into(task); edge < end; edge++ {
			counter.lastSuccessor[l.edges.From[edge]] = task
		}
	}

	for block := range slices.Chunk(l.path, 64) {
		if counter.steps > mostCountingSteps {
			return count, false
		}
		count += counter.countFrom(block)
	}
	return count, true
}

type edgeCounter struct {
	*Line
	lastSuccessor []int32  // by task
	reachedFrom   []uint64 // by task: a bit for each task of the block that leads to it by a way off the path
	steps         int64    // edges looked at so far
}

// countFrom counts the outside edges that leave the path at one of the block's tasks.
func (c *edgeCounter) countFrom(block []int32) (count int64) {
	horizon := int32(0) // no later task can be reached
	for bit, task := range block {
		c.reachedFrom[task] = 1 << bit
		horizon = max(horizon, c.lastSuccessor[task])
	}

	for task := block[0] + 1; task <= horizon; task++ {
		first, end := c.edges.Into(task)
		c.steps += int64(end - first)

		var origins uint64
		for _, from := range c.edges.From[first:end] {
			if c.reachedFrom[from] != 0 && !c.isPathStep(from, task) {
				origins |= c.reachedFrom[from]
			}
		}

		switch {
		case c.isOnPath(task):
			count += int64(bits.OnesCount64(origins))
		case origins != 0:
			c.reachedFrom[task] = origins
			horizon = max(horizon, c.lastSuccessor[task])
		}
	}

	clear(c.reachedFrom[block[0]:max(horizon, block[len(block)-1])])
	return count
}
