package pools

import (
	"slices"

	"github.com/pathtune/pathtune/trace/internal/mpi/timeline"
)

// busyPeriod is what was given and taken between two moments at which a queue was empty. So the two come to the same.
type busyPeriod struct {
	takes []*section
	// firstGive is an index into the channel's gives, and givesBefore has how many there were at each take.
	firstGive   int
	givesBefore []int
}

// bulkChannel returns the channel from which some threads take where one section moves many units: a batch that is put
// at once, or sections that the recorder has merged. The stints have each thread's takes, of which the last gets nothing.
// It returns nil if something was taken from a queue that must have been empty.
func (p *process) bulkChannel(m *mutex, first *operation, stints []stint) *channel {
	isServed := map[*section]bool{}
	for _, asks := range stints {
		for i, s := range asks {
			isServed[s] = i < len(asks)-1
		}
	}
	isGiver, hasRelay := p.giversOf(m, first, stints)
	giving := guess{first: first}
	isExact := !m.isMerged() && !hasRelay // With a relay, a taker may wait although something is there.

	c := &channel{mutex: m}
	var period busyPeriod
	for _, h := range m.holds {
		served, isTake := isServed[h.section]
		switch {
		case isGiver[h.section.operation] && !isTake:
			c.addGives(h, giving.unitsOf(h))
		case !isTake:
		case !served && h.isLast():
			c.addMiss(h.section)
		case !served:
		case !h.isLast() && len(period.takes) > 0:
			c.share(period)
			period = busyPeriod{firstGive: len(c.gives)}
			c.hasRunOut = true
		case !h.isLast():
			c.hasRunOut = true
		case isExact && c.hasRunOut && period.firstGive == len(c.gives):
			return nil
		default:
			c.addTakeFrom(h.section, -1)
			period.takes = append(period.takes, h.section)
			period.givesBefore = append(period.givesBefore, len(c.gives))
		}
	}
	c.dropClosing(period)
	c.share(period)
	return c
}

// giversOf returns the operations that can wake the takers. Those within the jobs count only if they outnumber the others, and
// unless they say that a job is done, which each job does once, or are a relay, by which a taker wakes the next.
func (p *process) giversOf(m *mutex, first *operation, stints []stint) (isGiver map[*operation]bool, hasRelay bool) {
	spans := spansOf(stints)
	isInside := func(s *section) bool { return spans.overlap(s.ask, s.ask) }
	isGiver = map[*operation]bool{}
	var inside []*operation
	outsideGives := 0
	for _, o := range m.operations {
		switch {
		case o == first || !o.mayWake(first):
		case !areAmong(o.sections, first.sections) && !slices.ContainsFunc(o.sections, isInside):
			isGiver[o] = true
			outsideGives += totalOf(o.sections)
		case !first.hasWaited || len(o.sections) < fewestTakes:
		case p.followAtOnce(o.sections, stints):
			hasRelay = true
		case !alternate(first.sections, o.sections):
			inside = append(inside, o)
		}
	}
	for _, o := range inside {
		isGiver[o] = totalOf(o.sections) > outsideGives
	}
	return isGiver, hasRelay
}

// followAtOnce reports whether most of some sections come after an ask before any work is done.
func (p *process) followAtOnce(sections []*section, stints []stint) bool {
	leaves := pauses{}
	for _, s := range sectionsIn(stints) {
		leaves[s.leave.Thread] = append(leaves[s.leave.Thread], s.leave.Call)
	}
	leaves.sort()
	areAtOnce := make([]bool, len(sections))
	for i, s := range sections {
		if leave, _ := leaves.around(s.ask); leave != timeline.NoCall {
			areAtOnce[i] = p.run.Entry(s.ask)-p.run.Threads[s.ask.Thread].Exit(leave) < p.run.Catalog.Clock.Ticks(shortestJob)
		}
	}
	return areMostlySet(areAtOnce)
}

// dropClosing leaves out the last give if it is the only one of its kind, since that says that no more will come.
func (c *channel) dropClosing(last busyPeriod) {
	if count := len(c.gives); count > last.firstGive+1 && len(c.gives[count-1].section.operation.sections) == 1 {
		c.gives = c.gives[:count-1]
	}
}

// share takes all gives of a period to be of one size, and all its takes. No take needs a give that came after it.
func (c *channel) share(period busyPeriod) {
	gives := c.gives[period.firstGive:]
	given := 0
	for _, h := range gives {
		given += h.section.count
	}
	taken := max(totalOf(period.takes), 1)

	source := -1
	givenSoFar, takenSoFar := 0, 0
	for i, take := range period.takes {
		// A merged take begins with its first unit.
		needed := ((takenSoFar+1)*given + taken - 1) / taken
		for source+1 < len(gives) && givenSoFar < needed {
			source++
			givenSoFar += gives[source].section.count
		}
		c.sources[take] = min(period.firstGive+source, period.givesBefore[i]-1)
		takenSoFar += take.count
	}
}
