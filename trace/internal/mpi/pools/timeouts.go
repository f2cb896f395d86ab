package pools

import (
	"cmp"
	"slices"

	"github.com/pathtune/pathtune/internal/graph"
	"github.com/pathtune/pathtune/trace/internal/mpi/timeline"
)

// skipTimeouts makes one wait of those that time out and begin again, as in
//
//	while (!is_done) { finished.wait_for(lock, 100ms); show_progress(); }
//
// In a faster run there are fewer of them. So only the last one waits, for whatever ended it.
func (p *process) skipTimeouts(thread *timeline.Thread) {
	waits := thread.Meetings.ConditionWaits
	var timeouts []uint32
	skipped := 0
	for i, wait := range waits {
		if len(timeouts) > 0 && (waits[i-1].Lock != wait.Lock || !onlyLocksBetween(thread, waits[i-1].Call, wait.Call)) {
			timeouts = nil
		}
		if wait.HasTimedOut && (i+1 < len(waits) || !p.linkToJoin(thread, wait.Call)) {
			timeouts = append(timeouts, wait.Call)
			continue
		}
		thread.Timeouts = append(thread.Timeouts, timeouts...)
		skipped += len(timeouts)
		timeouts = nil
	}
	if skipped > 0 && skipped == len(waits)-1 { // It has waited once in all, which makes no queue.
		thread.HasKnownConditions = true
	}
}

// linkToJoin reports whether a thread was told to stop during its last wait, without a signal. Its join began then.
func (p *process) linkToJoin(thread *timeline.Thread, wait uint32) bool {
	join, isJoined := p.joinOf(thread)
	if !isJoined || p.run.Entry(join) < thread.Entry(wait) || p.run.Entry(join) > thread.Exit(wait) {
		return false
	}
	if !onlyLocksBetween(thread, wait, thread.Meetings.Ends[0].Call) {
		return false
	}
	p.plan.After(thread.Point(wait), join, graph.ThreadEdge)
	return true
}

// onlyLocksBetween reports whether a thread makes no other calls between two than those that take a lock and give it back.
func onlyLocksBetween(thread *timeline.Thread, first, last uint32) bool {
	byCall := func(use timeline.LockCall, call uint32) int { return cmp.Compare(use.Call, call) }
	for call := first + 1; call < last; call++ {
		_, acquires := slices.BinarySearchFunc(thread.Meetings.Acquired, call, byCall)
		_, releases := slices.BinarySearchFunc(thread.Meetings.Released, call, byCall)
		if acquires == releases { // A wait for a condition does both.
			return false
		}
	}
	return true
}
