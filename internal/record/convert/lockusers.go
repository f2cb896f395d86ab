package convert

import (
	"hash/maphash"

	"github.com/pathtune/pathtune/internal/record/spool"
)

// isShared reports whether several threads use a lock, a condition or a semaphore. That may show only much later,
// so the first call reads all the process's files ahead.
func (p *process) isShared(object uint64) bool {
	if p.sharedObjects == nil {
		users := objectUsers{first: map[uint64]int{}, shared: map[uint64]bool{}}
		for _, path := range p.spooled.Threads {
			users.read(p.spooled, path)
		}
		p.sharedObjects = users.shared
	}
	return p.sharedObjects[object]
}

// objectUsers numbers the threads as it reads them, and keeps the first that used each object.
type objectUsers struct {
	thread int
	first  map[uint64]int
	shared map[uint64]bool
}

// read passes over a file that cannot be opened, since the conversion itself reports that.
func (u *objectUsers) read(spooled *spool.Process, path string) {
	stream, err := spooled.OpenThread(path, nil)
	if err != nil {
		return
	}
	defer stream.Close()

	u.thread++
	var record spool.Record
	for stream.Next(&record) {
		switch record.Kind {
		case spool.Exit:
			u.thread++
		case spool.Acquire, spool.Release, spool.Raise, spool.Lower, spool.Signal, spool.Awaited, spool.BriefCall:
			u.add(record.Values[0])
		}
	}
}

func (u *objectUsers) add(object uint64) {
	first, isKnown := u.first[object]
	if !isKnown {
		u.first[object] = u.thread
	} else if first != u.thread {
		u.shared[object] = true
	}
}

var placeSeed = maphash.MakeSeed()

// callPlace numbers the place of the call under way, from 1 and alike for all threads of the process. Lines cannot stand in
// for that, since a program may have none. Under hooks the stack is not unwound, and the open functions are the callers.
func (t *thread) callPlace() uint64 {
	var hash maphash.Hash
	hash.SetSeed(placeSeed)
	at := t.placeOf(t.locks.calledFrom, t.record.Time)
	for _, address := range at.addresses {
		maphash.WriteComparable(&hash, address)
	}
	if at.known != nil {
		for _, address := range at.known.callers {
			maphash.WriteComparable(&hash, address)
		}
	}
	for _, open := range t.stack {
		if open.kind == hookedFrame {
			maphash.WriteComparable(&hash, open.function)
		}
	}

	places := t.process.callPlaces
	key := hash.Sum64()
	if places[key] == 0 {
		places[key] = uint64(len(places)) + 1
	}
	return places[key]
}
