package timecost

import (
	"slices"

	"github.com/pathtune/pathtune/internal/base/meter"
)

// longestPaths has, by node, the longest way there from the first node, and from there to the last.
type longestPaths struct {
	head, tail []ticks
}

func (n *network) longestPaths(lengthOf func(link) ticks) longestPaths {
	p := longestPaths{head: make([]ticks, n.nodes), tail: slices.Repeat([]ticks{-endless}, n.nodes)}
	p.tail[n.nodes-1] = 0
	meter.Add(n.nodes)
	for _, id := range n.live {
		l := n.links[id]
		p.head[l.to] = max(p.head[l.to], p.head[l.from]+lengthOf(l))
	}
	for _, id := range slices.Backward(n.live) {
		l := n.links[id]
		p.tail[l.from] = max(p.tail[l.from], p.tail[l.to]+lengthOf(l))
	}
	return p
}

// dropNeedless drops the links with more slack than the horizon, and those that are on no longest path under any plan.
// That is so if the longest way over a link is shorter, with nothing saved, than another with all saved: a way through
// its section, from the start of that to its second node, or from its first node to the end of that.
func (n *network) dropNeedless(horizon ticks) {
	full := n.longestPaths(fullLength)
	floor := n.longestPaths(n.floorOf)
	sections := n.sectionBounds()
	n.live = slices.DeleteFunc(n.live, func(id int32) bool {
		l := n.links[id]
		s := sections[l.to]
		before := full.head[l.from] - full.head[s.first]
		after := full.tail[l.to] - full.tail[s.last]
		if before+l.length+after < floor.head[s.last]-floor.head[s.first] ||
			before+l.length < floor.head[l.to]-floor.head[s.first] ||
			l.length+after < floor.tail[l.from]-floor.tail[s.last] {
			return true
		}
		isBeyond := full.tail[0]-(full.head[l.from]+l.length+full.tail[l.to]) > horizon
		n.isPartial = n.isPartial || isBeyond
		return isBeyond
	})
	n.dropLooseEnds()
}

// dropLooseEnds drops the links that are on no path from the first node to the last.
func (n *network) dropLooseEnds() {
	isReached := make([]bool, n.nodes)
	isReached[0] = true
	for _, id := range n.live {
		l := n.links[id]
		isReached[l.to] = isReached[l.to] || isReached[l.from]
	}
	leadsOn := make([]bool, n.nodes)
	leadsOn[n.nodes-1] = true
	for _, id := range slices.Backward(n.live) {
		l := n.links[id]
		leadsOn[l.from] = leadsOn[l.from] || leadsOn[l.to]
	}
	n.live = slices.DeleteFunc(n.live, func(id int32) bool { return !isReached[n.links[id].from] || !leadsOn[n.links[id].to] })
}
