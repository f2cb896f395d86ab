package pools

import (
	"cmp"
	"slices"
	"sort"

	"github.com/pathtune/pathtune/internal/graph"
	"github.com/pathtune/pathtune/trace/internal/mpi/timeline"
)

// linkConditions states the sections of a mutex that no channel explains, such as a wait until all jobs are done.
// What such a section waited for is unknown. So it follows all that could have brought that about.
func (p *process) linkConditions(m *mutex, isInStep bool) {
	giverThreads := countsOf(m.sectionsOf((*operation).isGiver))
	isLockLike := m.isLockLike()
	for _, o := range m.operations {
		mayWait := func(s *section) bool {
			// Such a signal hands on a turn, or closes a queue. And a job's section has no order unless it is seen to need one.
			onlySignals := len(o.signalled) > 0 && (isLockLike || isInStep || giverThreads[s.ask.Thread] > 0)
			isInJob := p.jobAt(s.ask) != nil && !p.isAsk[s]
			return !s.isTake && !s.hasTimedOut && (o.mayWait || !s.isGive && !onlySignals && !isInJob)
		}
		if slices.ContainsFunc(o.sections, mayWait) {
			p.linkWaiters(o, mayWait, isInStep)
		}
	}
}

// linkWaiters lets each waiter follow an earlier one, and the changes since that. It is the one before it on its thread, unless
// waiters can wake each other, or run in jobs.
func (p *process) linkWaiters(waiter *operation, mayWait func(*section) bool, isInStep bool) {
	changes := p.changesFor(waiter, mayWait)
	isOneLine := !waiter.hasWaited || waiter.mayWake(waiter) || slices.ContainsFunc(waiter.sections, p.isDealt)
	counts := countsOf(waiter.sections)

	type line struct {
		previous *section
		// These count its sections so far, and the changes that those follow.
		passed, followed int
	}
	lines := map[int32]*line{} // by thread
	for _, s := range waiter.sections {
		key := s.ask.Thread
		if isOneLine {
			key = waiter.sections[0].ask.Thread
		}
		own := cmp.Or(lines[key], &line{})
		lines[key] = own
		own.passed += s.count
		if !mayWait(s) {
			continue
		}

		needed := sort.Search(len(changes), func(i int) bool { return changes[i].order > s.order() })
		if isInStep && !isOneLine && len(counts) > 1 && len(s.holds) == 1 { // A thread that lags behind needs only its own round.
			needed = min(needed, max(own.followed, (own.passed*len(changes)+counts[key]-1)/counts[key]))
		}
		for _, change := range p.withoutImplied(changes[own.followed:needed]) {
			p.plan.After(s.grant, p.changedAt(change), graph.ThreadEdge)
		}
		if own.previous != nil {
			p.plan.After(s.grant, own.previous.leave, graph.ThreadEdge)
		}
		own.previous = s
		own.followed = needed
	}
}

// changesFor returns the holds that may have changed an operation's condition, without those in which that goes on.
func (p *process) changesFor(waiter *operation, mayWait func(*section) bool) (changes []*hold) {
	for _, h := range waiter.mutex.holds {
		s := h.section
		isSource := !waiter.hasWaited || s.operation.mayWake(waiter)
		goesOn := h.isLast() && mayWait(s)
		// A job that finds that it is not its turn changes nothing. With fewer threads it would not even have begun.
		isInVain := !h.isLast() && h.signals == nil && p.jobAt(s.ask) != nil && !p.isAsk[s]
		if isSource && (s.operation != waiter || !goesOn && !isInVain) {
			changes = append(changes, h)
		}
	}
	return changes
}

func (p *process) isDealt(s *section) bool { return p.jobAt(s.ask) != nil || p.isAsk[s] }

// linkWakings keeps in the record what ended each wait, so that none of the waiting is left as fixed time.
func (p *process) linkWakings(m *mutex) {
	kind := graph.QueueEdge
	if len(p.plan.Uses) == 0 {
		kind = graph.ThreadEdge
	}
	signals := map[timeline.Lock]timeline.Point{} // the latest of each condition
	for _, h := range m.holds {
		if h.wait != nil && !h.wait.HasTimedOut {
			wait := timeline.Point{Thread: h.begin.Thread, Call: h.wait.Call}
			if signal, has := signals[h.wait.Lock]; has && p.run.Entry(signal) > p.run.Entry(wait) {
				p.plan.After(wait, signal, kind)
			}
		}
		for _, signal := range h.signals {
			signals[signal.Lock] = timeline.Point{Thread: h.begin.Thread, Call: signal.Call}
		}
	}
}
