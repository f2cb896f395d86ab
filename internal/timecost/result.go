package timecost

import (
	"math"
	"slices"
)

// These stand for rounding. Their sizes are judgements.
const (
	// priceNoise is the share by which two sums of the same prices may differ.
	priceNoise = 1e-10
	// tickNoise is how far apart two sums of the same times may be. It is about 1e-14 of the longest path.
	tickNoise = 1 << 13
)

// save moves along the curve at the present price. A step that only rounding sets apart from the last makes no corner.
func (m *merger) save(step ticks) {
	if step == 0 {
		return
	}
	m.saved += step
	m.effort += float64(m.price * m.timeOf(step)) // the conversion forbids a fused multiply-add, which rounds differently

	isBent := m.price > m.lastPrice*(1+priceNoise) && step > tickNoise
	if isBent || len(m.corners) == 1 {
		m.corners = append(m.corners, Corner{})
		m.lastPrice = m.price
	}
	m.corners[len(m.corners)-1] = Corner{Saving: m.timeOf(m.saved), Effort: m.effort}
}

func (m *merger) result(arcs int) Result {
	m.finish()
	bound := make(chan float64, 1)
	go func() { bound <- m.bound() }() // side by side, since a stopped search waits for this

	nodes := m.times()
	savings := make([]ticks, len(m.links))
	for _, id := range m.live {
		l := m.links[id]
		savings[id] = max(0, l.length-(nodes[l.to].time-nodes[l.from].time))
	}
	return Result{
		Corner:     m.corners[len(m.corners)-1],
		Savings:    m.savingsByArc(savings, arcs),
		Corners:    m.corners,
		Price:      m.price,
		Bound:      <-bound,
		IsCutShort: m.isCutShort,
		Work:       m.work,
	}
}

// savingsByArc takes the savings of the live links.
func (n *network) savingsByArc(savings []ticks, arcs int) []float64 {
	n.handDown(savings)
	times := make([]float64, arcs)
	for i := range times {
		times[i] = n.timeOf(savings[i])
	}
	return times
}

// bound is the value of the flow in the dual program, or -Inf if it is no flow. It uses neither the trees nor the times.
//
// The flow is a mix of paths, so price × the longest path >= the sum of flow × length over the links. And on each link,
// effort + flow × length is least if just those pieces are saved that cost less than the flow.
func (m *merger) bound() float64 {
	excess := make([]float64, m.nodes)
	throughSection := make(map[int32]float64, len(m.sections))
	sum := 0.0
	for _, t := range m.strands {
		excess[m.branches[t.first].from] = t.price
		excess[m.branches[t.end-1].to] = -t.price
		throughSection[t.section] += t.price
		for i := t.first; i < t.end; i++ {
			l := m.links[m.live[i]]
			flow := max(0, m.branches[i].flowAt(t.price))
			excess[l.from] -= flow
			excess[l.to] += flow
			sum += m.leastCost(l, flow)
		}
	}

	for _, flow := range throughSection {
		excess = append(excess, flow-m.price)
	}
	return boundIfBalanced(sum, excess, m.price)
}

// boundIfBalanced returns -Inf if more enters some node than leaves it, or less.
func boundIfBalanced(bound float64, excess []float64, price float64) float64 {
	if slices.ContainsFunc(excess, func(e float64) bool { return math.Abs(e) > priceNoise*price }) {
		return math.Inf(-1)
	}
	return bound
}

// leastCost returns the least that effort + flow × length can be on a link.
func (n *network) leastCost(l link, flow float64) float64 {
	cost := flow * n.timeOf(n.floorOf(l))
	for _, p := range n.piecesOf(l) {
		cost += min(flow, p.price) * n.timeOf(p.span)
	}
	return cost
}
