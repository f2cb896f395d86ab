package timeline

import "github.com/pathtune/pathtune/internal/otf2"

// Meetings has the calls at which a thread meets others of its process.
type Meetings struct {
	// Forks has the teams that it led, and Memberships those that it worked in.
	Forks, Memberships []TeamCalls
	Barriers           map[uint32][]uint32 // by team
	Asks               []Ask
	Tasks              []TaskMark
	// Acquired and Released are about mutexes and other locks. A wait for a condition is one call, and stands in both.
	Acquired, Released []LockCall
	ConditionWaits     []ConditionWait
	Signals            []Signal
	// Posted and Lowered are about semaphores. The posts of each have the Order 1, 2 and so on, and a wait follows those of
	// a lower Order than its own. So the waits up to Order 1 have used up the first value.
	Posted, Lowered        []LockCall
	FutexWaits, FutexWakes []FutexCall
	Naps                   []Naps
	// Creates and Joins are about other threads, Begins and Ends about this one.
	Creates, Begins, Ends, Joins []LifeCall
}

// IsEmpty reports whether nothing ties the thread to the one that started it. That it starts others does not.
func (m *Meetings) IsEmpty() bool {
	inTeams := len(m.Forks) + len(m.Memberships) + len(m.Barriers)
	atLocks := len(m.Acquired) + len(m.Released) + len(m.Signals) + len(m.Posted) + len(m.Lowered)
	atFutexes := len(m.FutexWaits) + len(m.FutexWakes)
	return inTeams+atLocks+atFutexes+len(m.Begins)+len(m.Ends) == 0
}

// NoTeam is the team of a pthread barrier.
const NoTeam = otf2.Undefined

// TeamCalls is a master's fork and join, or a worker's wake-up and end.
type TeamCalls struct {
	Team        uint32
	First, Last uint32
}

// Lock names a lock, a condition or a semaphore. Each paradigm numbers its own.
type Lock struct {
	Paradigm otf2.Paradigm
	ID       uint32
}

// LockCall is the acquisition or the release of a lock.
type LockCall struct {
	Lock  Lock
	Order uint32 // among the acquisitions of that lock
	Call  uint32
	Site  SiteID
	// Place is equal for the calls of a process that have the same return addresses. It is 0 if the tracer does not tell.
	Place uint32
	// Merged counts the like calls that the thread made after this one, and that the recorder only counted.
	// It is 0 for a release, which goes with its acquisition.
	Merged uint32
	// Held is set for a release, to the time since the acquisition.
	Held int64
	// TakesTurn is set for an acquisition that waits for its turn, and not just for the lock.
	TakesTurn bool
	// IsShared is set for a reader's acquisition and release of a read-write lock.
	IsShared bool
	// KeepsOrder is set for an acquisition that follows the holder before it in a replay through queues too.
	KeepsOrder bool
}

// ConditionWait is a wait for a condition that has returned. Only pathtune's recorder tells the condition.
type ConditionWait struct {
	// LockCall is about the condition. The signals of a lower Order came before the wait returned.
	LockCall
	Mutex       Lock
	HasTimedOut bool
}

// Signal is that of a condition, whether or not anybody waited. Those of each have the Order 1, 2 and so on.
type Signal struct {
	LockCall
	IsBroadcast bool
}

// ThreadID is how the records of a thread's creation, begin, end and join name it.
type ThreadID struct {
	Contingent uint32
	Number     uint64
}

// LifeCall is a call at which a thread is created, begins, ends or is joined.
type LifeCall struct {
	Of   ThreadID
	Call uint32
}
