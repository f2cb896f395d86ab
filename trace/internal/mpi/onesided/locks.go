package onesided

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"sort"

	"github.com/pathtune/pathtune/internal/graph"
	"github.com/pathtune/pathtune/internal/replay/queueing"
	"github.com/pathtune/pathtune/trace/internal/mpi/catalog"
	"github.com/pathtune/pathtune/trace/internal/mpi/dealing"
	"github.com/pathtune/pathtune/trace/internal/mpi/timeline"
)

// lock is one that has been taken exclusively. Any other makes nobody wait.
type lock struct {
	place
	// exclusive is in the order in which they had it.
	exclusive []*hold
	heldTicks int64
	// handovers has each exclusive holder that has met the one before, or nearly.
	handovers []wait
	// mixedWaits has those between a shared and an exclusive holder.
	mixedWaits []wait
}

func (f *finder) findLocks() {
	holds := map[place][]*hold{}
	for _, thread := range f.run.Threads {
		addHolds(holds, thread)
	}

	lazinessOf := map[*catalog.Communicator]laziness{}
	for _, at := range slices.SortedFunc(maps.Keys(holds), comparePlaces) {
		exclusive := slices.DeleteFunc(slices.Clone(holds[at]), func(h *hold) bool { return !h.isExclusive() })
		if len(exclusive) == 0 {
			continue
		}
		for lazinessOf[at.window] < inFirstFlush && !f.putInOrder(exclusive, lazinessOf[at.window]) {
			lazinessOf[at.window]++
		}
		f.locks = append(f.locks, &lock{place: at, exclusive: exclusive})
	}

	for _, l := range f.locks {
		f.putInOrder(l.exclusive, lazinessOf[l.window])
		f.findHandovers(l)
		shared := slices.DeleteFunc(slices.Concat(holds[l.place], holds[place{l.window, timeline.AllTargets}]), (*hold).isExclusive)
		l.mixedWaits = slices.Concat(f.waitsBetween(l.exclusive, shared), f.waitsBetween(shared, l.exclusive))
	}
}

// findHandovers counts it as nearly meeting if the lock was free for less than it had been held, as among threads.
func (f *finder) findHandovers(l *lock) {
	var freeSince int64
	for i, h := range l.exclusive {
		var next *hold
		if i+1 < len(l.exclusive) {
			next = l.exclusive[i+1]
		}
		h.released = f.releaseOf(h, next)
		released := f.run.Entry(h.released)
		held := max(0, released-max(freeSince, f.run.Entry(h.acquired)))
		l.heldTicks += held
		freeSince = released

		if next != nil && next.thread != h.thread && f.run.Entry(next.acquired)-released < held {
			l.handovers = append(l.handovers, f.waitForRelease(next.acquired, h.released))
		}
	}
}

func (f *finder) waitForRelease(call, release timeline.Point) wait {
	f.lockedUntil[call] = max(f.lockedUntil[call], f.run.Entry(release))
	return wait{call: call, cause: release, ticks: max(0, f.run.Entry(release)-f.run.Entry(call))}
}

// waitsBetween finds the calls of some holds during which one of the others has ended.
func (f *finder) waitsBetween(waiting, others []*hold) (waits []wait) {
	if len(others) == 0 {
		return nil
	}
	unlocks := make([]timeline.Point, len(others))
	for i, other := range others {
		unlocks[i] = other.unlock()
	}
	slices.SortStableFunc(unlocks, func(a, b timeline.Point) int { return cmp.Compare(f.run.Entry(a), f.run.Entry(b)) })

	for _, h := range waiting {
		for _, call := range h.calls {
			entry := h.thread.Entry(call.Call)
			exit := h.thread.Exit(call.Call)
			from := sort.Search(len(unlocks), func(i int) bool { return f.run.Entry(unlocks[i]) > entry+f.shortestWait })
			to := sort.Search(len(unlocks), func(i int) bool { return f.run.Entry(unlocks[i]) > exit })
			for i := to - 1; i >= max(from, to-mostAwaited); i-- {
				waited := f.waitForRelease(h.thread.Point(call.Call), unlocks[i])
				if i < to-1 {
					waited.ticks = 0 // The last has them all.
				}
				waits = append(waits, waited)
			}
		}
	}
	return waits
}

// mostAwaited is to how many holders one call is linked, for the reason that package match gives for a collective.
const mostAwaited = 8

func (f *finder) addLocks() {
	hasCounters := slices.ContainsFunc(f.dealt, func(stretches []stretch) bool { return len(stretches) > 0 })
	for _, l := range f.locks {
		f.link(l.handovers, graph.LockEdge)
		keepsOrder := f.plan.IsNoteworthy(ticksOf(l.mixedWaits)) || f.needsProgress(l)
		if keepsOrder || !hasCounters {
			f.link(l.mixedWaits, graph.LockEdge)
		}

		// Jobs that change places must not be tied to each other by the recorded order of even the briefest lock.
		matters := f.plan.IsNoteworthy(l.heldTicks) || hasCounters && len(l.handovers) > 0
		hasRivals := slices.ContainsFunc(l.exclusive, func(h *hold) bool { return h.thread != l.exclusive[0].thread })
		if !keepsOrder && matters && hasRivals {
			f.addPool(l)
		}
	}
}

// needsProgress reports whether a holder has waited for the target. In another order, that might wait for the lock itself.
func (f *finder) needsProgress(l *lock) bool {
	return slices.ContainsFunc(l.exclusive, func(h *hold) bool {
		return len(f.progressWithin(h.thread.Index, stretch{h.calls[0].Call, h.unlock().Call})) > 0
	})
}

func (f *finder) addPool(l *lock) {
	pool := f.plan.AddPool(queueing.Pool{Name: fmt.Sprintf("the window lock on rank%d", l.target), Kind: queueing.Lock, Size: 1})
	for _, h := range l.exclusive {
		f.plan.Take(h.acquired, pool, dealing.Turn{})
		f.plan.Give(h.released, pool)
	}
}
