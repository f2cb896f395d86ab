package timecost

import (
	"math"
	"slices"

	"github.com/pathtune/pathtune/internal/base/meter"
)

// hop is a channel of a cycle.
type hop struct {
	channel   int32
	direction int32 // 1 if the cycle raises its flow, or else -1
}

// pivot sends flow round the cycle that a channel closes in the tree, if its gate does not hold. The channel that blocks leaves the tree.
func (f *flow) pivot(entering int32) {
	g := f.gates[entering]
	apex, apart := f.meet(g.from, g.to)
	gain, direction := g.missOf(apart)
	if gain == 0 {
		return
	}
	c := &f.channels[entering]
	if direction > 0 && f.isFull(c) || direction < 0 && f.isEmpty(c) {
		f.cross(entering, direction)
	}

	// The cycle goes down from the apex to the tail, over to the head, and up again.
	tail, head := g.from, g.to
	if direction < 0 {
		tail, head = head, tail
	}
	f.cycle = f.appendClimb(f.cycle[:0], tail, apex, -1)
	slices.Reverse(f.cycle)
	ownPlace := len(f.cycle)
	f.cycle = append(f.cycle, hop{channel: entering, direction: direction})
	f.cycle = f.appendClimb(f.cycle, head, apex, 1)

	blocked := f.fillCycle(gain)
	leaving := f.cycle[blocked].channel
	switch {
	case blocked < ownPlace:
		f.rehang(tail, entering, leaving)
	case blocked > ownPlace:
		f.rehang(head, entering, leaving)
	}
	f.noteGate(entering)
	f.noteGate(leaving)
}

// meet returns the lowest node above two others, and how long after the first the second comes. The later of them climbs first.
func (f *flow) meet(first, second int32) (apex int32, apart ticks) {
	f.measureFrom(first)
	f.tree[second].mark = f.stamp
	f.tree[second].time = 0
	for steps := 1; ; steps++ {
		climber := &first
		sign := ticks(1)
		if second > first {
			climber = &second
			sign = -1
		}
		below := &f.tree[*climber]
		*climber = below.parent
		above := &f.tree[below.parent]
		time := below.time - below.lag
		if above.mark == f.stamp {
			f.work += steps
			meter.Add(steps)
			return below.parent, sign * (time - above.time)
		}
		above.mark = f.stamp
		above.time = time
	}
}

// appendClimb appends the way up from a node, for a flow that goes up, which is 1, or down, which is -1.
func (f *flow) appendClimb(cycle []hop, node, apex, direction int32) []hop {
	for node != apex {
		n := &f.tree[node]
		h := hop{channel: n.via, direction: direction}
		if n.parent < node {
			h.direction = -direction
		}
		cycle = append(cycle, h)
		node = n.parent
	}
	return cycle
}

// fillCycle sends flow as long as that gains, and returns the place of the channel that blocks it then.
// Each piece that is passed on the way takes its span off the gain.
func (f *flow) fillCycle(gain ticks) int {
	for {
		blocked, room := f.tightestHop()
		if room > f.noise() {
			for _, h := range f.cycle {
				f.channels[h.channel].flow += float64(float64(h.direction) * room) // the conversion forbids a fused multiply-add
			}
		}
		f.work += len(f.cycle)
		meter.Add(len(f.cycle))

		h := f.cycle[blocked]
		c := &f.channels[h.channel]
		c.flow = c.high
		if h.direction < 0 {
			c.flow = c.low
		}
		span := f.spanBeyond(c, h.direction)
		if span >= gain {
			return blocked
		}
		gain -= span
		f.cross(h.channel, h.direction)
	}
}

// tightestHop takes the first of equals, which keeps the tree strongly feasible.
func (f *flow) tightestHop() (place int, least float64) {
	least = math.Inf(1)
	noise := f.noise()
	for i, h := range f.cycle {
		c := &f.channels[h.channel]
		room := c.high - c.flow
		if h.direction < 0 {
			room = c.flow - c.low
		}
		if room <= noise {
			return i, 0
		}
		if room < least-noise {
			place, least = i, room
		}
	}
	return place, least
}

// rehang hangs a node from the entering channel, and turns round the way from there up to the one that leaves.
func (f *flow) rehang(node, entering, leaving int32) {
	parent := f.gates[entering].from + f.gates[entering].to - node
	hung := treeNode{parent: parent, via: entering, lag: f.lagOf(node, entering)}
	for hung.via != leaving {
		before := f.tree[node]
		f.tree[node] = hung
		hung = treeNode{parent: node, via: before.via, lag: -before.lag}
		node = before.parent
	}
}
