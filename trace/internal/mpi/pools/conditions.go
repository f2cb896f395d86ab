package pools

import (
	"slices"

	"github.com/pathtune/pathtune/internal/graph"
	"github.com/pathtune/pathtune/trace/internal/mpi/timeline"
)

// linkConditions states the sections of a mutex that no channel explains, such as a wait until all jobs are done.
// What such a section waited for is unknown. So it follows all that could have brought that about, and the one before it.
func (p *process) linkConditions(m *mutex) {
	giverThreads := countsOf(m.sectionsOf((*operation).isGiver))
	isLockLike := m.isLockLike()
	for _, o := range m.operations {
		mayWait := func(s *section) bool {
			// Such a signal hands on a turn, or closes a queue. And a job's section has no order unless it is seen to need one.
			onlySignals := len(o.signalled) > 0 && (isLockLike || giverThreads[s.ask.Thread] > 0)
			isInJob := p.jobAt(s.ask) != nil && !p.isAsk[s]
			return !s.isTake && !s.hasTimedOut && (o.mayWait || !s.isGive && !onlySignals && !isInJob)
		}
		if slices.ContainsFunc(o.sections, mayWait) {
			p.linkWaiters(m, o, mayWait)
		}
	}
}

func (p *process) linkWaiters(m *mutex, waiter *operation, mayWait func(*section) bool) {
	isSource := map[*operation]bool{}
	for _, o := range m.operations {
		isSource[o] = !waiter.hasWaited || o.mayWake(waiter)
	}

	var changes []*hold
	var previous *section
	for _, h := range m.holds {
		s := h.section
		isWaiter := s.operation == waiter && h.isLast() && mayWait(s)
		if isWaiter {
			for _, change := range p.withoutImplied(changes) {
				p.plan.After(s.grant, p.changedAt(change), graph.ThreadEdge)
			}
			if previous != nil {
				p.plan.After(s.grant, previous.leave, graph.ThreadEdge)
			}
			changes = changes[:0]
			previous = s
		} else if isSource[s.operation] {
			changes = append(changes, h)
		}
	}
}

// linkWakings keeps in the record what ended each wait, so that none of the waiting is left as fixed time.
func (p *process) linkWakings(m *mutex) {
	kind := graph.QueueEdge
	if len(p.plan.Uses) == 0 {
		kind = graph.ThreadEdge
	}
	signals := map[timeline.Lock]timeline.Point{} // the latest of each condition
	for _, h := range m.holds {
		if h.wait != nil && !h.wait.HasTimedOut {
			if signal, has := signals[h.wait.Lock]; has && p.run.Entry(signal) > p.run.Entry(h.begin) {
				p.plan.After(h.begin, signal, kind)
			}
		}
		for _, signal := range h.signals {
			signals[signal.Lock] = timeline.Point{Thread: h.begin.Thread, Call: signal.Call}
		}
	}
}

// lockLikeShare is how many of a mutex's sections must pair up for it to be part of a lock. It leaves room for a start, an
// end, and merged calls.
const lockLikeShare = 0.9

// isLockLike reports whether threads only take turns at a mutex: each section that does not signal is followed by one of the
// same thread that does.
func (m *mutex) isLockLike() bool {
	sections := m.sections()
	index := slices.IndexFunc(m.operations, func(o *operation) bool { return o.hasWaited })
	if index < 0 {
		return false
	}
	wakes := func(s *section) bool { return s.operation.mayWake(m.operations[index]) }
	paired := 0
	for i, next := range sections[1:] {
		s := sections[i]
		if s.ask.Thread == next.ask.Thread && !wakes(s) && wakes(next) {
			paired += 2
		}
	}
	return len(sections) > 2*fewestTakes && float64(paired) >= lockLikeShare*float64(len(sections))
}

// isInStep reports whether all threads use a condition equally often, at a barrier or to pass a turn round.
func (p *process) isInStep(m *mutex) bool {
	sections := m.sections()
	isOtherCode := func(o *operation) bool { return !p.isSameCode(o.sections[0], sections[0]) }
	isBarrier := !slices.ContainsFunc(m.operations, isOtherCode)
	return m.hasSignals() && len(countsOf(sections)) > 1 && isEven(sections) && (isBarrier || m.isLockLike())
}
