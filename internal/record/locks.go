package record

import "github.com/pathtune/pathtune/internal/otf2"

// lockKind is enum lock_kind of pmpi/spool.h.
type lockKind uint64

const (
	posixLock lockKind = iota
	openMPLock
	omptLock
)

type lockState struct {
	id, order uint32
	holder    *thread
	owed      int64 // of a semaphore: the number of the post that its latest wait needed
}

func (t *thread) lockOf(address uint64) (_ *lockState, isNew bool) {
	if t.lockAt[address] == nil {
		t.locks++
		t.lockAt[address] = &lockState{id: t.locks}
		isNew = true
	}
	return t.lockAt[address], isNew
}

// useSemaphore writes a lock whose k-th wait follows the k-th post, once the value that it was first seen with is used up.
func (t *thread) useSemaphore(address uint64, value int64) {
	l, isNew := t.lockOf(address)
	if isNew {
		l.owed = -value
	}
	e := otf2.Event{Kind: otf2.ReleaseLock, Paradigm: otf2.ParadigmPthread, Lock: l.id}
	if t.kind == raise {
		l.order++
		e.Serial = uint64(l.order)
	} else {
		l.owed = min(l.owed+1, int64(l.order)) // it cannot have needed a post that is yet to come
		e.Kind = otf2.AcquireLock
		e.Serial = uint64(max(0, l.owed+1))
	}
	t.write(t.time, e)
}

func (t *thread) useLock(address uint64, kind lockKind) {
	l, _ := t.lockOf(address)
	paradigm := otf2.ParadigmOpenMP
	if kind == posixLock {
		paradigm = otf2.ParadigmPthread
	}
	write := func(by *thread, event otf2.Kind) {
		by.catchUp(t.time)
		by.write(t.time, otf2.Event{Kind: event, Paradigm: paradigm, Lock: l.id, Serial: uint64(l.order)})
	}
	switch {
	case t.kind == acquire:
		if kind == omptLock && l.holder != nil && l.holder.life != nil { // whose own record of the release comes too late
			write(l.holder, otf2.ReleaseLock)
		}
		l.order++
		l.holder = t
		write(t, otf2.AcquireLock)
	case l.holder == t:
		l.holder = nil
		write(t, otf2.ReleaseLock)
	case kind != omptLock: // It was taken unseen, so this is a turn of its own.
		l.order++
		l.holder = nil
		write(t, otf2.ReleaseLock)
	}
}
