package core

import "math/rand/v2"

// gapTree holds the idle stretches of one processor, so that the first one to fit a task is found in logarithmic time.
//
// It is a treap: a search tree by time, which stays balanced because it is also a heap by random priority.
// Each node knows the longest gap below it, so a search passes over the subtrees that have no room.
type gapTree struct {
	root   *gap
	random rand.PCG
}

type gap struct {
	from, to    float64
	longest     float64 // of this gap and all below it
	priority    uint64
	left, right *gap
}

// add notes an idle stretch, unless it is empty.
func (t *gapTree) add(from, to float64) {
	if to > from {
		added := &gap{from: from, to: to, longest: to - from, priority: t.random.Uint64()}
		t.root = t.root.insert(added)
	}
}

// fill takes a stretch out of the gap that holds it. What lies before stays in that gap, and what lies after becomes a new one.
func (t *gapTree) fill(holder *gap, start, finish float64) {
	end := holder.to
	holder.to = start
	t.root.updatePathTo(holder)
	t.add(finish, end)
}

// cut takes out of a gap as much of a stretch as lies within it.
func (t *gapTree) cut(holder *gap, from, to float64) {
	to = min(to, holder.to)
	switch {
	case from <= holder.from: // Gaps do not overlap, so it keeps its place among the others.
		holder.from = to
		t.root.updatePathTo(holder)
	case from < to:
		t.fill(holder, from, to)
	}
}

// firstFit returns the earliest gap that holds a task which is ready at the given time, or nil.
func (g *gap) firstFit(ready, length float64) *gap {
	if g == nil || g.longest < length {
		return nil
	}
	if g.from >= ready {
		if found := g.left.firstFit(ready, length); found != nil {
			return found
		}
	}
	if max(g.from, ready)+length <= g.to {
		return g
	}
	return g.right.firstFit(ready, length)
}

// insert returns the new root of the subtree.
func (g *gap) insert(added *gap) *gap {
	switch {
	case g == nil:
		return added
	case added.from < g.from:
		g.left = g.left.insert(added)
		if g.left.priority > g.priority {
			return g.rotateRight()
		}
	default:
		g.right = g.right.insert(added)
		if g.right.priority > g.priority {
			return g.rotateLeft()
		}
	}
	g.updateLongest()
	return g
}

func (g *gap) rotateRight() *gap {
	top := g.left
	g.left = top.right
	top.right = g
	g.updateLongest()
	top.updateLongest()
	return top
}

func (g *gap) rotateLeft() *gap {
	top := g.right
	g.right = top.left
	top.left = g
	g.updateLongest()
	top.updateLongest()
	return top
}

func (g *gap) updateLongest() {
	g.longest = g.to - g.from
	for _, child := range [...]*gap{g.left, g.right} {
		if child != nil && child.longest > g.longest {
			g.longest = child.longest
		}
	}
}

// updatePathTo follows a change of one gap's length.
// Tasks of no length leave gaps that begin together, so on a tie it may lie on either side.
func (g *gap) updatePathTo(changed *gap) {
	if g == nil {
		return
	}
	if changed.from <= g.from {
		g.left.updatePathTo(changed)
	}
	if changed.from >= g.from {
		g.right.updatePathTo(changed)
	}
	g.updateLongest()
}
