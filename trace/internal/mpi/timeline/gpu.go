package timeline

import (
	"slices"

	"github.com/pathtune/pathtune/trace/internal/mpi/catalog"
)

// GPU is what a process did with its GPUs. Once it is decoded, its first thread has that of all, and the calls in order of entry.
type GPU struct {
	Calls   []GPUCall
	Streams []*Stream
	// HasCorrelations is set if each Tag belongs to one call.
	HasCorrelations bool
	Counts          GPUCounts
}

// HasLaunches reports whether any of the calls puts work on a stream.
func (g *GPU) HasLaunches() bool {
	return slices.ContainsFunc(g.Calls, func(call GPUCall) bool { return call.Kind.Launches() })
}

// GPUCall is a call to a GPU's runtime that launches work, may wait for some, or records an event.
type GPUCall struct {
	Entry, Exit int64
	// Event names the one that it records or waits for, or is 0 if that is not known.
	Event  uint64
	Thread int32 // an index into Run.Threads
	// Step is the thread's number for the call. It is NoCall for a short one that neither launches nor waits.
	Step uint32
	Site SiteID
	// Stream is an index into GPU.Streams, or UnknownStream. For a call that waits for a device, it is any stream of that.
	Stream int32
	// Tag is equal for a launch and its operations, unless either has 0.
	Tag uint32
	catalog.GPUCall
}

// Drains reports whether the call surely waits for all that is on a stream.
func (c *GPUCall) Drains(stream int32, isOnlyStream bool) bool {
	switch c.Kind {
	case catalog.SyncStream:
		return c.Stream == stream || c.Stream == UnknownStream && isOnlyStream
	case catalog.SyncDevice:
		return isOnlyStream
	}
	return false
}

// UnknownStream is the Stream of a call that does not name one.
const UnknownStream = -1

// Stream is a queue of work on a GPU.
type Stream struct {
	Name   string
	Device uint32
	// Operations are in order of their start.
	Operations []Operation
	// Thread is set by package streams, unless there is no operation.
	Thread *Thread

	Events int64
	Fault  error // that ended its file
}

// Operation is a kernel, a copy, or the kernel of a collective, whose Function is then of the kind MPI.
type Operation struct {
	Start, End int64
	Function   *catalog.Function
	Tag        uint32
	// Launch and Step are set by package streams. The first is an index into GPU.Calls, or NoLaunch.
	// The second is the stream's call that waits until the operation starts. A collective is the call after that.
	Launch    int32
	Step      uint32
	Direction catalog.Direction
	// IsPageable is set for a copy from or to memory that is not pinned.
	IsPageable bool
}

// NoLaunch is the Launch of an operation whose call is not in the trace.
const NoLaunch = -1

// GPUCounts has what package streams finds for the warnings.
type GPUCounts struct {
	Operations    int
	WithoutLaunch int
	LostKernels   int // launches without one
	// Moved counts the operations whose times did not fit the host's, and MostMoved has the worst, in ticks.
	Moved     int
	MostMoved int64
	// BlindWaits counts the calls that wait for a stream or an event that they do not name, and PossibleWaits the edges for those.
	BlindWaits, PossibleWaits int
	// QueueLimit is how many launches a stream held when it was full, or 0 if none was.
	QueueLimit int
}

// Add adds the counts of another rank.
func (c *GPUCounts) Add(other GPUCounts) {
	c.Operations += other.Operations
	c.WithoutLaunch += other.WithoutLaunch
	c.LostKernels += other.LostKernels
	c.Moved += other.Moved
	c.MostMoved = max(c.MostMoved, other.MostMoved)
	c.BlindWaits += other.BlindWaits
	c.PossibleWaits += other.PossibleWaits
	c.QueueLimit = max(c.QueueLimit, other.QueueLimit)
}
