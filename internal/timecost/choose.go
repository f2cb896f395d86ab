package timecost

import (
	"context"
	"slices"
)

// mostNesting is how often strands are split again. Each level passes over the network, and what is left whole is still solved.
// It is a judgement.
const mostNesting = 8

// Choice is a set of arcs that each save all they can.
type Choice struct {
	Arcs []int32
	// Bound is a length that no choice of the allowed size beats. These arcs reach it, unless the context ended.
	Bound float64
}

// Choose returns at most count arcs that make the longest path shortest, and of choices within the tolerance the smallest.
// Prices do not matter. The arcs must be as for Solve.
//
// Parts in series or side by side need only a table of their least length for each count, so equal ones are never tried one
// by one. The tables begin as bounds, and only the entries that the best sum of them rests on are made exact.
func Choose(ctx context.Context, arcs []Arc, count int, tolerance float64) Choice {
	net := newNetwork(arcs)
	c := chooser{ctx: ctx, count: count}
	whole := c.partOf(net, slices.Clone(net.live), 0)
	for {
		least := whole.lengths[len(whole.lengths)-1]
		fewest := slices.IndexFunc(whole.lengths, func(length ticks) bool { return length <= least+net.ticksOf(tolerance) })
		if ctx.Err() != nil || !whole.refine(ctx, fewest) {
			return Choice{Arcs: whole.appendChoice(nil, fewest), Bound: net.timeOf(least)}
		}
	}
}

// part is a tangle, or two parts in series or side by side. A part with neither is a single arc.
type part struct {
	// lengths has, for each count, a length that no choice of so many arcs beats.
	lengths []ticks

	arc          int32
	tangle       *tangle
	left, right  *part
	isSideBySide bool
}

type chooser struct {
	ctx   context.Context
	count int
}

// partOf takes a network apart. Its links are the given arcs. If the context ends, the part has no bound but 0.
func (c chooser) partOf(net *network, arcs []int32, nesting int) *part {
	unknown := &part{lengths: []ticks{0}}
	net.dropNeedless(net.mostSavingOf(c.count))
	if c.ctx.Err() != nil {
		return unknown
	}
	net.dropBypasses()
	strands := net.split()
	isWhole := len(strands) == 1 || nesting == mostNesting

	var sections, rivals []*part
	for i, place := range strands {
		if c.ctx.Err() != nil {
			return unknown
		}
		rivals = append(rivals, c.partOfStrand(net, net.live[place.first:place.end], arcs, nesting, isWhole))
		if i+1 == len(strands) || strands[i+1].section != place.section {
			sections = append(sections, c.joined(rivals, true))
			rivals = rivals[:0]
		}
	}
	return c.joined(sections, false)
}

func (c chooser) partOfStrand(net *network, ids, arcs []int32, nesting int, isWhole bool) *part {
	if len(ids) == 1 {
		l := net.links[ids[0]]
		lengths := slices.Compact([]ticks{l.length, net.floorOf(l)})
		return &part{lengths: lengths[:min(len(lengths), c.count+1)], arc: arcs[ids[0]]}
	}

	strand := &network{tick: net.tick, pieces: net.pieces}
	var ownArcs []int32
	root := net.links[ids[0]].from
	for i, id := range ids {
		l := net.links[id]
		l.from -= root
		l.to -= root
		strand.nodes = int(l.to) + 1
		strand.links = append(strand.links, l)
		strand.live = append(strand.live, int32(i))
		ownArcs = append(ownArcs, arcs[id])
	}
	if !isWhole {
		return c.partOf(strand, ownArcs, nesting+1)
	}
	t := newTangle(strand, ownArcs)
	return &part{lengths: t.firstBounds(c.count), tangle: t}
}

// joined makes a balanced tree, so that a change in one part is soon carried to the top.
func (c chooser) joined(parts []*part, isSideBySide bool) *part {
	if len(parts) == 1 {
		return parts[0]
	}
	half := len(parts) / 2
	p := &part{left: c.joined(parts[:half], isSideBySide), right: c.joined(parts[half:], isSideBySide), isSideBySide: isSideBySide}
	p.lengths = make([]ticks, 1+min(c.count, p.left.most()+p.right.most()))
	p.update(c.ctx)
	return p
}

// most returns the largest count in the table.
func (p *part) most() int { return len(p.lengths) - 1 }

// update leaves the rest of the table as it is if the context ends. That still holds bounds.
func (p *part) update(ctx context.Context) {
	for count := 0; count <= p.most() && ctx.Err() == nil; count++ {
		_, p.lengths[count] = p.divide(count)
	}
}

// divide returns how many of a count are best given to the left part, and the length then.
func (p *part) divide(count int) (toLeft int, least ticks) {
	least = endless
	for share := max(0, count-p.right.most()); share <= min(count, p.left.most()); share++ {
		left := p.left.lengths[share]
		right := p.right.lengths[count-share]
		length := left + right
		if p.isSideBySide {
			length = max(left, right)
		}
		if length <= least {
			toLeft, least = share, length
		}
	}
	return toLeft, least
}

// refine improves a bound that the entry for a count rests on. It reports false if there is none, and the entry is exact.
func (p *part) refine(ctx context.Context, count int) bool {
	switch {
	case p.tangle != nil:
		return p.tangle.refine(ctx, p.lengths, count)
	case p.left == nil || count == 0:
		return false
	}
	toLeft, _ := p.divide(count)
	if !p.left.refine(ctx, toLeft) && !p.right.refine(ctx, count-toLeft) {
		return false
	}
	p.update(ctx)
	return true
}

func (p *part) appendChoice(arcs []int32, count int) []int32 {
	switch {
	case count == 0:
		return arcs
	case p.tangle != nil:
		return p.tangle.appendChoice(arcs, count)
	case p.left == nil:
		return append(arcs, p.arc)
	}
	toLeft, _ := p.divide(count)
	return p.right.appendChoice(p.left.appendChoice(arcs, toLeft), count-toLeft)
}

// mostSavingOf returns no less than what so many links can save on a path.
func (n *network) mostSavingOf(count int) ticks {
	var largest ticks
	for _, id := range n.live {
		largest = max(largest, n.links[id].length-n.floorOf(n.links[id]))
	}
	return min(largest, endless/ticks(max(count, 1))) * ticks(count)
}
