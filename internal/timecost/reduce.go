package timecost

import (
	"cmp"
	"context"
	"slices"
)

// Each round of reductions passes over the whole network, and what they leave the simplex solves as well. So they end after
// mostRounds, or once a round removes less than one link in leastShrink. Both are judgements.
const (
	mostRounds  = 8
	leastShrink = 16
)

// reduce makes the network smaller, and keeps its curve up to a saving of the horizon.
func (n *network) reduce(ctx context.Context, horizon ticks) {
	for range mostRounds {
		before := len(n.live)
		for _, step := range []func(){func() { n.dropNeedless(horizon) }, n.joinChains, n.joinRivals, n.dropBypasses} {
			if ctx.Err() != nil {
				return
			}
			step()
		}
		if before-len(n.live) <= before/leastShrink {
			break
		}
	}
}

// joinChains joins the links on either side of each node that has only those two.
func (n *network) joinChains() {
	entering := make([]int32, n.nodes)
	leaving := make([]int32, n.nodes)
	into := make([]int32, n.nodes)
	for _, id := range n.live {
		l := n.links[id]
		leaving[l.from]++
		entering[l.to]++
		into[l.to] = id
	}
	isInner := func(node int32) bool { return entering[node] == 1 && leaving[node] == 1 }

	var chain []int32
	kept := n.live[:0]
	for _, id := range n.live {
		if isInner(n.links[id].to) {
			continue
		}
		chain = append(chain[:0], id)
		for node := n.links[id].from; isInner(node); node = n.links[into[node]].from {
			chain = append(chain, into[node])
		}
		if len(chain) > 1 {
			slices.Reverse(chain)
			id = n.joinInSeries(chain)
		}
		kept = append(kept, id)
	}
	n.live = kept
}

// joinRivals joins the links that lie between the same two nodes.
func (n *network) joinRivals() {
	byEnds := func(a, b int32) int {
		return cmp.Or(cmp.Compare(n.links[a].to, n.links[b].to), cmp.Compare(n.links[a].from, n.links[b].from))
	}
	for first, end := 0, 0; first < len(n.live); first = end { // They are in order of their second node already.
		for end < len(n.live) && n.links[n.live[end]].to == n.links[n.live[first]].to {
			end++
		}
		slices.SortFunc(n.live[first:end], func(a, b int32) int { return cmp.Or(byEnds(a, b), int(a-b)) })
	}

	kept := n.live[:0]
	for rest := n.live; len(rest) > 0; {
		count := 1
		for count < len(rest) && byEnds(rest[0], rest[count]) == 0 {
			count++
		}
		id := rest[0]
		if count > 1 {
			id = n.joinSideBySide(rest[:count])
		}
		kept = append(kept, id)
		rest = rest[count:]
	}
	n.live = kept
}
