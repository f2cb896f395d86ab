package decode

import (
	"github.com/pathtune/pathtune/internal/otf2"
	"github.com/pathtune/pathtune/trace/internal/mpi/catalog"
	"github.com/pathtune/pathtune/trace/internal/mpi/timeline"
)

// lockUses is what the record of a lock needs from the events before it.
type lockUses struct {
	held map[timeline.Lock]holding
	// These are the parameters of the next record.
	place, merged uint32
}

type holding struct {
	since    int64
	isShared bool
}

func (l *lockUses) takeParameter(event *otf2.Event) {
	switch event.Parameter {
	case otf2.CallPlace:
		l.place = uint32(event.Serial)
	case otf2.MergedLockCalls:
		l.merged = uint32(event.Serial)
	}
}

// useLock takes the record of a lock. OTF2 has none for conditions and semaphores, so the call around it tells what it is.
func (t *threadEvents) useLock(event *otf2.Event, meetings *timeline.Meetings) {
	use := timeline.LockCall{
		Lock:   timeline.Lock{Paradigm: event.Paradigm, ID: event.Lock},
		Order:  uint32(event.Serial),
		Place:  t.locks.place,
		Merged: t.locks.merged,
	}
	t.locks.place = 0
	t.locks.merged = 0
	trait := catalog.NoTrait
	if function := t.calls.function; function != nil {
		trait = function.Trait
		use.TakesTurn = function.Class == catalog.TakeTurn
	}
	use.Call = t.resume()
	use.Site = t.calls.site

	isAcquisition := event.Kind == otf2.AcquireLock
	switch {
	case trait == catalog.SemaphoreCall && isAcquisition:
		meetings.Lowered = append(meetings.Lowered, use)
	case trait == catalog.SemaphoreCall:
		meetings.Posted = append(meetings.Posted, use)
	case trait == catalog.Signal || trait == catalog.Broadcast:
		meetings.Signals = append(meetings.Signals, timeline.Signal{LockCall: use, IsBroadcast: trait == catalog.Broadcast})
	case !isAcquisition:
		t.release(use, meetings)
	case trait == catalog.ConditionWait && hasAcquiredIn(use.Call, meetings):
		mutex := meetings.Acquired[len(meetings.Acquired)-1]
		use.Place = mutex.Place
		wait := timeline.ConditionWait{LockCall: use, Mutex: mutex.Lock, HasTimedOut: use.Order == 0}
		meetings.ConditionWaits = append(meetings.ConditionWaits, wait)
	default:
		use.IsShared = trait == catalog.ReadLock
		t.acquire(use, meetings)
	}
}

// hasAcquiredIn tells the second acquisition in a wait, which is of the condition, from the first, which is of its mutex.
func hasAcquiredIn(call uint32, meetings *timeline.Meetings) bool {
	return len(meetings.Acquired) > 0 && meetings.Acquired[len(meetings.Acquired)-1].Call == call
}

func (t *threadEvents) acquire(use timeline.LockCall, meetings *timeline.Meetings) {
	if t.locks.held == nil {
		t.locks.held = map[timeline.Lock]holding{}
	}
	t.locks.held[use.Lock] = holding{since: t.tasks.now, isShared: use.IsShared}
	meetings.Acquired = append(meetings.Acquired, use)
}

func (t *threadEvents) release(use timeline.LockCall, meetings *timeline.Meetings) {
	if held, isHeld := t.locks.held[use.Lock]; isHeld {
		use.Held = t.tasks.now - held.since
		use.IsShared = held.isShared
		delete(t.locks.held, use.Lock)
	}
	meetings.Released = append(meetings.Released, use)
}
