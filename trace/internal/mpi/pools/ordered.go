package pools

import (
	"cmp"
	"math"
	"slices"

	"github.com/pathtune/pathtune/internal/graph"
	"github.com/pathtune/pathtune/trace/internal/mpi/dealing"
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

// keptShare is how much work an item that is only put aside may bring, against one that is next in order. It is a judgement.
const keptShare = 0.25

// linkReordering is for one thread that takes results as they come. If it does next to nothing for those that come before
// their turn, it keeps them for later. Its other jobs then do their work, so those must stay in order.
func (p *process) linkReordering(jobs []*job) {
	var early, inTurn []dealing.Span
	oldest := int64(math.MaxInt64) // of the items that come later
	for _, taken := range slices.Backward(jobs) {
		source := taken.channel.sourceOf(taken.ask)
		if source == nil || p.jobAt(p.changedAt(source)) == nil {
			continue
		}
		if origin := p.originOf(source); origin > oldest {
			early = append(early, taken.Span)
		} else {
			oldest = origin
			inTurn = append(inTurn, taken.Span)
		}
	}
	mean := func(spans []dealing.Span) float64 { return float64(p.plan.Ticks(spans)) / float64(len(spans)) }
	if len(early) == 0 || mean(early) > keptShare*mean(inTurn) {
		return
	}
	for i, before := range inTurn[1:] {
		p.plan.After(inTurn[i].Begin, before.End, graph.JobEdge)
	}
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
