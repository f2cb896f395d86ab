package decode

import (
	"github.com/pathtune/pathtune/internal/graph"
	"github.com/pathtune/pathtune/internal/otf2"
	"github.com/pathtune/pathtune/trace/internal/mpi/catalog"
)

// callSizes sums up the messages of the call under way.
type callSizes struct {
	// These are the ones that it completes.
	sends, receives, collectives graph.SizeClass
	// moved has those that it only starts as well.
	moved float64
}

func (s *callSizes) complete(kind *graph.SizeClass, bytes uint64) {
	s.moved += float64(bytes)
	kind.Count++
	kind.Bytes += float64(bytes)
}

// completeCollective takes a nil communicator for one that is not defined.
func (s *callSizes) completeCollective(event *otf2.Event, comm *catalog.Communicator, rank int32) {
	s.moved += float64(event.Bytes)
	if comm == nil || comm.IsInter() {
		return
	}
	if blocks := blocksIn(event, comm, rank); blocks > 0 {
		s.collectives.Count++
		s.collectives.Bytes += float64(event.Bytes) / float64(blocks)
	}
}

// blocksIn returns how many blocks a member's record counts: one for each member that it sends to, and one for each that
// it receives from. It is 0 for a root and in a scan, where tracers differ on whether the member's own block counts twice.
func blocksIn(event *otf2.Event, comm *catalog.Communicator, rank int32) int {
	switch event.Op {
	case otf2.Bcast, otf2.Scatter, otf2.Scatterv, otf2.Reduce, otf2.Gather, otf2.Gatherv:
		if comm.WorldRank(rank, event.Peer) == rank {
			return 0
		}
		return 1
	case otf2.Scan, otf2.Exscan:
		return 0
	}
	return 2 * len(comm.Groups[0].Members)
}

// endCall adds the messages to those of the call's site, and starts anew.
func (s *callSizes) endCall(site *graph.Messages, seconds float64) {
	moveTo(&site.Sends, &s.sends, seconds)
	moveTo(&site.Receives, &s.receives, seconds)
	moveTo(&site.Collectives, &s.collectives, seconds)
	if s.moved > site.MostBytes {
		site.MostBytes = s.moved
	}
	s.moved = 0
}

func moveTo(site *graph.Sizes, call *graph.SizeClass, seconds float64) {
	if call.Count > 0 {
		site.Add(graph.SizeClass{Count: call.Count, Bytes: call.Bytes, Time: seconds})
		*call = graph.SizeClass{}
	}
}
