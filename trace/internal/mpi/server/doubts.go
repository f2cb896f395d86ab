package server

// doubtfulShare is the part of the run from which a doubt is worth a warning. It is a judgement: a change of order moves
// a fraction of the time that it concerns, so that less than this hardly costs two points.
const doubtfulShare = 0.1

func (s *server) isWorthDoubt(ticks int64) bool {
	return float64(ticks) >= doubtfulShare*float64(s.run.Length())
}

// isEntangled reports whether most requests share a round with no other, although the clients come in changing order.
func (s *server) isEntangled(requests []request, rounds []round) bool {
	inCompany := 0
	for _, r := range rounds {
		if len(r.jobs) > 1 {
			inCompany += len(r.jobs)
		}
	}
	if 2*inCompany >= len(requests) {
		return false
	}

	// The time counts up to each request that comes out of turn, from the one before.
	var outOfTurn int64
	follower := map[int32]int32{} // by client: who came after it the time before
	for i := 1; i < len(requests); i++ {
		previous := requests[i-1]
		asked := requests[i]
		if expected, isKnown := follower[previous.Peer]; isKnown && expected != asked.Peer && !s.hasFence(previous.Call, asked.Call) {
			outOfTurn += s.run.Entry(s.rank.Point(asked.Call)) - s.run.Entry(s.rank.Point(previous.Call))
		}
		follower[previous.Peer] = asked.Peer
	}
	return s.isWorthDoubt(outOfTurn)
}

func (s *server) hasFence(from, to uint32) bool {
	for at := from; at < min(to, s.rank.Steps()); at++ {
		if s.calls[at].isFence {
			return true
		}
	}
	return false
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
		if j.begin >= last.end && j.sentAt-s.rank.Entry(j.begin) > piece {
			return 0
		}
	}
	return s.lengthOf(r.own)
}
