package convert

import (
	"github.com/pathtune/pathtune/internal/otf2"
	"github.com/pathtune/pathtune/internal/record/spool"
)

// lock is a mutex or a semaphore. OTF2 numbers the turns at a lock, and the acquisition of turn k+1 follows the release of turn k.
type lock struct {
	id     uint32
	turn   uint32 // the latest; for a semaphore, the number of posts so far
	holder *thread
	// neededPost is the number of the post that a semaphore's latest wait needed. It is below 1 while the value that the
	// semaphore was first seen with lasts.
	neededPost int64
}

func (p *process) lockAt(address uint64) (found *lock, isNew bool) {
	if known := p.locks[address]; known != nil {
		return known, false
	}
	p.rank.lockCount++
	p.locks[address] = &lock{id: p.rank.lockCount}
	return p.locks[address], true
}

// handleSemaphore writes a lock whose k-th wait follows the k-th post, once the value that it was first seen with is used up.
func (t *thread) handleSemaphore(address uint64, valueBefore int64) {
	semaphore, isNew := t.process.lockAt(address)
	if isNew {
		semaphore.neededPost = -valueBefore
	}

	event := otf2.Event{Paradigm: otf2.ParadigmPthread, Lock: semaphore.id}
	if t.record.Kind == spool.Raise {
		semaphore.turn++
		event.Kind = otf2.ReleaseLock
		event.Serial = uint64(semaphore.turn)
	} else {
		// It cannot have needed a post that is yet to come.
		semaphore.neededPost = min(semaphore.neededPost+1, int64(semaphore.turn))
		event.Kind = otf2.AcquireLock
		event.Serial = uint64(max(0, semaphore.neededPost+1))
	}
	t.write(t.record.Time, event)
}

func (t *thread) handleLock(address uint64, kind spool.LockKind) {
	mutex, _ := t.process.lockAt(address)
	paradigm := otf2.ParadigmOpenMP
	if kind == spool.POSIXLock {
		paradigm = otf2.ParadigmPthread
	}
	write := func(by *thread, what otf2.Kind) {
		by.catchUp(t.record.Time)
		by.write(t.record.Time, otf2.Event{Kind: what, Paradigm: paradigm, Lock: mutex.id, Serial: uint64(mutex.turn)})
	}

	switch {
	case t.record.Kind == spool.Acquire:
		// With OMPT the holder's own record of its release may come too late, so it is written here.
		if kind == spool.OMPTLock && mutex.holder != nil && mutex.holder.life != nil {
			write(mutex.holder, otf2.ReleaseLock)
		}
		mutex.turn++
		mutex.holder = t
		write(t, otf2.AcquireLock)
	case mutex.holder == t:
		mutex.holder = nil
		write(t, otf2.ReleaseLock)
	case kind != spool.OMPTLock: // It was taken unseen, so this is a turn of its own.
		mutex.turn++
		mutex.holder = nil
		write(t, otf2.ReleaseLock)
	}
}
