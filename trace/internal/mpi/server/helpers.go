package server

import (
	"fmt"
	"maps"
	"slices"
	"sort"

	"github.com/pathtune/pathtune/internal/replay/queueing"
	"github.com/pathtune/pathtune/trace/internal/mpi/dealing"
	"github.com/pathtune/pathtune/trace/internal/mpi/pairing"
	"github.com/pathtune/pathtune/trace/internal/mpi/timeline"
)

// A helper is a rank that a server turns to as it serves a request, such as a writer or a store behind a cache. It knows
// nothing of the clients, so the messages between the two are alike to it: its k-th receive gets the k-th that is sent.

// findHelpers returns their ranks, in order.
func (s *server) findHelpers(requests []request) (helpers []int32) {
	isClient := map[int32]bool{}
	for _, asked := range requests {
		isClient[asked.Peer] = true
	}
	if len(isClient) <= 1 || s.role != NoMaster {
		return nil
	}
	for _, peer := range peersOf(s.rank) {
		other := s.run.Threads[peer]
		if isClient[peer] || other == s.rank || len(other.Choices) > 0 {
			continue
		}
		knowsClient := slices.ContainsFunc(peersOf(other), func(known int32) bool { return isClient[known] })
		if !knowsClient && s.isPartOfServing(peer, requests) {
			helpers = append(helpers, peer)
		}
	}
	return helpers
}

func peersOf(rank *timeline.Thread) []int32 {
	peers := map[int32]bool{}
	for envelope := range rank.Channels {
		peers[envelope.Peer] = true
	}
	return slices.Sorted(maps.Keys(peers))
}

// isPartOfServing tells the messages to a peer from those that pass on what several requests have brought. It takes one for
// most requests, or each within the wait of a client, who is answered next.
func (s *server) isPartOfServing(peer int32, requests []request) bool {
	lastSend := map[int]uint32{} // by the request before it
	s.eachSendAmong(requests, func(to int32, after int, call uint32) {
		if to == peer {
			lastSend[after] = max(lastSend[after], call)
		}
	})
	isAnswered := map[int]bool{}
	turnsToOthers := false
	s.eachSendAmong(requests, func(to int32, after int, call uint32) {
		if sent, has := lastSend[after]; has && to != peer {
			turnsToOthers = turnsToOthers || to != requests[after].Peer
			if call > sent {
				isAnswered[after] = true
			}
		}
	})
	areAwaited := !turnsToOthers && len(isAnswered) >= max(len(lastSend)-1, 1) // The last may tell the helper to stop.
	return areAwaited || 2*len(lastSend) > len(requests)+1
}

// eachSendAmong visits the server's sends that follow some request, with the position of the latest.
func (s *server) eachSendAmong(requests []request, visit func(to int32, after int, call uint32)) {
	for _, channel := range s.rank.Channels {
		for i := range channel.Sends.Len() {
			call := channel.Sends.At(i).Start
			if next := sort.Search(len(requests), func(k int) bool { return requests[k].Call >= call }); next > 0 {
				visit(channel.Peer, next-1, call)
			}
		}
	}
}

// passInOrderSent makes the messages from one rank to another the units of a pool. So are the receives that sends wait for.
func (s *server) passInOrderSent(from, to *timeline.Thread) {
	var messages, postings []handOver
	for _, channel := range from.SortedChannels() {
		paired := pairing.Between(s.run, from.Rank, to.Rank, channel.Envelope)
		if channel.Peer != to.Rank || paired.Len() == 0 {
			continue
		}
		paired.Reorder()
		for k := range paired.Len() {
			send := paired.Send(k)
			receive := paired.Receive(k)
			awaitedIn, isProbed := to.Probes[receive.Order]
			if !isProbed {
				awaitedIn = receive.Done
			}
			messages = append(messages, handOver{from.Point(send.Start), to.Point(awaitedIn)})
			if send.Mode == timeline.Rendezvous && send.Done != timeline.NoCall {
				postings = append(postings, handOver{to.Point(receive.Posted), from.Point(send.Done)})
			}
		}
	}
	s.addPool(fmt.Sprintf("the messages from rank%d to rank%d", from.Rank, to.Rank), messages)
	s.addPool(fmt.Sprintf("the receives of rank%d from rank%d", to.Rank, from.Rank), postings)
}

// handOver has the calls that give and take one unit in the record.
type handOver struct {
	giver, taker timeline.Point
}

func (s *server) addPool(name string, units []handOver) {
	if units == nil {
		return
	}
	pool := s.plan.AddPool(queueing.Pool{Name: name, Kind: queueing.Places, Limit: queueing.Inferred})
	for _, unit := range units {
		s.plan.Give(unit.giver, pool)
		s.plan.Take(unit.taker, pool, dealing.Turn{})
	}
}
