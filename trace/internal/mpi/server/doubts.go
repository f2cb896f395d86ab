package server

import (
	"fmt"
	"slices"
)

// doubtfulShare is the part of the run from which a doubt is worth a warning. It is a judgement: a change of order moves
// a fraction of the time that it concerns, so that less than this hardly costs two points.
const doubtfulShare = 0.1

func (s *server) isWorthDoubt(ticks int64) bool {
	return float64(ticks) >= doubtfulShare*float64(s.run.Length())
}

// batch is the requests that a rank takes before it turns to some other rank than the one that it serves.
type batch struct {
	// clients has how many requests each sent, as text, since a map cannot be the key of another.
	clients string
	// since is the last request before it, and until its own last.
	since, until uint32
	// isOpen is set if one of its requests might have been taken in the batch before.
	isOpen bool
}

// mightPrecede reports whether a request could have been taken in place of an earlier one, had it been there.
func (r request) mightPrecede(earlier request) bool {
	if r.IsWildcard {
		return !r.WaitsForTag || r.Comm == earlier.Comm && r.Tag == earlier.Tag
	}
	isProbedFor := r.receive.Posted >= r.Call
	return isProbedFor || r.receive.Posted < earlier.Call
}

// batchesOf returns a list for each stretch between two fences.
func (s *server) batchesOf(requests []request) (stretches [][]batch) {
	var batches []batch
	counts := map[int32]int{}
	since := requests[0]
	isOpen := false
	for i, asked := range requests {
		counts[asked.Peer]++
		isOpen = isOpen || asked.mightPrecede(since)
		between := []call{{isFence: true}}
		if i+1 < len(requests) {
			between = s.calls[asked.Call+1 : requests[i+1].Call+1]
		}
		isFenced := slices.ContainsFunc(between, func(made call) bool { return made.isFence })
		if isFenced || slices.ContainsFunc(between, func(made call) bool { return !isNoOther(made.turnsTo, asked.Peer) }) {
			batches = append(batches, batch{clients: fmt.Sprint(counts), since: since.Call, until: asked.Call, isOpen: isOpen})
			since = asked
			isOpen = false
			clear(counts)
		}
		if isFenced {
			stretches = append(stretches, batches)
			batches = nil
		}
	}
	return stretches
}

// fewestOutOfTurn is how many batches show that chance makes them up. It is a judgement: a start and an end may be two.
const fewestOutOfTurn = 3

// isEntangled reports whether chance decides which requests come before a message to another rank, which a replay keeps.
// In an exchange with fixed partners, the same batches follow each other again and again.
func (s *server) isEntangled(requests []request) bool {
	if len(requests) == 0 {
		return false
	}
	stretches := s.batchesOf(requests)
	occurrences := map[string]int{}
	for _, b := range slices.Concat(stretches...) {
		occurrences[b.clients]++
	}

	var outOfTurn int
	var ticks int64
	follower := map[string]string{} // what came after a batch the time before
	for _, batches := range stretches {
		for i, b := range batches[1:] {
			expected, isKnown := follower[batches[i].clients]
			if b.isOpen && (isKnown && expected != b.clients || occurrences[b.clients] == 1) {
				outOfTurn++
				ticks += s.entry(b.until) - s.entry(b.since)
			}
			follower[batches[i].clients] = b.clients
		}
	}
	return outOfTurn >= fewestOutOfTurn && s.isWorthDoubt(ticks)
}

// servesItsLike reports whether all clients take their messages as they come too. Each then sends to the others all the time,
// so if that entangles them, too little can change places to be worth a replay through queues.
func (s *server) servesItsLike(requests []request) bool {
	return !slices.ContainsFunc(requests, func(asked request) bool { return len(s.run.Threads[asked.Peer].Choices) == 0 })
}

// filling returns the time of a round's own work if that stops with the last request, and otherwise 0.
// Work with an end of its own is over sooner, or goes on afterwards.
func (s *server) filling(r round) int64 {
	if r.own == nil {
		return 0
	}
	last := r.own[len(r.own)-1]
	if last.end == r.end || s.calls[r.end].isVainPoll {
		return 0
	}
	piece := s.lengthOf(r.own) / int64(len(r.own))
	for _, j := range r.jobs {
		if j.begin >= last.end && j.sentAt-s.entry(j.begin) > piece {
			return 0
		}
	}
	return s.lengthOf(r.own)
}
