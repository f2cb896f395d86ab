package timecost

import (
	"cmp"
	"math"
	"slices"

	"github.com/pathtune/pathtune/internal/base/meter"
)

// flowNoise is the share of the whole flow within which a channel counts as full or empty. It is some hundred roundings.
const flowNoise = 1e-13

// noNode is the parent of the first node.
const noNode = -1

// flow is a flow of a given size, which is the price of time, with a spanning tree. A primal network simplex improves both (settle.go).
//
// The tree stays strongly feasible: more flow can go from the first node to any other along it. That keeps ties from sending
// the simplex in circles (Cunningham, "A network simplex method", 1976).
type flow struct {
	*network
	price float64

	// Nodes are numbered anew by their time, so that those of a cycle lie close together. Channels are in order of their second node.
	tree     []treeNode
	channels []channel
	gates    []gate // by channel

	// The nodes whose mark is the stamp have a valid time. They all hang from top.
	stamp int
	top   int32

	// Scratch
	stack    []int32
	suspects []suspect
	cycle    []hop

	work int
}

// channel is a live link with its flow, which lies between the prices of two pieces. Those before `next` are saved.
type channel struct {
	id               int32
	first, next, end int32 // of its pieces
	length           ticks
	flow             float64
	low, high        float64
}

// gate is all that is needed to see whether a channel's flow suits the times of its nodes: they must be from least to most apart.
// In the tree that holds by itself, and the gate is wide open.
type gate struct {
	from, to    int32
	least, most ticks
}

type treeNode struct {
	parent int32
	via    int32 // the channel
	lag    ticks // how long after its parent it comes

	mark int
	time ticks // from an arbitrary zero
}

// newFlow sends all along a longest path, in the tree of longest paths.
func newFlow(net *network, price float64) *flow {
	earliest := net.longestPaths(fullLength).head
	number, nodes := net.numberByTime(earliest)
	f := &flow{network: net, price: price, tree: slices.Repeat([]treeNode{{parent: noNode, via: noBranch}}, nodes)}
	f.listChannels(number)
	for i, c := range f.channels {
		l := net.links[c.id]
		if earliest[l.from]+l.length == earliest[l.to] {
			f.tree[number[l.to]] = treeNode{parent: number[l.from], via: int32(i), lag: l.length}
		}
	}

	flows := make([]float64, len(f.channels))
	for node := f.lastNode(); node != 0; node = f.tree[node].parent {
		flows[f.tree[node].via] = price
	}
	f.restart(price, flows)
	return f
}

// numberByTime numbers the nodes that live links touch. Each link still leads to a higher number.
func (n *network) numberByTime(times []ticks) (number []int32, count int) {
	type timedNode struct {
		time ticks
		node int32
	}
	order := []timedNode{{}}
	for _, id := range n.live {
		if to := n.links[id].to; to != order[len(order)-1].node {
			order = append(order, timedNode{time: times[to], node: to})
		}
	}
	slices.SortFunc(order, func(a, b timedNode) int { return cmp.Or(cmp.Compare(a.time, b.time), int(a.node-b.node)) })

	number = make([]int32, n.nodes)
	for i, entry := range order {
		number[entry.node] = int32(i)
	}
	return number, len(order)
}

func (f *flow) listChannels(number []int32) {
	f.channels = make([]channel, len(f.live))
	f.gates = make([]gate, len(f.live))
	for i, id := range sortedByNode(f.live, len(f.tree), func(id int32) int32 { return number[f.links[id].to] }) {
		l := f.links[id]
		f.channels[i] = channel{id: id, first: l.first, next: l.first, end: l.end, length: l.length}
		f.gates[i] = gate{from: number[l.from], to: number[l.to]}
		f.noteBounds(&f.channels[i])
	}
}

func (f *flow) lastNode() int32 { return int32(len(f.tree) - 1) }

// restart takes another flow, and keeps the tree. The flow must use every channel that the present one uses.
func (f *flow) restart(price float64, flows []float64) {
	meter.Add(len(f.tree))
	f.price = price
	for i, amount := range flows {
		c := &f.channels[i]
		c.flow = max(0, amount)
		for f.isFull(c) {
			f.cross(int32(i), 1)
		}
		isBackward := f.childOf(int32(i)) == f.gates[i].from
		for c.flow < c.low-f.noise() || isBackward && f.isEmpty(c) && f.spanBeyond(c, -1) < endless {
			f.cross(int32(i), -1)
		}
		f.noteGate(int32(i))
	}
}

func (f *flow) noise() float64 { return flowNoise * f.price }

func (f *flow) isFull(c *channel) bool { return c.flow >= c.high-f.noise() }

func (f *flow) isEmpty(c *channel) bool { return c.flow <= c.low+f.noise() }

// childOf returns the node that hangs from a channel, or noNode if that is not in the tree.
func (f *flow) childOf(i int32) int32 {
	g := &f.gates[i]
	switch {
	case f.tree[g.to].via == i:
		return g.to
	case f.tree[g.from].via == i:
		return g.from
	}
	return noNode
}

// spanBeyond returns by how much a channel's length changes if its flow passes the upper bound, for 1, or the lower, for -1.
func (f *flow) spanBeyond(c *channel, direction int32) ticks {
	switch {
	case direction > 0:
		return f.pieces[c.next].span
	case c.next > c.first:
		return f.pieces[c.next-1].span
	}
	return math.MaxInt64
}

// cross saves a channel's next piece, or gives back the last.
func (f *flow) cross(i, direction int32) {
	c := &f.channels[i]
	c.length -= ticks(direction) * f.spanBeyond(c, direction)
	c.next += direction
	f.noteBounds(c)
	if child := f.childOf(i); child != noNode {
		f.tree[child].lag = f.lagOf(child, i)
	}
}

func (f *flow) lagOf(child, via int32) ticks {
	if f.gates[via].to == child {
		return f.channels[via].length
	}
	return -f.channels[via].length
}

func (f *flow) noteBounds(c *channel) {
	c.low = 0
	c.high = math.Inf(1)
	if c.next > c.first {
		c.low = f.pieces[c.next-1].price
	}
	if c.next < c.end {
		c.high = f.pieces[c.next].price
	}
}

func (f *flow) noteGate(i int32) {
	c := &f.channels[i]
	g := &f.gates[i]
	if f.childOf(i) != noNode {
		g.least = math.MinInt64
		g.most = math.MaxInt64
		return
	}
	g.least = c.length
	g.most = c.length
	if f.isFull(c) {
		g.least -= f.spanBeyond(c, 1)
	}
	if f.isEmpty(c) {
		g.most += min(f.spanBeyond(c, -1), math.MaxInt64-c.length)
	}
}

// bound is as that of a merger.
func (f *flow) bound() float64 {
	excess := make([]float64, len(f.tree))
	excess[0] = f.price
	excess[f.lastNode()] = -f.price
	sum := 0.0
	for i, c := range f.channels {
		amount := max(0, c.flow)
		excess[f.gates[i].from] -= amount
		excess[f.gates[i].to] += amount
		sum += f.leastCost(f.links[c.id], amount)
	}
	return boundIfBalanced(sum, excess, f.price)
}
