package timecost

import (
	"cmp"
	"slices"
)

// join records how a link was made of others, so that its saving can be handed down to them.
type join struct {
	link int32
	// rivals are the links that lie side by side. It is nil for a series, whose pieces name their parts.
	rivals []int32
}

// add ends a joined link, whose pieces are the last ones.
func (n *network) add(l link, rivals []int32) int32 {
	id := int32(len(n.links))
	l.end = int32(len(n.pieces))
	n.links = append(n.links, l)
	n.joins = append(n.joins, join{link: id, rivals: slices.Clone(rivals)})
	return id
}

// joinInSeries makes one link of a chain. It saves wherever that is cheapest, and of equal places at the first.
func (n *network) joinInSeries(chain []int32) int32 {
	joined := link{from: n.links[chain[0]].from, to: n.links[chain[len(chain)-1]].to, first: int32(len(n.pieces))}
	for _, id := range chain {
		joined.length += n.links[id].length
		for _, p := range n.piecesOf(n.links[id]) {
			p.part = id
			n.pieces = append(n.pieces, p)
		}
	}
	slices.SortFunc(n.pieces[joined.first:], func(a, b piece) int { return cmp.Or(cmp.Compare(a.price, b.price), int(a.part-b.part)) })
	return n.add(joined, nil)
}

// joinSideBySide makes one link of several between the same nodes. At each length its price is the sum of theirs.
func (n *network) joinSideBySide(rivals []int32) int32 {
	type rise struct {
		below ticks
		price float64
	}
	var rises []rise
	var floor ticks
	joined := link{from: n.links[rivals[0]].from, to: n.links[rivals[0]].to, first: int32(len(n.pieces))}
	for _, id := range rivals {
		length := n.links[id].length
		price := 0.0
		joined.length = max(joined.length, length)
		for _, p := range n.piecesOf(n.links[id]) {
			if p.price > price {
				rises = append(rises, rise{below: length, price: p.price - price})
			}
			length -= p.span
			price = p.price
		}
		floor = max(floor, length)
	}
	rises = append(rises, rise{below: floor})
	slices.SortFunc(rises, func(a, b rise) int { return cmp.Compare(b.below, a.below) })

	length, price := joined.length, 0.0
	for _, r := range rises {
		if next := max(r.below, floor); next < length {
			n.pieces = append(n.pieces, piece{price: price, span: length - next})
			length = next
		}
		price += r.price
	}
	return n.add(joined, rivals)
}

// handDown takes the savings of the live links, and fills in those of all that they were made of.
func (n *network) handDown(savings []ticks) {
	for _, j := range slices.Backward(n.joins) {
		joined := n.links[j.link]
		left := savings[j.link]
		for _, id := range j.rivals {
			savings[id] = max(0, n.links[id].length-(joined.length-left))
		}
		if j.rivals != nil {
			continue
		}
		for _, p := range n.piecesOf(joined) {
			saved := min(left, p.span)
			savings[p.part] += saved
			left -= saved
		}
	}
}
