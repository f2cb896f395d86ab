package decode

import (
	"github.com/pathtune/pathtune/internal/otf2"
	"github.com/pathtune/pathtune/trace/internal/mpi/catalog"
	"github.com/pathtune/pathtune/trace/internal/mpi/timeline"
)

// napTracker notes the sleeps of a thread that may be waiting for others, as in
//
//	while (done < jobs) usleep(1000);
//
// The look at a variable leaves no record. So a loop of sleeps ends in a call of its own, which can wait for the jobs.
type napTracker struct {
	tasks *taskBuilder
	calls *callTracker

	// sleep is the context of the loop under way, or nil.
	sleep    *catalog.Context
	isAsleep bool
	// slept is the time of the loop's sleeps, and woke when the latest ended.
	slept, woke int64
	// keptBefore is what the task had under the key of the sleeps when the latest began.
	keptBefore int64
}

// mayPoll leaves out MPI and OpenMP, whose waits are calls. A thread that starts no others must have the sleep in the loop itself,
// since its jobs may sleep too.
func (n *napTracker) mayPoll(sleep *catalog.Context) bool {
	usesMPI := n.calls.hasInit || n.calls.communication.hasCommunicated || n.calls.polls.isActive
	if usesMPI || len(n.calls.teams) > 0 || n.calls.function != nil {
		return false
	}
	meetings := &n.tasks.thread.Meetings
	isInLoop := sleep.Parent != nil && sleep.Parent.Owner.At.Loop.IsKnown()
	return len(meetings.Creates) > 0 || len(meetings.Begins) > 0 && isInLoop
}

// latest returns the naps that the latest sleep belongs to, if no call has come since. Otherwise it is nil.
func (n *napTracker) latest() *timeline.Naps {
	all := n.tasks.thread.Meetings.Naps
	if n.sleep == nil || len(all) == 0 || all[len(all)-1].Call != n.tasks.thread.Steps() {
		return nil
	}
	return &all[len(all)-1]
}

// passTo takes each event that ends a stretch, before the time up to it is spent. A loop goes on with the same sleep, if it
// has been asleep for most of its time. Between two of those it may look under a mutex.
func (n *napTracker) passTo(event *otf2.Event, where *catalog.Context) {
	if n.sleep == nil || n.isAsleep || n.calls.function != nil {
		return
	}
	isBrief := int64(event.Time)-n.woke < n.slept
	if event.Kind == otf2.ContextEnter && where == n.sleep && isBrief {
		return
	}

	naps := n.latest()
	if naps != nil && naps.Count >= timeline.FewestNaps && n.mayPoll(n.sleep) {
		stack := n.tasks.stack
		n.tasks.addStep(&n.tasks.work, n.tasks.now, stack.site(stack.topSite(), catalog.Polling))
	}
	entersLock := event.Kind == otf2.ContextEnter && where != nil && where.Function.Trait == catalog.MutexLock
	if isBrief && (entersLock || naps == nil) {
		return
	}
	if n.latest() != nil { // The task goes on with other code.
		meetings := &n.tasks.thread.Meetings
		meetings.Naps = meetings.Naps[:len(meetings.Naps)-1]
	}
	n.sleep = nil
}

func (n *napTracker) fallAsleep(sleep *catalog.Context) {
	if !n.mayPoll(sleep) {
		return
	}
	goesOn := n.sleep == sleep
	if !goesOn {
		n.slept = 0
		n.woke = n.tasks.now
	}
	if n.latest() == nil {
		thread := n.tasks.thread
		naps := timeline.Naps{Call: thread.Steps(), Key: n.tasks.keyAt(n.tasks.stack.top()), GoesOn: goesOn}
		thread.Meetings.Naps = append(thread.Meetings.Naps, naps)
	}
	n.sleep = sleep
	n.isAsleep = true
	n.latest().LastLook = n.woke
	n.keptBefore = n.tasks.work.At(n.latest().Key).Ticks
}

// wakeUp comes after the sleep's time has been spent.
func (n *napTracker) wakeUp() {
	if naps := n.latest(); naps != nil && n.isAsleep {
		ticks := n.tasks.work.At(naps.Key).Ticks - n.keptBefore
		naps.Count++
		naps.Ticks += ticks
		n.slept += ticks
	}
	n.isAsleep = false
	n.woke = n.tasks.now
}
