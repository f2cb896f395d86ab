package pools

import (
	"slices"

	"github.com/pathtune/pathtune/trace/internal/mpi/timeline"
)

// The conditions of Boost and Qt, and std::condition_variable_any, wait with an inner mutex of their own:
//
//	lock(inner); unlock(outer); wait(condition, inner); unlock(inner); lock(outer)
//
// That is read as one wait with the outer mutex, which is the one that guards the queue.

// conditionWait is a wait of either kind. Its outer mutex is its only one, unless it is such a wait.
type conditionWait struct {
	*timeline.ConditionWait
	outer timeline.Lock
	// release is the call that unlocked the outer mutex.
	release uint32
}

// waitsOf returns all waits of a thread, by the call that has the mutex again.
func waitsOf(meetings *timeline.Meetings, records []record) map[uint32]conditionWait {
	waits := map[uint32]conditionWait{}
	for i, wait := range meetings.ConditionWaits {
		waits[wait.Call] = conditionWait{ConditionWait: &meetings.ConditionWaits[i], outer: wait.Mutex, release: wait.Call}
	}

	kinds := []recordKind{acquireRecord, releaseRecord, releaseRecord, acquireRecord, releaseRecord, acquireRecord}
	for i := range len(records) - len(kinds) + 1 {
		six := records[i : i+len(kinds)]
		if !slices.EqualFunc(six, kinds, func(r record, kind recordKind) bool { return r.kind == kind }) {
			continue
		}
		wait, isWait := waits[six[3].call]
		if !isWait {
			continue
		}
		outer := meetings.Released[six[1].index].Lock
		isInner := meetings.Acquired[six[0].index].Lock == wait.Mutex && meetings.Released[six[4].index].Lock == wait.Mutex
		if isInner && outer != wait.Mutex && meetings.Acquired[six[5].index].Lock == outer {
			waits[six[5].call] = conditionWait{ConditionWait: wait.ConditionWait, outer: outer, release: six[1].call}
		}
	}
	return waits
}
