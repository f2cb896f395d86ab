package timeline

import (
	"cmp"
	"maps"
	"slices"

	"github.com/pathtune/pathtune/internal/otf2"
	"github.com/pathtune/pathtune/trace/internal/mpi/catalog"
	"github.com/pathtune/pathtune/trace/internal/mpi/paged"
)

// Communication is the messages and collectives of a rank.
type Communication struct {
	Channels map[Envelope]*Channel
	// Probes has, by the Order of a receive, the call that probed for it.
	Probes map[uint32]uint32
	// Choices has, by their Order, the receives that took whichever message came first. It is empty unless the archive tells.
	Choices map[uint32]Choice
	// FirstLostReceive is the Order of the first receive that was posted and never completed, or NoCall.
	FirstLostReceive uint32

	// Collectives and Unrecorded are in the order of their start.
	Collectives map[*catalog.Communicator][]Participation
	Unrecorded  []UnrecordedCollective
	// Volumes has only the thread's own collectives.
	Volumes map[Route]*Volume
}

// SortedChannels returns the channels in an order that is the same in every run.
func (c *Communication) SortedChannels() []*Channel {
	return slices.SortedFunc(maps.Values(c.Channels), func(a, b *Channel) int {
		return cmp.Or(cmp.Compare(a.Peer, b.Peer), cmp.Compare(a.Comm, b.Comm), cmp.Compare(a.Tag, b.Tag))
	})
}

// Envelope is what MPI matches a message by, as seen from one of its ends.
type Envelope struct {
	Peer int32 // a world rank
	Comm uint32
	Tag  uint32
}

// Channel has the messages of one envelope: the sends in the order of their start, and the receives in that of their posting.
type Channel struct {
	Envelope
	Sends    paged.List[Send]
	Receives paged.List[Receive]
	// Sizes has the bytes of each send, or is empty if they were not asked for.
	Sizes     paged.List[uint64]
	BytesSent uint64
	// IsReordered is set if a replay decides anew which receive each of the sends meets.
	IsReordered bool
}

// KeepSends leaves only the sends at the given positions, in the order given.
func (c *Channel) KeepSends(positions []uint32) {
	c.Sends.Keep(positions)
	if c.Sizes.Len() > 0 {
		c.Sizes.Keep(positions)
	}
}

// DropLastSends takes back up to so many.
func (c *Channel) DropLastSends(count uint32) {
	kept := c.Sends.Len() - min(count, c.Sends.Len())
	c.Sends.Truncate(kept)
	c.Sizes.Truncate(min(kept, c.Sizes.Len()))
}

// Send has the calls that start and complete a send, which are the same if it is blocking.
type Send struct {
	Start, Done uint32
	Mode        SendMode
}

// SendMode says whether a send waits for its receiver.
type SendMode uint8

// The modes.
const (
	Eager      SendMode = iota // waits only if it is seen to
	Rendezvous                 // synchronous, or too large to be eager
	Buffered                   // never waits
	Cancelled                  // is gone once decoding has ended
)

// Receive has the calls that post and complete a receive, which are the same if it is blocking.
type Receive struct {
	Order        uint32 // among all receives of the rank
	Posted, Done uint32
}

// Bystander is the Root as given by the other members of the root's group, on an inter-communicator. They take no part.
const Bystander = -2

// Participation is one rank's part in one collective.
type Participation struct {
	Order       uint32 // among the collectives that its thread started
	Start, Done uint32
	Root        int32 // a world rank
	Op          otf2.Op
	IsEmpty     bool // it moves no data
	IsLarge     bool // it moves more than the eager limit
}

// IsBlocking reports whether one call starts and completes it.
func (p Participation) IsBlocking() bool { return p.Start == p.Done }

// UnrecordedCollective is a call for which the tracer wrote only Enter and Leave, so that its communicator is unknown.
type UnrecordedCollective struct {
	Function    *catalog.Function
	Start, Done uint32
}

// Route is equal for the collectives of one rank that send their data the same way.
type Route struct {
	Comm *catalog.Communicator
	Op   otf2.Op
	Root int32
}

// Volume counts some messages or collective calls, and their bytes.
type Volume struct {
	Count int64
	Bytes float64
}
