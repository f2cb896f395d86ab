package timecost

import "github.com/pathtune/pathtune/internal/base/numeric"

// bounds are the barriers before and after a section.
type bounds struct {
	first, last int32
}

// sectionBounds returns, for each node that a live link leads to, the section of that link.
func (n *network) sectionBounds() []bounds {
	sections := make([]bounds, n.nodes)
	for end := len(n.live); end > 0; {
		last := n.links[n.live[end-1]].to
		s := bounds{first: last - 1, last: last}
		start := end
		for ; start > 0 && n.links[n.live[start-1]].to > s.first; start-- {
			s.first = min(s.first, n.links[n.live[start-1]].from)
		}
		for node := s.first + 1; node <= s.last; node++ {
			sections[node] = s
		}
		end = start
	}
	return sections
}

// layout is where a strand lies among the live links, and which section it is in.
type layout struct {
	first, end int32
	section    int32 // the same for strands side by side, and otherwise rising
}

// split sorts the live links into strands, which are the parts of a section that meet only at its barriers.
// Each gets nodes of its own, numbered in a row, with copies of the barriers as the first and the last.
func (n *network) split() []layout {
	sections := n.sectionBounds()
	strandOf := n.findStrands(sections)
	n.live = sortedByNode(n.live, n.nodes, func(id int32) int32 { return strandOf[id] })

	var strands []layout
	number := make([]int32, n.nodes)
	n.nodes = 0
	for first, end := 0, 0; first < len(n.live); first = end {
		within := sections[n.links[n.live[first]].to]
		number[within.first] = int32(n.nodes)
		previous := within.first
		for ; end < len(n.live) && strandOf[n.live[end]] == strandOf[n.live[first]]; end++ {
			l := &n.links[n.live[end]]
			if l.to != previous {
				previous = l.to
				n.nodes++
				number[l.to] = int32(n.nodes)
			}
			l.from = number[l.from]
			l.to = number[l.to]
		}
		n.nodes++
		strands = append(strands, layout{first: int32(first), end: int32(end), section: within.last})
	}
	return strands
}

// findStrands names the strand of each live link, by an inner node of it. A link from barrier to barrier has the second.
func (n *network) findStrands(sections []bounds) []int32 {
	strands := numeric.NewDisjointSets(n.nodes)
	for _, id := range n.live {
		if l := n.links[id]; l.from != sections[l.to].first && l.to != sections[l.to].last {
			strands.Join(l.to, l.from)
		}
	}

	strandOf := make([]int32, len(n.links))
	for _, id := range n.live {
		l := n.links[id]
		inner := l.from
		if inner == sections[l.to].first {
			inner = l.to
		}
		strandOf[id] = strands.RootOf(inner)
	}
	return strandOf
}
