package timecost

import (
	"context"
	"math"
	"math/bits"
	"slices"

	"github.com/pathtune/pathtune/internal/base/meter"
)

// These are judgements.
const (
	// leapGrowth is the factor from one price to the next, until a limit is passed. It changes only the speed.
	leapGrowth = 3
	// outlineGrowth is the same for the outline of a curve, where it sets how many corners are found.
	outlineGrowth = 1.3
	// leapTolerance is how far from the shortest a plan may be, as a share of the longest path. It is a hundredth of what counts as equal.
	leapTolerance = 1e-11
)

// leaper finds single corners of the curve, each as the optimum at a price, without the corners on the way.
type leaper struct {
	*flow
	arcs      int
	longest   ticks
	mostSaved ticks
}

// landing is a corner with its plan and its flow, both by channel.
type landing struct {
	Corner
	price   float64
	savings []ticks
	flows   []float64
}

// newLeaper starts at the given price, or at that of the cheapest piece if it is 0. It returns nil if the context ends.
func newLeaper(ctx context.Context, arcs []Arc, mostSaving, price float64) *leaper {
	net := newNetwork(arcs)
	net.reduce(ctx, net.ticksOf(mostSaving))
	if ctx.Err() != nil {
		return nil
	}
	net.coarsen()
	if price == 0 {
		price = net.leastPrice()
	}

	l := &leaper{arcs: len(arcs), longest: net.longestPaths(fullLength).tail[0]}
	l.mostSaved = min(l.longest-net.longestPaths(net.floorOf).tail[0], net.ticksOf(mostSaving))
	l.flow = newFlow(net, price)
	return l
}

// coarsen lengthens the tick until all live links together fit an int64. Before a tree is optimal, a zigzag in it can be that long.
func (n *network) coarsen() {
	sum := 0.0
	for _, id := range n.live {
		sum += float64(n.links[id].length)
	}
	shift := bits.Len(uint(sum / float64(endless)))
	n.tick = math.Ldexp(n.tick, shift)
	for i := range n.links {
		n.links[i].length >>= shift
	}
	for i := range n.pieces {
		n.pieces[i].span >>= shift
	}
}

// leastPrice returns the least above 0, or 1 if there is none.
func (n *network) leastPrice() float64 {
	least := 0.0
	for _, p := range n.pieces {
		if p.price > 0 && (least == 0 || p.price < least) {
			least = p.price
		}
	}
	if least == 0 {
		return 1
	}
	return least
}

// reach finds the plan at the limit. It raises the price until a corner lies beyond, and then closes in between two corners.
// At the slope of their chord there is a further corner, or else the chord is part of the curve (Eisner and Severance, 1976).
func (l *leaper) reach(ctx context.Context, mostEffort float64) Result {
	limit := Corner{Saving: l.timeOf(l.mostSaved), Effort: mostEffort}
	within := l.unchanged()
	beyond := within
	for l.settle(ctx) {
		here := l.land()
		if here.Saving > limit.Saving+l.tolerance() || here.Effort > limit.Effort {
			beyond = here
		} else {
			within = here
		}

		switch {
		case within.Saving >= limit.Saving-l.tolerance():
			return l.resultOf(within)
		case beyond.price == 0:
			l.raise(here, leapGrowth)
			continue
		}
		part := partAt(limit, within.Corner, beyond.Corner)
		mixed := within.towards(beyond.Corner, part)
		if (mixed.Effort-here.Effort)/here.price-(mixed.Saving-here.Saving) <= l.tolerance() {
			return l.resultOf(mix(within, beyond, part))
		}
		price := (beyond.Effort - within.Effort) / (beyond.Saving - within.Saving)
		l.restart(price, mixOf(within.flows, beyond.flows, (price-within.price)/(beyond.price-within.price)))
	}

	if beyond.price > 0 {
		within = mix(within, beyond, partAt(limit, within.Corner, beyond.Corner))
	}
	r := l.resultOf(within)
	r.IsCutShort = true
	return r
}

// outline finds some corners all along the curve. The result has the plan of the last.
func (l *leaper) outline(ctx context.Context) Result {
	r := Result{Corners: []Corner{{}}}
	for l.settle(ctx) {
		here := l.land()
		corners := r.Corners
		if here.Saving > r.Saving+l.tolerance() {
			corners = append(corners, here.Corner)
		}
		r = l.resultOf(here)
		r.Corners = corners
		if here.Saving >= l.timeOf(l.mostSaved)-l.tolerance() {
			return r
		}
		l.raise(here, outlineGrowth)
	}
	r.IsCutShort = true
	return r
}

func (l *leaper) tolerance() float64 { return leapTolerance * l.timeOf(l.longest) }

// raise multiplies the price, and with it the flow in every channel.
func (l *leaper) raise(from landing, factor float64) {
	flows := slices.Clone(from.flows)
	for i := range flows {
		flows[i] *= factor
	}
	l.restart(from.price*factor, flows)
}

func (l *leaper) unchanged() landing {
	return landing{savings: make([]ticks, len(l.channels)), flows: make([]float64, len(l.channels))}
}

// land reads the plan off a settled tree.
func (l *leaper) land() landing {
	meter.Add(len(l.tree))
	here := l.unchanged()
	here.price = l.price
	l.measureFrom(0)
	l.measureUpTo(l.lastNode())
	for i, g := range l.gates {
		whole := l.links[l.channels[i].id]
		here.flows[i] = l.channels[i].flow
		here.savings[i] = max(0, whole.length-(l.timeAt(g.to)-l.timeAt(g.from)))
		here.Effort += l.effortFor(whole, here.savings[i])
	}
	here.Saving = l.timeOf(l.longest - l.timeAt(l.lastNode()))
	return here
}

// effortFor takes a saving from a link's cheapest pieces.
func (n *network) effortFor(l link, saving ticks) float64 {
	effort := 0.0
	for _, p := range n.piecesOf(l) {
		taken := min(saving, p.span)
		effort += float64(p.price * n.timeOf(taken))
		saving -= taken
	}
	return effort
}

// resultOf gives a plan the bound of the present flow, which holds even if that has not settled.
func (l *leaper) resultOf(plan landing) Result {
	savings := make([]ticks, len(l.links))
	for i, c := range l.channels {
		savings[c.id] = plan.savings[i]
	}
	return Result{Corner: plan.Corner, Savings: l.savingsByArc(savings, l.arcs), Price: l.price, Bound: l.bound(), Work: l.work}
}

// partAt returns how far it is from one corner to another until either the saving or the effort meets its limit.
func partAt(limit, within, beyond Corner) float64 {
	part := 1.0
	if beyond.Effort > limit.Effort {
		part = (limit.Effort - within.Effort) / (beyond.Effort - within.Effort)
	}
	if beyond.Saving > limit.Saving {
		part = min(part, (limit.Saving-within.Saving)/(beyond.Saving-within.Saving))
	}
	return part
}

func (c Corner) towards(other Corner, part float64) Corner {
	return Corner{Saving: c.Saving + float64(part*(other.Saving-c.Saving)), Effort: c.Effort + float64(part*(other.Effort-c.Effort))}
}

// mix returns the plan that lies a part of the way from one to another. By convexity it is no worse than its corner says.
func mix(from, to landing, part float64) landing {
	return landing{Corner: from.towards(to.Corner, part), savings: mixOf(from.savings, to.savings, part)}
}

func mixOf[N ticks | float64](from, to []N, part float64) []N {
	mixed := slices.Clone(from)
	for i := range mixed {
		mixed[i] += N(part * float64(to[i]-from[i]))
	}
	return mixed
}
