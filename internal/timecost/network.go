package timecost

import (
	"math"
	"slices"

	"github.com/pathtune/pathtune/internal/graph"
)

// ticks is a time. The longest path has about 2^tickBits of them, which leaves an int64 room for sums of a few such.
type ticks = int64

const (
	tickBits = 60
	// endless is longer than any path.
	endless ticks = 1 << (tickBits + 1)
)

// piece is a stretch of a link's length that can be saved at one price.
type piece struct {
	price float64
	span  ticks
	part  int32 // in a series: the link that it comes from
}

// link is an arc, or several that were joined. Its pieces are in rising order of price.
type link struct {
	from, to   int32
	length     ticks
	first, end int32 // of its pieces
}

// network has a link for each arc, and after those the joined ones.
type network struct {
	nodes int
	tick  float64

	links  []link
	pieces []piece
	joins  []join
	// live has the links that are neither dropped nor part of another, in order of their second node.
	live []int32
	// isPartial is set if a link was dropped for the horizon's sake.
	isPartial bool
}

func newNetwork(arcs []Arc) *network {
	n := &network{nodes: int(arcs[len(arcs)-1].To) + 1, links: make([]link, len(arcs)), live: make([]int32, len(arcs))}
	_, exponent := math.Frexp(longestOf(arcs))
	n.tick = max(math.Ldexp(1, exponent-tickBits), math.SmallestNonzeroFloat64)

	n.pieces = make([]piece, 0, n.nodes)
	for i, arc := range arcs {
		first := len(n.pieces)
		if span := n.ticksOf(arc.Most); span > 0 {
			n.pieces = append(n.pieces, piece{price: arc.Price, span: span})
		}
		n.links[i] = link{from: arc.From, to: arc.To, length: n.ticksOf(arc.Length), first: int32(first), end: int32(len(n.pieces))}
		n.live[i] = int32(i)
	}
	return n
}

// longestOf returns the length of the longest path to any node.
func longestOf(arcs []Arc) float64 {
	earliest := make([]float64, arcs[len(arcs)-1].To+1)
	for _, arc := range arcs {
		earliest[arc.To] = max(earliest[arc.To], earliest[arc.From]+arc.Length)
	}
	return slices.Max(earliest)
}

func (n *network) ticksOf(time float64) ticks { return ticks(min(time/n.tick, float64(endless))) }

func (n *network) timeOf(t ticks) float64 { return float64(t) * n.tick }

func (n *network) piecesOf(l link) []piece { return n.pieces[l.first:l.end] }

func fullLength(l link) ticks { return l.length }

// floorOf returns a link's length with all saved that can be.
func (n *network) floorOf(l link) ticks {
	floor := l.length
	for _, p := range n.piecesOf(l) {
		floor -= p.span
	}
	return floor
}

// sortedByNode returns links in order of some node that each has. Equals keep their order.
func sortedByNode(ids []int32, nodes int, nodeOf func(id int32) int32) []int32 {
	groups := graph.GroupBy(nodes, len(ids), func(i int) int { return int(nodeOf(ids[i])) })
	return groups.Mapped(func(i int) int { return int(ids[i]) }).All()
}
