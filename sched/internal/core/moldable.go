package core

import (
	"math"
	"slices"

	"github.com/pathtune/pathtune/taskgraph"
)

// Shape is a task's time on several processors of speed 1.
type Shape struct {
	// Scaling is nil for a task that always takes Fixed.
	Scaling     *taskgraph.Scaling
	Fixed, Unit float64
	// Least and Most are the processors that it can use. They are within the platform's.
	Least, Most int
}

// Time returns that on so many processors.
func (s *Shape) Time(processors int) float64 {
	if s.Scaling == nil {
		return s.Fixed
	}
	return s.Fixed + float64(s.Unit*s.Scaling.Time(processors))
}

// IsMoldable reports whether any task can use more than one processor.
func (p *Problem) IsMoldable() bool {
	for i := range p.Shapes {
		if p.Shapes[i].Most > 1 {
			return true
		}
	}
	return false
}

// Levels returns for each task the most edges on a path to it.
func (p *Problem) Levels() (levels []int, count int) {
	levels = make([]int, p.Tasks())
	for task, preds := range p.Preds {
		for _, edge := range preds {
			levels[task] = max(levels[task], levels[edge.Task]+1)
		}
		count = max(count, levels[task]+1)
	}
	return levels, count
}

// Node is some equal processors in a row, with no cost for edges between them.
type Node struct {
	First, Count int
	Load         []Load
}

// Load is the share of a node that others take from some time on.
type Load struct{ From, Share float64 }

// After returns when something ends that begins at start, and would take so long without load.
func (n *Node) After(start, time float64) float64 {
	left := 1.0
	for _, load := range n.Load {
		if load.From > start {
			done := (load.From - start) * left
			if done >= time {
				break
			}
			start, time = load.From, time-done
		}
		left = 1 - load.Share
	}
	return start + time/left
}

// Left returns the share of the node that is free at some time.
func (n *Node) Left(at float64) float64 {
	left := 1.0
	for _, load := range n.Load {
		if load.From <= at {
			left = 1 - load.Share
		}
	}
	return left
}

// HasNodes reports whether any node has several processors.
func (p *Problem) HasNodes() bool { return p.Nodes != nil && len(p.Nodes) < p.Processors() }

// HasLoad reports whether any node ever has some.
func (p *Problem) HasLoad() bool {
	return slices.ContainsFunc(p.Nodes, func(n Node) bool { return slices.ContainsFunc(n.Load, func(l Load) bool { return l.Share > 0 }) })
}

// IsSteady reports whether the load stays the same between two times.
func (n *Node) IsSteady(from, to float64) bool {
	for _, load := range n.Load {
		if load.From > from && load.From < to {
			return false
		}
	}
	return true
}

// Evolution has the settings of EMTS. Its fields are those of sched.Evolution, which documents them.
type Evolution struct {
	Parents, Offspring, Generations int
	Mutation, Shrink                float64
	ShrinkSpread, GrowSpread        float64
	Delta                           float64
	UntilStopped                    bool
	Workers                         int
}

// Layer has the fields of sched.Layer, with tasks for its jobs.
type Layer struct {
	Jobs                 []int
	Migratable, Migrated int
	Start, Finish        float64
	Bound                float64
}

// Infinite is a makespan that any schedule beats.
var Infinite = math.Inf(1)
