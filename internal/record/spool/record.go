package spool

// Record is one thing that a thread did.
type Record struct {
	Kind   Kind
	Time   int64 // in nanoseconds, on the clock of the process
	Values []uint64
}

// Optional returns a value that version 2 has added to a record, or 0 if the record lacks it.
func (r *Record) Optional(index int) uint64 {
	if index < len(r.Values) {
		return r.Values[index]
	}
	return 0
}

// Kind is that of a record.
type Kind uint8

// These are enum kind of pmpi/spool.h, which lists each one's values.
const (
	EnterCall Kind = iota + 1
	LeaveCall
	EnterFunction
	LeaveFunction
	Sample
	Blocked
	Flush
	Exit
	Send
	Receive
	Post
	Persist
	Start
	Complete
	Cancel
	Free
	Match
	Claim
	Collective
	Communicator
	Duplicate
	Discard
	Fork
	Join
	TeamBegin
	TeamEnd // only in version 1
	Create
	Begin
	Wait
	Acquire
	Release
	Raise
	Lower
	QuietCalls
	TeamDone
	TaskBegin
	TaskEnd
	Spawn
	Reap
	Usage
	Path
	FaultSample
)

// The further kinds for locks and conditions.
const (
	Signal Kind = iota + 58
	Awaited
	BriefCall
)

// Found is the kind for a probe or a test that has succeeded.
const Found Kind = 64

// The kinds for futexes.
const (
	Woken Kind = iota + 80
	Wake
)

// LastKind is the highest that may be given out.
const LastKind Kind = 87

// leastValues has those of version 1, to which version 2 only adds.
var leastValues = [LastKind + 1]int{
	// Calls and time
	EnterCall: 2, QuietCalls: 5, EnterFunction: 1, LeaveFunction: 1, Sample: 1, Blocked: 1, Flush: 1, Usage: 5,
	Path: 2, FaultSample: 1,
	// MPI
	Send: 4, Receive: 4, Post: 2, Start: 1, Complete: 5, Cancel: 1, Free: 1, Match: 2, Claim: 1,
	Collective: 5, Communicator: 4, Duplicate: 2, Discard: 1, Found: 1,
	Window: 2, WindowCollective: 2, EpochBegin: 2, EpochEnd: 2, WindowLock: 3, WindowUnlock: 2, WindowFlush: 2, WindowAccess: 6,
	Neighbours: 3,
	// OpenMP
	Fork: 1, TeamBegin: 1, TeamEnd: 1, TeamDone: 1, TaskBegin: 1,
	Ask:      4,
	TaskMade: 4, TaskRun: 1, TaskScope: 1, TaskAwait: 3, TaskDetach: 1, TaskFulfill: 3,
	// Threads, locks and child processes
	Create: 2, Begin: 1, Wait: 1, Acquire: 2, Release: 2, Raise: 2, Lower: 2, Spawn: 1, Reap: 2,
	Woken: 1, Wake: 1,
	Signal: 2, Awaited: 2, BriefCall: 6,
}

// LeastValues returns how many values every record of the kind has. Stream.Next sees to that.
func (k Kind) LeastValues() int { return leastValues[k] }

// LockKind is the second value of Acquire and Release.
type LockKind uint64

// These are enum lock_kind of pmpi/spool.h.
const (
	POSIXLock LockKind = iota
	OpenMPLock
	// OMPTLock is one whose release is reported only afterwards, when the next holder may have the lock already.
	OMPTLock
	// ReadLock is a read-write lock where a reader acquires it.
	ReadLock
)
