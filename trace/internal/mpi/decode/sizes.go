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

// siteSizes finds the classes of a site's messages without a search.
type siteSizes struct {
	*graph.Messages
	sends, receives, collectives classPlaces
}

// classPlaces has, for each power of two, 1 + the index of its class, or 0.
type classPlaces [graph.Powers]uint8

// endCall adds the messages to those of the call's site, and starts anew.
func (s *callSizes) endCall(site *siteSizes, seconds float64) {
	if s.sends.Count > 0 {
		site.sends.move(&s.sends, &site.Sends, seconds)
	}
	if s.receives.Count > 0 {
		site.receives.move(&s.receives, &site.Receives, seconds)
	}
	if s.collectives.Count > 0 {
		site.collectives.move(&s.collectives, &site.Collectives, seconds)
	}
	if s.moved > site.MostBytes {
		site.MostBytes = s.moved
	}
	s.moved = 0
}

func (p *classPlaces) move(call *graph.SizeClass, site *graph.Sizes, seconds float64) {
	place := &p[call.Power()]
	if *place == 0 {
		*site = append(*site, graph.SizeClass{})
		*place = uint8(len(*site))
	}
	(*site)[*place-1].Add(graph.SizeClass{Count: call.Count, Bytes: call.Bytes, Time: seconds})
	*call = graph.SizeClass{}
}
