package convert

import (
	"github.com/pathtune/pathtune/internal/otf2"
	"github.com/pathtune/pathtune/internal/record/spool"
)

// lock is a mutex, a condition or a semaphore, since OTF2 has one pair of records for them all. It numbers the turns at a
// lock, and the acquisition of turn k+1 follows the release of turn k. A signal or a post counts as a release.
type lock struct {
	id     uint32
	turn   uint32 // the latest; for a condition or a semaphore, the number of signals or posts so far
	holder *thread
	// readers has the turn of each that holds it.
	readers map[*thread]uint32
	// neededPost is the number of the post that a semaphore's latest wait needed. It is below 1 while the value that the
	// semaphore was first seen with lasts.
	neededPost int64
	hasMerged  bool
}

// threadLocks is what a thread's records of locks need from earlier ones.
type threadLocks struct {
	calledFrom []uint64 // the place of its latest call
	// usedSharedLock says whether its latest lock was one that other threads take too.
	usedSharedLock bool
	// hasMergedOpenMP says whether calls of an OpenMP lock have gone unnoted.
	hasMergedOpenMP bool
}

// lockRecord is a record of one of the kinds that pmpi/lock_calls.c writes.
type lockRecord struct {
	kind   spool.Kind
	object uint64
	detail uint64
	merged uint32
	// time lies behind the record's own by the short waits that were merged into it. That delays the events which follow,
	// so those waits come off the code that they lay in.
	time int64
}

// longestSumOfWaits is far above the longest block, in nanoseconds. It keeps a damaged record from swallowing the run.
const longestSumOfWaits = 1_000_000_000

func (p *process) lockAt(address uint64) (found *lock, isNew bool) {
	if known := p.locks[address]; known != nil {
		return known, false
	}
	p.rank.lockCount++
	p.locks[address] = &lock{id: p.rank.lockCount}
	return p.locks[address], true
}

// handleBriefCall leaves out what only one thread uses. A signal counts as shared where the mutex that goes with it is.
func (t *thread) handleBriefCall() {
	values := t.record.Values
	kind := spool.Kind(values[3])
	isShared := t.process.isShared(values[0])
	if kind == spool.Acquire || kind == spool.Release {
		isShared = isShared || spool.LockKind(values[1]) == spool.OpenMPLock || t.isTeamOfOne()
		t.locks.usedSharedLock = isShared
	}
	if isShared || kind == spool.Signal && t.locks.usedSharedLock {
		t.enterCall(t.record.Time, values[4], values[5:])
		t.handleLockRecord(spool.Record{Kind: kind, Time: t.record.Time, Values: values[:3]})
		t.leaveCall(t.record.Time)
	}
}

// isTeamOfOne reports whether the thread is in a parallel region, and its process has no other. More threads would share its locks.
func (t *thread) isTeamOfOne() bool {
	return len(t.memberships) > 0 && len(t.process.spooled.Threads) == 1
}

func (t *thread) handleLockRecord(spooled spool.Record) {
	record := lockRecord{
		kind:   spooled.Kind,
		object: spooled.Values[0],
		detail: spooled.Values[1],
		merged: uint32(spooled.Optional(2)),
		time:   spooled.Time + int64(min(spooled.Optional(3), longestSumOfWaits)),
	}
	switch record.kind {
	case spool.Acquire, spool.Release:
		t.handleLock(record)
	case spool.Raise, spool.Lower:
		t.handleSemaphore(record)
	case spool.Signal, spool.Awaited:
		t.handleCondition(record)
	}
}

// writePOSIXLock puts what OTF2 has no field for before the event.
func (t *thread) writePOSIXLock(record lockRecord, kind otf2.Kind, id uint32, serial uint64) {
	if t.isInCall() && !t.stream.IsVersion1() && record.kind != spool.Awaited {
		t.write(record.time, otf2.Event{Kind: otf2.ParameterValue, Parameter: otf2.CallPlace, Serial: t.callPlace()})
	}
	t.writeMergedCalls(record)
	t.write(record.time, otf2.Event{Kind: kind, Paradigm: otf2.ParadigmPthread, Lock: id, Serial: serial})
}

func (t *thread) writeMergedCalls(record lockRecord) {
	if record.merged > 0 {
		t.write(record.time, otf2.Event{Kind: otf2.ParameterValue, Parameter: otf2.MergedLockCalls, Serial: uint64(record.merged)})
	}
}

// handleSemaphore writes a lock whose k-th wait follows the k-th post, once the value that it was first seen with is used up.
func (t *thread) handleSemaphore(record lockRecord) {
	semaphore, isNew := t.process.lockAt(record.object)
	if isNew {
		semaphore.neededPost = -int64(record.detail)
	}
	semaphore.hasMerged = semaphore.hasMerged || record.merged > 0

	if record.kind == spool.Raise {
		t.writePOSIXLock(record, otf2.ReleaseLock, semaphore.id, uint64(semaphore.turn)+1)
		semaphore.turn += 1 + record.merged
		return
	}
	// It cannot have needed a post that is yet to come. But merged calls are counted ahead of their time.
	semaphore.neededPost++
	needed := min(semaphore.neededPost, int64(semaphore.turn))
	if !semaphore.hasMerged {
		semaphore.neededPost = needed
	}
	t.writePOSIXLock(record, otf2.AcquireLock, semaphore.id, uint64(max(0, needed+1)))
	semaphore.neededPost += int64(record.merged)
}

// handleCondition writes a wait as an acquisition that follows all signals so far. One that timed out follows none.
func (t *thread) handleCondition(record lockRecord) {
	condition, _ := t.process.lockAt(record.object)
	switch {
	case record.kind == spool.Signal:
		condition.turn++
		t.writePOSIXLock(record, otf2.ReleaseLock, condition.id, uint64(condition.turn))
	case record.detail != 0:
		t.writePOSIXLock(record, otf2.AcquireLock, condition.id, 0)
	default:
		t.writePOSIXLock(record, otf2.AcquireLock, condition.id, uint64(condition.turn)+1)
	}
}

func (t *thread) handleLock(record lockRecord) {
	mutex, _ := t.process.lockAt(record.object)
	kind := spool.LockKind(record.detail)
	t.locks.hasMergedOpenMP = t.locks.hasMergedOpenMP || kind == spool.OpenMPLock && record.merged > 0
	write := func(by *thread, what otf2.Kind, turn uint32) {
		if kind == spool.POSIXLock || kind == spool.ReadLock {
			by.writePOSIXLock(record, what, mutex.id, uint64(turn))
			return
		}
		if by != t {
			by.catchUp(record.time)
		}
		by.writeMergedCalls(record)
		by.write(record.time, otf2.Event{Kind: what, Paradigm: otf2.ParadigmOpenMP, Lock: mutex.id, Serial: uint64(turn)})
	}

	readingTurn, isReader := mutex.readers[t]
	switch {
	case record.kind == spool.Acquire:
		// With OMPT the holder's own record of its release may come too late, so it is written here.
		if kind == spool.OMPTLock && mutex.holder != nil && mutex.holder.life != nil {
			write(mutex.holder, otf2.ReleaseLock, mutex.turn)
		}
		mutex.giveTo(t, kind)
		write(t, otf2.AcquireLock, mutex.turn)
	case isReader:
		delete(mutex.readers, t)
		write(t, otf2.ReleaseLock, readingTurn)
	case mutex.holder == t:
		mutex.holder = nil
		write(t, otf2.ReleaseLock, mutex.turn)
	case kind != spool.OMPTLock: // It was taken unseen, so this is a turn of its own.
		mutex.turn++
		mutex.holder = nil
		write(t, otf2.ReleaseLock, mutex.turn)
	}
}

// isLockingUnseen reports whether a sample has hit a merged call of an OpenMP lock. The time of those that wait is known, and has
// come off the code already.
func (t *thread) isLockingUnseen(hit code) bool {
	return t.locks.hasMergedOpenMP && (hit.runtime == openMPRuntime || hit.runtime == yielding)
}

func (l *lock) giveTo(taker *thread, kind spool.LockKind) {
	l.turn++
	if kind != spool.ReadLock {
		l.holder = taker
		return
	}
	if l.readers == nil {
		l.readers = map[*thread]uint32{}
	}
	l.readers[taker] = l.turn
}
