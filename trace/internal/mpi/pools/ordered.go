package pools

import (
	"cmp"
	"slices"
)

// orderedChannel returns the channel of a thread that takes the results of some jobs in the order of those jobs, as a writer
// does. It returns nil unless each job has one result, which was there in time.
func (p *process) orderedChannel(m *mutex, writer *operation) *channel {
	if len(countsOf(writer.sections)) > 1 {
		return nil
	}
	giving := guess{first: writer}
	c := &channel{mutex: m}
	for _, h := range m.holds {
		if o := h.section.operation; o != writer && o.mayWake(writer) && p.jobAt(p.changedAt(h)) != nil {
			c.addGives(h, giving.unitsOf(h))
		}
	}
	// The writer may ask once more, to learn that all is done.
	if extra := len(writer.sections) - len(c.gives); len(c.gives) < fewestTakes || extra < 0 || extra > 1 {
		return nil
	}

	slices.SortStableFunc(c.gives, func(a, b *hold) int { return cmp.Compare(p.originOf(a), p.originOf(b)) })
	for i, s := range writer.sections {
		switch {
		case i == len(c.gives):
			c.addMiss(s)
		case c.gives[i].order > s.order():
			return nil
		default:
			c.addTakeFrom(s, i)
		}
	}
	return c
}

// mostStages is how many a job is followed back through. It only keeps jobs that submit jobs from taking long.
const mostStages = 16

// originOf returns when the item that a hold is about was first taken by a crew, in whichever stage.
func (p *process) originOf(h *hold) (taken int64) {
	for range mostStages {
		within := p.jobAt(p.changedAt(h))
		if within == nil {
			break
		}
		taken = p.run.Exit(within.Begin)
		h = within.channel.sourceOf(within.ask)
		if h == nil {
			break
		}
	}
	return taken
}
