package timecost

import "slices"

// A reduction followed by a broadcast is no barrier, since the other ranks go on in between. But whatever is saved, they then
// wait for the root. This file finds such nodes, for which no way round is longer than the way through, and drops the ways round.

// mostBypassed is the number of nodes of the spine that a link may go round and still be looked into. It bounds the work,
// and is a judgement.
const mostBypassed = 32

// spine is a longest path with all saved. A place is the index of a node on it.
type spine struct {
	*network
	floor longestPaths
	path  []int32

	// By node: the last place that leads to it, and the first that it leads to.
	after, before []int32
	// By node: the same for its own longest ways alone.
	entry, exit []int32
}

func newSpine(n *network, floor longestPaths) *spine {
	s := &spine{network: n, floor: floor, path: []int32{0}}
	for _, id := range n.live {
		l := n.links[id]
		if l.from == s.path[len(s.path)-1] && floor.tail[l.from] == n.floorOf(l)+floor.tail[l.to] {
			s.path = append(s.path, l.to)
		}
	}

	s.after = make([]int32, n.nodes)
	s.before = slices.Repeat([]int32{int32(len(s.path) - 1)}, n.nodes)
	for place, node := range s.path {
		s.after[node] = int32(place)
		s.before[node] = int32(place)
	}
	s.entry = slices.Clone(s.after)
	s.exit = slices.Clone(s.before)
	for _, id := range n.live {
		l := n.links[id]
		s.after[l.to] = max(s.after[l.to], s.after[l.from])
		if floor.head[l.to] == floor.head[l.from]+n.floorOf(l) {
			s.entry[l.to] = max(s.entry[l.to], s.entry[l.from])
		}
	}
	for _, id := range slices.Backward(n.live) {
		l := n.links[id]
		s.before[l.from] = min(s.before[l.from], s.before[l.to])
		if floor.tail[l.from] == n.floorOf(l)+floor.tail[l.to] {
			s.exit[l.from] = min(s.exit[l.from], s.exit[l.to])
		}
	}
	return s
}

// bypassedBy returns the range of the places that no path over a link passes.
func (s *spine) bypassedBy(l link) (first, end int32) { return s.after[l.from] + 1, s.before[l.to] }

// dropBypasses drops the links that go round a node through which there is a longest path under every plan.
func (n *network) dropBypasses() {
	s := newSpine(n, n.longestPaths(n.floorOf))
	isHopeless := s.hopelessPlaces()
	round := make([][]int32, len(s.path))
	for _, id := range n.live {
		first, end := s.bypassedBy(n.links[id])
		for place := first; place < end && end-first <= mostBypassed; place++ {
			if !isHopeless[place] {
				round[place] = append(round[place], id)
			}
		}
	}

	isDropped := make([]bool, len(n.links))
	leads := make([]ticks, n.nodes)
	for place, ids := range round {
		if s.outlasts(int32(place), ids, leads) {
			for _, id := range ids {
				isDropped[id] = true
			}
		}
	}
	n.live = slices.DeleteFunc(n.live, func(id int32) bool { return isDropped[id] })
}

// hopelessPlaces marks those that a link goes round which is on the longest path if it alone saves nothing, or goes round too many.
func (s *spine) hopelessPlaces() []bool {
	furthest := make([]int32, len(s.path)+1)
	for _, id := range s.live {
		l := s.links[id]
		first, end := s.bypassedBy(l)
		if end-first > mostBypassed || s.floor.head[l.from]+l.length+s.floor.tail[l.to] > s.floor.tail[0] {
			furthest[first] = max(furthest[first], end)
		}
	}

	isHopeless := make([]bool, len(s.path))
	var end int32
	for place := range isHopeless {
		end = max(end, furthest[place])
		isHopeless[place] = int32(place) < end
	}
	return isHopeless
}

// outlasts reports whether the way through a place, with all saved, is as long as any over the links round it with nothing saved.
// The scratch has, by node, how long after the place it may come.
func (s *spine) outlasts(place int32, round []int32, leads []ticks) bool {
	center := s.path[place]
	for _, id := range round {
		leads[s.links[id].to] = -endless
	}
	for _, id := range round {
		l := s.links[id]
		lead := l.length
		switch {
		case s.before[l.from] > place:
			lead += leads[l.from]
		case s.exit[l.from] <= place:
			lead -= s.floor.tail[l.from] - s.floor.tail[center]
		}
		leads[l.to] = max(leads[l.to], lead)

		var through ticks
		if s.entry[l.to] >= place {
			through = s.floor.head[l.to] - s.floor.head[center]
		}
		if s.after[l.to] >= place && lead > through {
			return false
		}
	}
	return true
}
