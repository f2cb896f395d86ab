package timecost

import (
	"cmp"
	"context"
	"math"

	"github.com/pathtune/pathtune/internal/base/priority"
)

// workBetweenChecks is how many branches are looked at before the context is again. It is well under a millisecond.
const workBetweenChecks = 1 << 15

// workForAPivot is what a pivot may take on average. Where cuts are longer, leaps are quicker.
// It is a judgement, and changes only the speed.
const workForAPivot = 1000

// section is strands side by side, which share the flow. All are open but one, which takes any further flow.
type section struct {
	saved      ticks
	closed     *strand
	open       *priority.Queue[*strand] // the first to close first
	openPrices float64
}

func (s *section) nextPrice() float64 { return s.openPrices + s.closed.nextPrice() }

// merger takes the steps of all sections in order of price, since time is worth the same in each.
type merger struct {
	*simplex
	sections []section
	events   tournament[float64] // by section: the price at which its closed strand opens

	price      float64
	saved      ticks
	effort     float64
	corners    []Corner
	lastPrice  float64 // of the stretch that ends at the last corner
	isCutShort bool
	nextCheck  int // the work at which the context is looked at again

	// workAllowed grows with each pivot. Past it a merger that may give up is cut short.
	workAllowed int
	mayGiveUp   bool
}

func newMerger(net *network, mayGiveUp bool) *merger {
	m := &merger{simplex: newSimplex(net), corners: []Corner{{}}, mayGiveUp: mayGiveUp}
	// Until its cut is kept, each search may see both ends of all branches. Dropped links count too, since leaps would have them.
	m.workAllowed = 2 * trialSearches * len(net.links)
	for first, end := 0, 0; first < len(m.strands); first = end {
		var longest ticks
		for ; end < len(m.strands) && m.strands[end].section == m.strands[first].section; end++ {
			longest = max(longest, m.strands[end].length)
		}

		// A strand is open at first, at no price, until its section has shrunk to its length.
		open := priority.NewQueue(func(a, b *strand) int { return cmp.Compare(a.closesAt, b.closesAt) })
		for i := first; i < end; i++ {
			m.strands[i].closesAt = longest - m.strands[i].length
			open.Add(&m.strands[i])
		}
		m.sections = append(m.sections, section{closed: open.Next(), open: open})
	}

	m.events = newTournament(len(m.sections), math.Inf(1))
	for i, s := range m.sections {
		m.events.set(int32(i), s.nextPrice())
	}
	return m
}

// run raises the price until so much is saved or spent, or a longest path has nothing left to save.
func (m *merger) run(ctx context.Context, mostSaving ticks, mostEffort float64) {
	for m.saved < mostSaving {
		i, price := m.events.least()
		if math.IsInf(price, 1) || !m.mayPivot(ctx) {
			return
		}

		m.price = price
		allowed := mostSaving - m.saved
		if price > 0 {
			allowed = min(allowed, m.ticksOf(max(0, mostEffort-m.effort)/price))
		}
		s := &m.sections[i]
		if !m.shrink(s, allowed) {
			return
		}
		m.events.set(i, max(price, s.nextPrice()))
	}
}

// exhaust is run without a limit, and without a true curve. It ends one section before the next, which keeps that in the cache.
func (m *merger) exhaust(ctx context.Context) {
	highest := 0.0
	for i := range m.sections {
		s := &m.sections[i]
		m.price = 0
		for !math.IsInf(s.nextPrice(), 1) && m.mayPivot(ctx) {
			m.price = max(m.price, s.nextPrice())
			m.shrink(s, endless)
		}
		highest = max(highest, m.price)
	}
	m.price = highest
}

// mayPivot reports false once the merger is cut short.
func (m *merger) mayPivot(ctx context.Context) bool {
	m.workAllowed += workForAPivot
	if m.work >= m.nextCheck {
		m.nextCheck = m.work + workBetweenChecks
		m.isCutShort = m.mayGiveUp && m.work > m.workAllowed || ctx.Err() != nil
	}
	return !m.isCutShort
}

// shrink opens a section's last strand, and saves until one closes. It reports whether all of that was allowed.
func (m *merger) shrink(s *section, allowed ticks) bool {
	s.closed.closesAt = s.saved + m.open(s.closed)
	s.open.Add(s.closed)
	s.closed = nil

	room := s.open.First().closesAt - s.saved
	s.saved += min(room, allowed)
	m.save(min(room, allowed))
	if room > allowed {
		return false
	}

	s.closed = s.open.Next()
	s.openPrices = m.price - s.closed.price
	m.close(s.closed)
	return true
}

// finish brings every strand to the present price and length. No step may follow.
func (m *merger) finish() {
	for _, s := range m.sections {
		if s.closed != nil {
			s.closed.price = max(s.closed.price, m.price-s.openPrices)
		}
		for s.open.Len() > 0 {
			strand := s.open.Next()
			m.hold(strand, strand.closesAt-s.saved)
		}
	}
}
