package timeline

import (
	"github.com/pathtune/pathtune/internal/otf2"
	"github.com/pathtune/pathtune/trace/internal/mpi/catalog"
)

// Ask is a call in which an OpenMP thread asks for a chunk of a loop, for a section or for a single block.
type Ask struct {
	Call uint32
	Team uint32 // or NoTeam in a process of one thread
	// Round numbers the loops, sections and single constructs of a rank, from 1 and in the order in which they began.
	Round uint64
	// Follows is set for a thread's first ask in a round, to its team's round before if no barrier lies between the two.
	Follows uint64
	Deal    otf2.Deal
	// Chunks is 0 if the thread got nothing, and over 1 where the recorder has merged those of several asks.
	Chunks uint64
	// Offset is where the first of them lies in its loop.
	Offset uint64
	// LeadIn has most time in the task before the call. It is nil if that task is short.
	LeadIn *catalog.Function
}
