package timecost

import (
	"math"
	"slices"
)

// branch is a live link with its place in the solution.
//
// In the tree it is tight: its nodes are `length` apart, and its flow is between the prices of the piece before `next` and of `next`.
// Outside the tree its flow stays at the price of the piece before `next`, which may be saved only in part.
// Before the first piece comes endless slack at a price of 0.
type branch struct {
	link
	next int32 // the first piece that is not saved, and that length still has

	// The flow is `flow` at the price `since`, and changes with the price at the rate 1 or -1 on the tree's path from the
	// first node to the last. Elsewhere the rate is 0.
	rate  int32
	flow  float64
	since float64
}

// strand is a part of a section with a spanning tree of tight branches, which is optimal at its price.
// While it is closed its price rises, and its length stays. While it is open it shrinks along a cut, and its price stays.
type strand struct {
	layout
	length ticks // with nothing saved
	price  float64
	events tournament[float64] // by branch, from the first: the price at which it must leave the tree

	// Of the cut that is open, if any
	leaving  departure
	entering crossing
	cycle    []rateChange
	closesAt ticks // the saving of the section at which the entering branch is tight

	// idlePivots counts the latest pivots that moved neither price nor length.
	idlePivots int32
	// searches and their work are counted until the strand proves wide. From then on its cut is kept.
	searches   int
	searchWork int
	kept       *keptCut
}

// departure is a branch as it was when it left the tree.
type departure struct {
	branch    int32
	direction int32
	length    ticks
}

// rateChange is what a pivot adds to the rate of a branch.
type rateChange struct {
	branch, change int32
}

func (t *strand) nextPrice() float64 { return t.events[1] }

// simplex has the trees of all strands.
type simplex struct {
	*network
	strands  []strand
	branches []branch
	isInTree []bool // by branch
	cutSearch
}

// newSimplex starts from the trees of longest paths, without flow.
func newSimplex(net *network) *simplex {
	layouts := net.split()
	s := &simplex{
		network:  net,
		strands:  make([]strand, len(layouts)),
		branches: make([]branch, len(net.live)),
		isInTree: make([]bool, len(net.live)),
	}
	earliest := make([]ticks, net.nodes)
	treeInto := slices.Repeat([]int32{noBranch}, net.nodes)
	for i, id := range net.live {
		l := net.links[id]
		s.branches[i] = branch{link: l, next: l.first}
		if ready := earliest[l.from] + l.length; treeInto[l.to] == noBranch || ready > earliest[l.to] {
			earliest[l.to] = ready
			treeInto[l.to] = int32(i)
		}
	}

	for i, place := range layouts {
		last := s.branches[place.end-1].to
		t := &s.strands[i]
		*t = strand{layout: place, length: earliest[last], events: newTournament(int(place.end-place.first), math.Inf(1))}
		for b := treeInto[last]; b != noBranch; b = treeInto[s.branches[b].from] {
			s.changeRate(t, b, 1)
		}
	}
	for _, b := range treeInto {
		if b != noBranch {
			s.isInTree[b] = true
		}
	}
	s.prepareSearch(treeInto)
	return s
}

// open raises a strand's price until a branch is full or empty, takes that out of the tree, and returns how far its cut can shrink.
func (s *simplex) open(t *strand) ticks {
	offset, price := t.events.least()
	leaving := t.first + offset
	b := &s.branches[leaving]
	t.leaving = departure{branch: leaving, direction: b.rate, length: b.length}
	if b.rate > 0 {
		b.length -= s.pieces[b.next].span
		b.next++
	}
	s.isInTree[leaving] = false

	if t.kept == nil && t.isWide() {
		s.keepCut(t)
	} else if t.kept != nil {
		s.moveCut(t)
	}
	if t.kept != nil {
		t.entering = s.tightestKept(t)
	} else {
		s.searchFor(t, price > t.price)
	}
	t.price = price

	b = &s.branches[t.entering.branch]
	before, after := b.from, b.to
	if t.entering.direction < 0 {
		before, after = after, before
	}
	t.cycle = append(t.cycle[:0], rateChange{branch: t.entering.branch, change: t.entering.direction})
	s.traceDetour(t, before, 1)
	s.traceDetour(t, after, -1)
	return t.entering.room
}

// searchFor finds the branch to enter. Among ties that is the nearest, which is fast but could go in circles.
// So after too many idle pivots it is the first, by Bland's rule.
func (s *simplex) searchFor(t *strand, hasPriceRisen bool) {
	isStalled := t.idlePivots > t.end-t.first
	workBefore := s.work
	t.entering = s.searchCut(t.leaving, isStalled)
	t.searches++
	t.searchWork += s.work - workBefore
	if t.entering.room > 0 || hasPriceRisen {
		t.idlePivots = 0
	} else if !isStalled {
		t.idlePivots++
	}
}

// traceDetour notes the change of rate that takes the flow, on one side of the cut, to a node in place of the branch that left.
func (s *simplex) traceDetour(t *strand, node, change int32) {
	old := s.branches[t.leaving.branch].from
	if s.visits[old].side != s.visits[node].side {
		old = s.branches[t.leaving.branch].to
	}
	for node != old {
		if s.visits[node].depth >= s.visits[old].depth {
			node = s.stepBack(t, node, change)
		} else {
			old = s.stepBack(t, old, -change)
		}
	}
}

// stepBack notes a change of rate on the way by which a node was reached, and returns the node before.
func (s *simplex) stepBack(t *strand, node, change int32) int32 {
	i := s.visits[node].via
	b := &s.branches[i]
	if b.from == node {
		change = -change
	}
	t.cycle = append(t.cycle, rateChange{branch: i, change: change})
	return b.from + b.to - node
}

// close ends a pivot: the branch that has become tight joins the tree, and further flow goes through it.
func (s *simplex) close(t *strand) {
	if t.cycle == nil { // it has not been cut yet
		return
	}
	left := &s.branches[t.leaving.branch]
	s.changeRate(t, t.leaving.branch, -t.leaving.direction)
	left.flow = s.leastFlow(left) // which it is already, but for rounding

	if t.entering.direction < 0 {
		b := &s.branches[t.entering.branch]
		b.next--
		b.length += s.pieces[b.next].span
	}
	s.isInTree[t.entering.branch] = true
	for _, c := range t.cycle {
		s.changeRate(t, c.branch, c.change)
	}
}

// hold keeps an open cut where it is, with so much room left, by putting its branch back into the tree at that length.
func (s *simplex) hold(t *strand, left ticks) {
	if t.cycle != nil {
		s.branches[t.leaving.branch].length = t.leaving.length - ticks(t.leaving.direction)*(t.entering.room-left)
		s.isInTree[t.leaving.branch] = true
	}
}

func (s *simplex) changeRate(t *strand, i, change int32) {
	b := &s.branches[i]
	b.flow = b.flowAt(t.price)
	b.since = t.price
	b.rate += change

	room := math.Inf(1)
	switch {
	case b.rate > 0 && b.next < b.end:
		room = s.pieces[b.next].price - b.flow
	case b.rate < 0:
		room = b.flow - s.leastFlow(b)
	}
	t.events.set(i-t.first, t.price+max(0, room))
}

func (b *branch) flowAt(price float64) float64 { return b.flow + float64(b.rate)*(price-b.since) }

func (s *simplex) leastFlow(b *branch) float64 {
	if b.next == b.first {
		return 0
	}
	return s.pieces[b.next-1].price
}
