package decode

import (
	"slices"

	"github.com/pathtune/pathtune/internal/otf2"
	"github.com/pathtune/pathtune/trace/internal/mpi/catalog"
	"github.com/pathtune/pathtune/trace/internal/mpi/timeline"
)

// isInFutexCall reports whether the record of a lock in hand is about a futex.
func (t *threadEvents) isInFutexCall() bool {
	function := t.calls.function
	return function != nil && (function.Trait == catalog.FutexCall || function.Trait == catalog.FutexWakeAll)
}

func (t *threadEvents) useFutex(event *otf2.Event, meetings *timeline.Meetings) {
	use := timeline.FutexCall{
		Futex:    timeline.Lock{Paradigm: event.Paradigm, ID: event.Lock},
		Order:    uint32(event.Serial),
		IsForAll: t.calls.function.Trait == catalog.FutexWakeAll,
	}
	if event.Kind == otf2.AcquireLock {
		t.calls.joinTimeouts()
	}
	use.Call = t.resume()
	if event.Kind == otf2.ReleaseLock {
		meetings.FutexWakes = append(meetings.FutexWakes, use)
		return
	}
	use.Order--
	meetings.FutexWaits = append(meetings.FutexWaits, use)
}

// joinTimeouts makes one wait of that under way, which was woken, and those from its place that have timed out since the last
// step. They left no record, and a faster run has fewer of them.
func (c *callTracker) joinTimeouts() {
	if earlier := c.tasks.work.Find(c.site.Key()); earlier != nil && !c.isStep && !c.polls.isActive {
		c.entry -= earlier.Ticks
		earlier.Ticks = 0
	}
}

// stealsWork reports whether the thread is a worker of a work-stealing runtime. Others wait for its work by spinning, so
// that work counts although no call follows it.
func (d *decoder) stealsWork() bool {
	return slices.ContainsFunc(d.stack.sites, func(site timeline.Site) bool { return site.Function.Trait == catalog.WorkStealing })
}
