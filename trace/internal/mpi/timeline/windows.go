package timeline

import "github.com/pathtune/pathtune/trace/internal/mpi/catalog"

// WindowCall is a call of one-sided MPI that may wait, or that others may wait for. Fences are among the collectives.
type WindowCall struct {
	// Call is the thread's own number for it.
	Call     uint32
	Kind     WindowCallKind
	Function *catalog.Function
	Window   *catalog.Communicator
	// Target is a world rank, or AllTargets.
	Target int32
	// EndsExclusive is set for the Unlock of an exclusive lock. A call of no length follows, which marks its return.
	EndsExclusive bool
	// Group has the partners of an epoch that begins or ends.
	Group *catalog.Group

	// Displacement is where a transfer goes in its target's window. It is 0 if the tracer does not say.
	Displacement uint64
	// IsSmall is set for a transfer of no more than a counter or a flag.
	IsSmall bool
	// Merged is how many like it the recorder has left out just before.
	Merged uint64
	// Bytes is what the call may have moved: its own data, and that of the transfers just before it.
	Bytes uint64
}

// AllTargets stands for every member of the window.
const AllTargets = -2

// WindowCallKind says what a WindowCall does.
type WindowCallKind uint8

// The kinds.
const (
	// The calls that begin and end epochs among groups of ranks
	Post WindowCallKind = iota + 1
	Start
	Complete
	WaitForComplete

	LockShared
	LockExclusive
	Unlock
	// Flush is any other call that completes transfers, such as MPI_Wait.
	Flush

	// The transfers follow.
	Write // a put or an accumulate
	Read
	Swap
	CompareAndSwap
	FetchAndAdd // or by another operation that returns what was there
)

// IsPassive reports whether the target makes no matching call.
func (k WindowCallKind) IsPassive() bool { return k >= LockShared }

// IsTransfer reports whether it begins to move data.
func (k WindowCallKind) IsTransfer() bool { return k >= Write }
