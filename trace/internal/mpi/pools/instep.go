package pools

import "slices"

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

// isTakenAndGivenBack is isLockLike by counts alone, since merged sections do not pair up. Each thread must signal the mutex's
// one condition as often as it may wait for it, and one that starts others must do so more than a few times.
func (m *mutex) isTakenAndGivenBack(isOfStarter func(*section) bool) bool {
	index := slices.IndexFunc(m.operations, func(o *operation) bool { return o.hasWaited })
	if index < 0 {
		return false
	}
	waiter := m.operations[index]
	if slices.ContainsFunc(m.operations, func(o *operation) bool { return o.hasWaited && o.awaited != waiter.awaited }) {
		return false
	}
	givesBack := func(o *operation) bool { return !o.hasWaited && o.mayWake(waiter) }
	gives := m.sectionsOf(givesBack)
	given := countsOf(gives)
	for thread, all := range countsOf(m.sections()) {
		paired := 2 * min(given[thread], all-given[thread])
		if all-paired > fewestTakes && float64(paired) < lockLikeShare*float64(all) {
			return false
		}
	}
	return slices.ContainsFunc(gives, func(s *section) bool { return isOfStarter(s) && given[s.ask.Thread] > fewestTakes })
}

// isInStep reports whether threads use a mutex's conditions in a fixed pattern, so that nothing is dealt there.
func (p *process) isInStep(m *mutex) bool {
	sections := m.sections()
	if !m.hasSignals() || len(countsOf(sections)) < 2 {
		return false
	}
	return isEven(sections) && (p.isBarrier(m) || m.isLockLike()) || m.isOneWay()
}

// barrierShare is how many of the waits that a barrier must have are asked for. It leaves room for a first round that the
// recorder has missed, and for a section that sets the barrier up.
const barrierShare = 0.75

// isBarrier reports whether all threads run the same code at a mutex, and all but one wait there in each round.
func (p *process) isBarrier(m *mutex) bool {
	sections := m.sections()
	if slices.ContainsFunc(m.operations, func(o *operation) bool { return !p.isSameCode(o.sections[0], sections[0]) }) {
		return false
	}
	waited := 0
	for _, s := range sections {
		if len(s.holds) > 1 {
			waited++
		}
	}
	rounds := len(sections) / len(countsOf(sections))
	return m.isMerged() || float64(waited) >= barrierShare*float64(len(sections)-rounds)
}

// isOneWay reports whether some threads are all told equally often to start, or all report equally often to one that waits.
func (m *mutex) isOneWay() bool {
	hasGroup := false
	for _, waiter := range m.operations {
		if !waiter.hasWaited {
			continue
		}
		for _, waker := range m.operations {
			if !waker.mayWake(waiter) {
				continue
			}
			if !goesOneWay(waker.sections, waiter.sections) {
				return false
			}
			hasGroup = hasGroup || len(countsOf(waker.sections)) > 1 || len(countsOf(waiter.sections)) > 1
		}
	}
	return hasGroup
}

// goesOneWay takes a thread that waits once for each report for the taker of a queue.
func goesOneWay(wakings, waits []*section) bool {
	wakers := countsOf(wakings)
	isWaker := func(s *section) bool { return wakers[s.ask.Thread] > 0 }
	if !isEven(wakings) || !isEven(waits) || slices.ContainsFunc(waits, isWaker) {
		return false
	}
	return len(wakers) == 1 || len(countsOf(waits)) == 1 && totalOf(waits) <= totalOf(wakings)/len(wakers)+1
}
