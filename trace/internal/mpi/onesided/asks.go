package onesided

import (
	"cmp"
	"maps"
	"slices"

	"github.com/pathtune/pathtune/trace/internal/mpi/timeline"
)

// variable is a counter or a flag.
type variable struct {
	place
	displacement uint64
}

func variableOf(call *timeline.WindowCall) variable {
	return variable{place{call.Window, call.Target}, call.Displacement}
}

func compareVariables(a, b variable) int {
	return cmp.Or(comparePlaces(a.place, b.place), cmp.Compare(a.displacement, b.displacement))
}

// ask is one use of a variable that may be a counter.
type ask struct {
	// call ends the job before, and begins the next.
	call timeline.Point
	// It has reached the variable between these two times.
	entry, exit int64
	changes     bool
	merged      uint64 // like ones before it that the recorder has left out
}

// counter is a variable with its uses.
type counter struct {
	variable
	asks map[int32][]ask // by thread
	// readsFirst is set if it is read and then changed, by a compare-and-swap or under a lock. A read alone may then find
	// that no job is left.
	readsFirst bool
	// isAtomic is set if some call both reads and changes it.
	isAtomic bool
}

// counters collects them.
type counters map[variable]*counter

func (c counters) add(call *timeline.WindowCall, use ask) {
	used := variableOf(call)
	if c[used] == nil {
		c[used] = &counter{variable: used, asks: map[int32][]ask{}}
	}
	found := c[used]
	found.asks[use.call.Thread] = append(found.asks[use.call.Thread], use)
	found.isAtomic = found.isAtomic || isAtomicUpdate(call)
	found.readsFirst = found.readsFirst || use.changes && call.Kind != timeline.FetchAndAdd
}

func isAtomicUpdate(call *timeline.WindowCall) bool {
	return call.IsSmall && (call.Kind == timeline.FetchAndAdd || call.Kind == timeline.CompareAndSwap)
}

// findCounters returns the variables that two or more threads change.
func (f *finder) findCounters() (found []*counter) {
	all := counters{}
	isUnderLock := map[*timeline.WindowCall]bool{}
	for _, l := range f.locks {
		for _, h := range l.exclusive {
			f.addLockedAsk(all, h)
			for _, call := range h.calls {
				isUnderLock[call] = true
			}
		}
	}
	for _, thread := range f.run.Threads {
		for i := range thread.WindowCalls {
			call := &thread.WindowCalls[i]
			if (isAtomicUpdate(call) || call.Kind == timeline.Read && call.IsSmall) && !isUnderLock[call] {
				all.add(call, f.askAt(thread, i))
			}
		}
	}

	for _, used := range slices.SortedFunc(maps.Keys(all), compareVariables) {
		candidate := all[used]
		f.keepTrueAsks(candidate)
		if len(candidate.asks) > 1 {
			found = append(found, candidate)
		}
	}
	return found
}

// addLockedAsk takes a whole hold for one ask, so that no job begins with the lock in hand.
func (f *finder) addLockedAsk(all counters, h *hold) {
	fetch := slices.IndexFunc(h.calls, func(call *timeline.WindowCall) bool { return isAtomicUpdate(call) || call.Kind == timeline.Read })
	if fetch < 0 {
		return
	}
	changes := func(call *timeline.WindowCall) bool {
		return isAtomicUpdate(call) || call.Kind == timeline.Write && call.IsSmall
	}
	all.add(h.calls[fetch], ask{
		call:    h.afterUnlock(),
		entry:   h.thread.Entry(h.calls[0].Call),
		exit:    f.run.Exit(h.unlock()),
		changes: slices.ContainsFunc(h.calls, changes),
		merged:  max(h.calls[0].Merged, h.calls[fetch].Merged),
	})
}

// askAt includes the call that completes the transfer, if that follows at once.
func (f *finder) askAt(thread *timeline.Thread, index int) ask {
	call := &thread.WindowCalls[index]
	use := ask{
		call:    thread.Point(call.Call),
		entry:   thread.Entry(call.Call),
		exit:    thread.Exit(call.Call),
		changes: call.Kind != timeline.Read,
		merged:  call.Merged,
	}
	if index+1 < len(thread.WindowCalls) {
		next := &thread.WindowCalls[index+1]
		completes := next.Kind == timeline.Flush || next.Kind == timeline.Unlock
		if completes && next.Call == call.Call+1 && f.followsAtOnce(use.exit, thread.Entry(next.Call)) {
			use.exit = thread.Exit(next.Call)
		}
	}
	return use
}

// atOnceSeconds is the longest pause between two calls that holds no job. The recorder notes a flush that takes longer.
const atOnceSeconds = 40e-6

func (f *finder) followsAtOnce(exit, entry int64) bool {
	return entry-exit <= f.run.Catalog.Clock.Ticks(atOnceSeconds)
}

// keepTrueAsks drops the threads that only look on, and makes one ask of each read with the tries that follow it.
func (f *finder) keepTrueAsks(c *counter) {
	for thread, asks := range c.asks {
		slices.SortFunc(asks, func(a, b ask) int { return cmp.Compare(a.call.Call, b.call.Call) })
		switch {
		case !slices.ContainsFunc(asks, func(use ask) bool { return use.changes }):
			delete(c.asks, thread)
		case c.readsFirst:
			c.asks[thread] = f.joinTries(asks)
		default:
			c.asks[thread] = slices.DeleteFunc(asks, func(use ask) bool { return !use.changes })
		}
	}
}

func (f *finder) joinTries(asks []ask) []ask {
	joined := asks[:1]
	for _, use := range asks[1:] {
		last := &joined[len(joined)-1]
		if !f.followsAtOnce(last.exit, use.entry) {
			joined = append(joined, use)
			continue
		}
		last.call = use.call
		last.exit = use.exit
		last.merged = max(last.merged, use.merged)
	}
	return joined
}
