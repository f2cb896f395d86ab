package pools

import (
	"cmp"
	"maps"
	"slices"

	"github.com/pathtune/pathtune/trace/internal/mpi/timeline"
)

// sectionReader puts the records of each thread together to sections.
type sectionReader struct {
	mutexes          []*mutex
	byLock           map[timeline.Lock]*mutex
	mutexOfCondition map[timeline.Lock]timeline.Lock
	outerOf          map[timeline.Lock]timeline.Lock // by inner mutex

	// These are about the thread in hand.
	thread  *timeline.Thread
	waits   map[uint32]conditionWait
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

// readMutexes returns those whose sections are known, as they first turn up. An inner mutex only counts as part of its outer one.
func readMutexes(threads []*timeline.Thread) []*mutex {
	r := sectionReader{
		byLock:           map[timeline.Lock]*mutex{},
		mutexOfCondition: map[timeline.Lock]timeline.Lock{},
		outerOf:          map[timeline.Lock]timeline.Lock{},
	}
	records := make([][]record, len(threads))
	waits := make([]map[uint32]conditionWait, len(threads))
	for i, thread := range threads {
		records[i] = recordsOf(&thread.Meetings)
		waits[i] = waitsOf(&thread.Meetings, records[i])
		r.learnConditions(waits[i])
	}
	for i, thread := range threads {
		r.read(thread, records[i], waits[i])
	}
	return slices.DeleteFunc(r.mutexes, func(m *mutex) bool {
		_, isInner := r.outerOf[m.lock]
		return m.isOpaque || isInner
	})
}

// learnConditions must see all threads before any is read.
func (r *sectionReader) learnConditions(waits map[uint32]conditionWait) {
	for _, call := range slices.Sorted(maps.Keys(waits)) {
		wait := waits[call]
		if wait.outer != wait.Mutex {
			r.outerOf[wait.Mutex] = wait.outer
		}
		r.mutexOfCondition[wait.Lock] = wait.Mutex
	}
}

func (r *sectionReader) read(thread *timeline.Thread, records []record, waits map[uint32]conditionWait) {
	meetings := &thread.Meetings
	r.thread = thread
	r.latest = map[timeline.Lock]begunSection{}
	r.held = nil
	r.waits = waits

	for _, next := range records {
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
	wait := r.waits[use.Call].ConditionWait
	if use.Place == 0 || use.IsShared || use.TakesTurn && wait == nil {
		m.isOpaque = true
	}

	// A wait goes on with its section, unless the recorder has merged the start of that.
	begun := r.latest[use.Lock]
	if begun.section == nil || wait == nil || begun.leave.Call != r.waits[use.Call].release {
		begun = begunSection{section: &section{ask: call, site: use.Site, place: use.Place}, lock: use}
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
	outer, isInner := r.outerOf[lock]
	switch {
	case isKnown && isInner:
		lock = outer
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
