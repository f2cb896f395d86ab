package match

import (
	"runtime"

	"github.com/pathtune/pathtune/internal/graph"
	"github.com/pathtune/pathtune/internal/otf2"
	"github.com/pathtune/pathtune/trace/internal/mpi/pairing"
	"github.com/pathtune/pathtune/trace/internal/mpi/timeline"
)

// A rank's channels go through the run together, part by part, so that they find each other's calls in the processor's cache.
// The parts decide only the order of a task's edges.
const (
	callsPerPart          = 4096
	fewestMessagesPerPart = 32 // in a mean channel
)

// exchange is the messages of one envelope between a rank and a peer.
type exchange struct {
	rank, peer         *timeline.Thread
	incoming, outgoing pairing.Messages
	receiveNeeds       evidence
}

// linkMessages links the calls of one rank to the other ends of their messages. It changes nothing of any other rank.
func linkMessages(links *linker, rank *timeline.Thread) {
	counts := &links.threads[rank.Index].counts
	var exchanges []exchange
	for _, channel := range rank.SortedChannels() {
		incoming := pairing.Between(links.run, channel.Peer, rank.Rank, channel.Envelope)
		outgoing := pairing.Between(links.run, rank.Rank, channel.Peer, channel.Envelope)
		both := exchange{rank: rank, peer: links.run.Threads[channel.Peer], incoming: incoming, outgoing: outgoing}
		if channel.Tag == otf2.EmptyNeighbourTag {
			both.receiveNeeds = ifNearlyInTime
		}
		exchanges = append(exchanges, both)

		counts.Messages += int(incoming.Len())
		counts.UnmatchedReceives += int(channel.Receives.Len() - incoming.Len())
		counts.UnmatchedSends += int(channel.Sends.Len() - outgoing.Len())
	}

	perChannel := counts.Messages / max(len(exchanges), 1)
	parts := max(1, min(int(rank.Steps())/callsPerPart, perChannel/fewestMessagesPerPart))
	for part := range parts {
		for i := range exchanges {
			both := &exchanges[i]
			from, to := partOf(&both.incoming, part, parts)
			if parts > 1 {
				both.prefetchSends(from, to)
			}
			both.linkReceives(links, from, to)

			from, to = partOf(&both.outgoing, part, parts)
			both.linkSends(links, from, to)
		}
	}
}

func partOf(messages *pairing.Messages, part, parts int) (from, to uint32) {
	count := int64(messages.Len())
	return uint32(count * int64(part) / int64(parts)), uint32(count * int64(part+1) / int64(parts))
}

// prefetchSends brings the calls that sent some messages into the cache. So short a loop waits for many loads at once.
func (e *exchange) prefetchSends(from, to uint32) {
	lastCall := e.peer.Steps() - 1
	var sum int64
	for k := from; k < to; k++ {
		sum += e.peer.Entry(min(e.incoming.Send(k).Start, lastCall))
	}
	runtime.KeepAlive(sum)
}

func (e *exchange) linkReceives(links *linker, from, to uint32) {
	kind := e.incoming.KindOf(graph.MessageEdge)
	hasSizes := e.incoming.HasSizes()
	hasProbes := len(e.rank.Probes) > 0
	for k := from; k < to; k++ {
		send := e.incoming.Send(k)
		receive := e.incoming.Receive(k)
		sent := e.peer.Point(send.Start)
		received := e.rank.Point(receive.Done)

		// Of a message's links, only this one has its size, so that no byte is counted twice.
		linked := links.link(received, sent, kind, e.receiveNeeds)
		if hasSizes && linked != nil {
			linked.setSize(e.incoming.Size(k))
		}

		if hasProbes {
			if probe, isProbed := e.rank.Probes[receive.Order]; isProbed {
				links.link(e.rank.Point(probe), sent, kind, ifNearlyInTime)
			}
		}

		// Many libraries move the data of a non-blocking send only once the sender is inside MPI again.
		if send.Done != send.Start && send.Done != timeline.NoCall {
			links.link(received, e.peer.Point(send.Done), kind, ifMainWait)
		}
	}
}

func (e *exchange) linkSends(links *linker, from, to uint32) {
	kind := e.outgoing.KindOf(graph.HandshakeEdge)
	for k := from; k < to; k++ {
		send := e.outgoing.Send(k)
		if send.Done == timeline.NoCall || send.Mode == timeline.Buffered {
			continue
		}
		receive := e.outgoing.Receive(k)
		completion := e.rank.Point(send.Done)

		needs := ifWaited
		if send.Mode == timeline.Rendezvous {
			needs = ifInTime
		}
		links.link(completion, e.peer.Point(receive.Posted), kind, needs)

		// A receiver may answer the handshake only once it is inside MPI again.
		if receive.Done != receive.Posted {
			links.link(completion, e.peer.Point(receive.Done), kind, ifMainWait)
		}
	}
}
