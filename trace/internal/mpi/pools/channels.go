package pools

import (
	"slices"

	"github.com/pathtune/pathtune/internal/graph"
	"github.com/pathtune/pathtune/internal/replay/queueing"
	"github.com/pathtune/pathtune/trace/internal/mpi/dealing"
	"github.com/pathtune/pathtune/trace/internal/mpi/timeline"
)

// channel is some units that pass from thread to thread: the items of a queue, or its free places.
type channel struct {
	mutex *mutex // nil for a semaphore
	// takes has all tries, and gives the hold in which each unit came. Both are in their order.
	takes []*section
	gives []*hold
	// sources has, for each take that got a unit, an index into gives. It is below 0 for a unit that was there at the start.
	sources map[*section]int
	initial int
	// hasRunOut is set if some taker had to wait.
	hasRunOut bool
	// isCounted is set if each take and each give moves one unit. Otherwise the sources are estimates.
	isCounted bool
	// stints has those of the crew that takes from it, or is nil.
	stints []stint
}

func (c *channel) addGives(h *hold, units int) {
	for ; c != nil && units > 0; units-- {
		c.gives = append(c.gives, h)
	}
}

// addTake hands out the units in the order in which they came.
func (c *channel) addTake(s *section, initial int) {
	if c != nil {
		c.addTakeFrom(s, len(c.sources)-initial)
	}
}

func (c *channel) addTakeFrom(s *section, source int) {
	if c.sources == nil {
		c.sources = map[*section]int{}
	}
	c.sources[s] = source
	c.takes = append(c.takes, s)
}

func (c *channel) addMiss(s *section) {
	if c != nil {
		c.takes = append(c.takes, s)
	}
}

func (c *channel) hasServed(s *section) bool {
	_, has := c.sources[s]
	return has
}

// served returns the takes that got a unit.
func (c *channel) served() (served []*section) {
	for _, s := range c.takes {
		if c.hasServed(s) {
			served = append(served, s)
		}
	}
	return served
}

// givers returns the section of each give.
func (c *channel) givers() []*section {
	sections := make([]*section, len(c.gives))
	for i, h := range c.gives {
		sections[i] = h.section
	}
	return sections
}

// sourceOf returns the give that a take needed, or nil.
func (c *channel) sourceOf(s *section) *hold {
	if source, has := c.sources[s]; has && source >= 0 {
		return c.gives[source]
	}
	return nil
}

// hasItems tells a queue's items from its places. Those are there at the start, and as many come back as are taken.
func (c *channel) hasItems() bool {
	return c.initial == 0 || c.initial+totalOf(c.givers()) <= totalOf(c.takes)
}

// isInterchangeable reports whether any unit will do for any take. It will not where each object has a mutex of its own.
func (c *channel) isInterchangeable() bool {
	return c.isCounted && (c.mutex == nil || !c.takes[0].operation.isPerObject)
}

// adopt marks a channel's sections as explained. A take that got nothing still has a condition of its own.
func (p *process) adopt(c *channel) {
	p.channels = append(p.channels, c)
	for _, s := range c.takes {
		s.isTake = c.hasServed(s)
	}
	for _, h := range c.gives {
		h.section.isGive = true
	}
}

// givenAt returns when a give has taken effect. What a worker says as it asks for a job is about its job before.
func (p *process) givenAt(c *channel, h *hold) timeline.Point {
	if c.hasItems() {
		return p.changedAt(h)
	}
	return h.release
}

// keepOnThreads states a channel whose takers stay where they are. Each gets the next unit, whoever gives that.
// Between two threads that keep their order this is a fixed order too.
func (p *process) keepOnThreads(c *channel) {
	served := c.served()
	kind := graph.ThreadEdge
	if c.isInterchangeable() && (p.mayChangeOrder(served) || p.mayChangeOrder(c.givers())) {
		kind = graph.QueueEdge
		pool := p.plan.AddPool(p.poolOf(c))
		for _, h := range c.gives {
			p.plan.Give(p.givenAt(c, h), pool)
		}
		for _, s := range served {
			p.plan.Take(s.grant, pool, dealing.Turn{})
		}
	}
	for _, s := range served {
		if source := c.sourceOf(s); source != nil {
			p.plan.After(s.grant, p.givenAt(c, source), kind)
		}
	}
}

func (p *process) poolOf(c *channel) queueing.Pool {
	name := "the places taken in "
	if c.hasItems() {
		name = "the items taken in "
	}
	return queueing.Pool{Name: name + p.functionOf(c.takes[0]), Size: c.initial, Kind: queueing.Places, Limit: queueing.Inferred}
}

// mayChangeOrder reports whether a faster run could run some sections in another order.
func (p *process) mayChangeOrder(sections []*section) bool {
	for _, s := range sections {
		if s.ask.Thread != sections[0].ask.Thread || p.jobAt(s.leave) != nil {
			return true
		}
	}
	return false
}

// feedsStage reports whether one thread takes all items of a channel, with code that no other thread takes any with.
func (p *process) feedsStage(c *channel) bool {
	first := c.takes[0]
	isOfSibling := func(other *channel) bool {
		return other != c && other.takes[0].ask.Thread != first.ask.Thread && other.takes[0].place == first.place
	}
	isFurther := first.ask.Thread != p.threads[0].Index
	return isFurther && c.hasItems() && len(countsOf(c.takes)) == 1 && !slices.ContainsFunc(p.channels, isOfSibling)
}

// wasNeverFull reports whether each take of an item signals a condition that nobody has waited for, as one does that makes room.
func (p *process) wasNeverFull(c *channel) bool {
	if c.mutex == nil || !c.hasItems() || len(c.gives) < fewestTakes {
		return false
	}
	for _, s := range c.served()[:len(c.sources)/2] { // The last ones may only end the work.
		signals := s.holds[len(s.holds)-1].signals
		if len(signals) == 0 || c.mutex.isAwaited(signals[0].Lock) {
			return false
		}
	}
	return len(c.sources) >= fewestTakes
}
