package convert

import (
	"github.com/pathtune/pathtune/internal/otf2"
	"github.com/pathtune/pathtune/internal/record/spool"
)

// handleFutex writes a lock that each wake releases, and that the threads which it has woken acquire in the next turn.
func (t *thread) handleFutex(address uint64) {
	futex, _ := t.process.lockAt(address)
	event := otf2.Event{Kind: otf2.AcquireLock, Paradigm: otf2.ParadigmPthread, Lock: futex.id, Serial: uint64(futex.turn) + 1}
	if t.record.Kind == spool.Wake {
		futex.turn++
		event.Kind = otf2.ReleaseLock
	}
	t.write(t.record.Time, event)
}
