package pools

import (
	"cmp"
	"slices"

	"github.com/pathtune/pathtune/trace/internal/mpi/timeline"
)

// sectionReader puts the records of each thread together to sections.
type sectionReader struct {
	mutexes          []*mutex
	byLock           map[timeline.Lock]*mutex
	mutexOfCondition map[timeline.Lock]timeline.Lock

	// These are about the thread in hand.
	thread  *timeline.Thread
	waits   map[uint32]*timeline.ConditionWait // by call
	latest  map[timeline.Lock]begunSection
	held    []timeline.Lock // with the innermost last
	lastUse timeline.Lock
}

// record is one of a thread's lists of meetings. Within one call, a release comes first.
type record struct {
	call  uint32
	kind  recordKind
	index int
}

type recordKind uint8

const (
	releaseRecord recordKind = iota
	acquireRecord
	signalRecord
)

func recordsOf(meetings *timeline.Meetings) (records []record) {
	for i, use := range meetings.Released {
		records = append(records, record{use.Call, releaseRecord, i})
	}
	for i, use := range meetings.Acquired {
		records = append(records, record{use.Call, acquireRecord, i})
	}
	for i, signal := range meetings.Signals {
		records = append(records, record{signal.Call, signalRecord, i})
	}
	slices.SortStableFunc(records, func(a, b record) int { return cmp.Compare(a.call, b.call) })
	return records
}

func (r *sectionReader) read(thread *timeline.Thread) {
	meetings := &thread.Meetings
	r.thread = thread
	r.latest = map[timeline.Lock]begunSection{}
	r.held = nil
	r.waits = map[uint32]*timeline.ConditionWait{}
	for i, wait := range meetings.ConditionWaits {
		r.waits[wait.Call] = &meetings.ConditionWaits[i]
	}

	for _, next := range recordsOf(meetings) {
		switch next.kind {
		case releaseRecord:
			r.release(meetings.Released[next.index])
		case acquireRecord:
			r.acquire(meetings.Acquired[next.index])
		case signalRecord:
			r.signal(meetings.Signals[next.index])
		}
	}
}

func (r *sectionReader) mutexOf(lock timeline.Lock) *mutex {
	if r.byLock[lock] == nil {
		r.byLock[lock] = &mutex{lock: lock, places: disjointSets{}}
		r.mutexes = append(r.mutexes, r.byLock[lock])
	}
	return r.byLock[lock]
}

func (r *sectionReader) acquire(use timeline.LockCall) {
	m := r.mutexOf(use.Lock)
	call := r.thread.Point(use.Call)
	wait := r.waits[use.Call]
	if use.Place == 0 || use.IsShared || use.TakesTurn && wait == nil {
		m.isOpaque = true
	}

	// A wait goes on with its section, unless the recorder has merged the start of that.
	begun := r.latest[use.Lock]
	if begun.section == nil || begun.leave != call {
		begun = begunSection{section: &section{ask: call, site: use.Site}, lock: use}
		r.latest[use.Lock] = begun
		m.begun = append(m.begun, begun)
	}
	begun.count += int(use.Merged)
	if wait == nil {
		begun.count++
	} else {
		m.places.join(begun.lock.Place, use.Place)
	}

	taken := &hold{section: begun.section, begin: call, release: call, order: use.Order, wait: wait}
	begun.holds = append(begun.holds, taken)
	begun.grant = call
	begun.leave = call
	begun.hasTimedOut = wait != nil && wait.HasTimedOut
	begun.isEndless = false
	m.holds = append(m.holds, taken)
	r.held = append(r.held, use.Lock)
}

func (r *sectionReader) release(use timeline.LockCall) {
	r.lastUse = use.Lock
	index := slices.Index(r.held, use.Lock)
	if index < 0 {
		return
	}
	r.held = slices.Delete(r.held, index, index+1)

	begun := r.latest[use.Lock]
	begun.leave = r.thread.Point(use.Call)
	begun.holds[len(begun.holds)-1].release = begun.leave
	begun.isEndless = use.TakesTurn
	if use.Place != 0 {
		r.mutexOf(use.Lock).places.join(begun.lock.Place, use.Place)
	}
}

// signal belongs to the condition's own mutex. If nobody ever waited, that is the one that the thread has, or had last.
func (r *sectionReader) signal(signal timeline.Signal) {
	lock, isKnown := r.mutexOfCondition[signal.Lock]
	switch {
	case isKnown:
	case len(r.held) > 0:
		lock = r.held[len(r.held)-1]
	default:
		lock = r.lastUse
	}
	if begun := r.latest[lock]; begun.section != nil {
		last := begun.holds[len(begun.holds)-1]
		last.signals = append(last.signals, signal)
	}
}
