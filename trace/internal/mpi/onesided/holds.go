package onesided

import (
	"cmp"
	"slices"

	"github.com/pathtune/pathtune/trace/internal/mpi/catalog"
	"github.com/pathtune/pathtune/trace/internal/mpi/timeline"
)

// place is one rank's part of a window, or with timeline.AllTargets all of it.
type place struct {
	window *catalog.Communicator
	target int32
}

func comparePlaces(a, b place) int {
	return cmp.Or(cmp.Compare(a.window.ID, b.window.ID), cmp.Compare(a.target, b.target))
}

// hold is one thread's use of a lock.
type hold struct {
	thread *timeline.Thread
	// calls begins with the lock, unless the recorder has left that out, and ends with the unlock.
	calls []*timeline.WindowCall
	// An exclusive one has the lock from the return of one call to the entry of another.
	acquired, released timeline.Point
}

func (h *hold) isExclusive() bool { return h.calls[0].Kind == timeline.LockExclusive }

func (h *hold) unlock() timeline.Point { return h.thread.Point(h.calls[len(h.calls)-1].Call) }

// afterUnlock returns the call that marks the return of an exclusive one's unlock.
func (h *hold) afterUnlock() timeline.Point { return h.thread.Point(h.unlock().Call + 1) }

// addHolds adds those that a thread has ended.
func addHolds(holds map[place][]*hold, thread *timeline.Thread) {
	open := map[place]*hold{}
	for i := range thread.WindowCalls {
		call := &thread.WindowCalls[i]
		at := place{call.Window, call.Target}
		switch {
		case call.Kind == timeline.LockShared || call.Kind == timeline.LockExclusive:
			open[at] = &hold{thread: thread, calls: []*timeline.WindowCall{call}}
		case call.Kind == timeline.Unlock:
			ended := cmp.Or(open[at], &hold{thread: thread})
			ended.calls = append(ended.calls, call)
			holds[at] = append(holds[at], ended)
			delete(open, at)
		case call.Kind.IsPassive():
			addToOpenHolds(open, call)
		}
	}
}

func addToOpenHolds(open map[place]*hold, call *timeline.WindowCall) {
	if call.Target != timeline.AllTargets {
		if under := cmp.Or(open[place{call.Window, call.Target}], open[place{call.Window, timeline.AllTargets}]); under != nil {
			under.calls = append(under.calls, call)
		}
		return
	}
	for at, under := range open {
		if at.window == call.Window {
			under.calls = append(under.calls, call)
		}
	}
}

// laziness says in which call a library takes a lock on another rank. MPI leaves that open.
type laziness int

const (
	inLock laziness = iota
	inFirstTransfer
	inFirstFlush // or else in the unlock
)

// takingCall returns that in which a hold begins. A rank's lock on itself is always taken at once.
func (h *hold) takingCall(lazy laziness) timeline.Point {
	if lazy == inLock || h.calls[0].Target == h.thread.Rank {
		return h.thread.Point(h.calls[0].Call)
	}
	takes := func(call *timeline.WindowCall) bool { return lazy == inFirstTransfer || !call.Kind.IsTransfer() }
	return h.thread.Point(h.calls[1+slices.IndexFunc(h.calls[1:], takes)].Call)
}

// mostSkewSeconds is by how much two holds may seem to overlap because the clocks disagree, as in package match.
const mostSkewSeconds = 100e-6

// putInOrder sorts exclusive holds by when they began, if the library is so lazy. It reports whether that can be: then none
// has begun while another rank had the lock.
func (f *finder) putInOrder(holds []*hold, lazy laziness) (isPossible bool) {
	for _, h := range holds {
		h.acquired = h.takingCall(lazy)
	}
	slices.SortStableFunc(holds, func(a, b *hold) int { return cmp.Compare(f.run.Exit(a.acquired), f.run.Exit(b.acquired)) })

	mostSkew := f.run.Catalog.Clock.Ticks(mostSkewSeconds)
	for i := 1; i < len(holds); i++ {
		if f.run.Entry(holds[i-1].unlock())-f.run.Exit(holds[i].acquired) > mostSkew {
			return false
		}
	}
	return true
}

// releaseOf returns where a hold ends. That is somewhere within its unlock, which matters only if most of the hold is.
func (f *finder) releaseOf(h, next *hold) timeline.Point {
	unlock := h.unlock()
	if h.acquired == unlock {
		return h.afterUnlock()
	}
	entry := f.run.Entry(unlock)
	exit := f.run.Exit(unlock)
	isMostOfHold := exit-entry > entry-f.run.Exit(h.acquired)
	if isMostOfHold && (next == nil || exit <= f.run.Exit(next.acquired)) {
		return h.afterUnlock()
	}
	return unlock
}
