package core

import "slices"

// Node is some equal processors in a row, with no cost for edges between them.
type Node struct {
	First, Count int
	// Load is in order of time. Before the first there is none.
	Load []Load
}

// Load is the share of a node that others take from some time on.
type Load struct{ From, Share float64 }

// After returns when something ends that begins at start, and would take so long without load.
// With a load of one half from time 4 on, a task of 6 that starts at 0 ends at 8.
func (n *Node) After(start, time float64) float64 {
	freeShare := 1.0
	for _, load := range n.Load {
		if load.From > start {
			done := (load.From - start) * freeShare
			if done >= time {
				break
			}
			start = load.From
			time -= done
		}
		freeShare = 1 - load.Share
	}
	return start + time/freeShare
}

// FreeShare returns the share of the node that others leave at some time.
func (n *Node) FreeShare(at float64) float64 {
	share := 1.0
	for _, load := range n.Load {
		if load.From <= at {
			share = 1 - load.Share
		}
	}
	return share
}

// IsSteady reports whether the load stays the same between two times.
func (n *Node) IsSteady(from, to float64) bool {
	return !slices.ContainsFunc(n.Load, func(load Load) bool { return load.From > from && load.From < to })
}

// HasNodes reports whether any node has several processors.
func (p *Problem) HasNodes() bool { return p.Nodes != nil && len(p.Nodes) < p.Processors() }

// HasLoad reports whether any node ever has some.
func (p *Problem) HasLoad() bool {
	for _, node := range p.Nodes {
		if slices.ContainsFunc(node.Load, func(load Load) bool { return load.Share > 0 }) {
			return true
		}
	}
	return false
}
