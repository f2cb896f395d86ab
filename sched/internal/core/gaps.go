package core

import "math/rand/v2"

// gaps holds the idle stretches of one processor in a treap by time. Each node knows the longest gap below it,
// so that the first one to fit a task is found in logarithmic time.
type gaps struct {
	root   *gap
	random rand.PCG
}

type gap struct {
	from, to    float64
	longest     float64
	priority    uint64
	left, right *gap
}

func (g *gap) update() *gap {
	g.longest = g.to - g.from
	for _, child := range [...]*gap{g.left, g.right} {
		if child != nil && child.longest > g.longest {
			g.longest = child.longest
		}
	}
	return g
}

func (g *gaps) add(from, to float64) {
	if to > from {
		g.root = g.root.insert((&gap{from: from, to: to, priority: g.random.Uint64()}).update())
	}
}

func (g *gap) insert(added *gap) *gap {
	switch {
	case g == nil:
		return added
	case added.from < g.from:
		if g.left = g.left.insert(added); g.left.priority > g.priority {
			top := g.left
			g.left = top.right
			top.right = g.update()
			return top.update()
		}
	default:
		if g.right = g.right.insert(added); g.right.priority > g.priority {
			top := g.right
			g.right = top.left
			top.left = g.update()
			return top.update()
		}
	}
	return g.update()
}

// first returns the earliest gap that holds a task which is ready at the given time, or nil.
func (g *gap) first(ready, length float64) *gap {
	if g == nil || g.longest < length {
		return nil
	}
	if g.from >= ready {
		if found := g.left.first(ready, length); found != nil {
			return found
		}
	}
	if max(g.from, ready)+length <= g.to {
		return g
	}
	return g.right.first(ready, length)
}

// fill takes a stretch out of the gap that holds it.
func (g *gaps) fill(holder *gap, start, finish float64) {
	end := holder.to
	holder.to = start
	g.root.refresh(holder)
	g.add(finish, end)
}

func (g *gap) refresh(changed *gap) {
	if g == nil {
		return
	}
	if changed.from <= g.from { // tasks of no length leave gaps that begin together
		g.left.refresh(changed)
	}
	if changed.from >= g.from {
		g.right.refresh(changed)
	}
	g.update()
}
