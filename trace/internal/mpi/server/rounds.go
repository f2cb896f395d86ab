package server

import "github.com/pathtune/pathtune/trace/internal/mpi/timeline"

// span is the tasks of one of the server's threads between two of its calls.
type span struct {
	begin, end uint32
}

// job is the serving of one request.
type job struct {
	request
	span
}

// round is some jobs that may change places, and the pieces of the server's own work among them.
type round struct {
	jobs []job
	own  []span
	// span encloses both.
	span
}

// roundFinder cuts the requests of one rank into rounds.
type roundFinder struct {
	calls  []call
	rounds []round
	open   round
	// free is the first call that the rounds so far leave to the next.
	free uint32

	// These are of the open round's jobs: the sites of their calls, and the most replies that one has.
	sites       map[timeline.SiteID]bool
	mostReplies int
}

func roundsOf(calls []call, requests []request) []round {
	f := &roundFinder{calls: calls, sites: map[timeline.SiteID]bool{}}
	for i, asked := range requests {
		if asked.Call < f.free {
			continue
		}
		if f.open.jobs == nil {
			f.begin(asked.Call)
		}
		if i+1 < len(requests) && f.leadsOnTo(asked, requests[i+1]) {
			f.addJob(asked, requests[i+1].Call)
		} else {
			f.addLastJob(asked, f.limitOf(requests, i))
		}
	}
	return f.rounds
}

// begin takes in the own work that lies just before the first request.
func (f *roundFinder) begin(first uint32) {
	begin := first
	for begin > f.free && f.calls[begin-1].isVainPoll {
		begin--
	}
	f.open = round{span: span{begin: begin}}
	f.addOwnWork(begin, first)
}

// addOwnWork takes a span that is empty or begins with a vain poll.
func (f *roundFinder) addOwnWork(begin, end uint32) {
	for at := begin + 1; at <= end; at++ {
		if at == end || f.calls[at].isVainPoll {
			f.open.own = append(f.open.own, span{begin, at})
			begin = at
		}
	}
}

// leadsOnTo reports whether the server goes from one request straight to another, which might as well have come first.
func (f *roundFinder) leadsOnTo(asked, next request) bool {
	isOtherTag := asked.Comm != next.Comm || asked.Tag != next.Tag
	if asked.receive.Done >= next.Call || next.WaitsForTag && isOtherTag || !isNoOther(f.calls[asked.Call].hearsFrom, asked.Peer) {
		return false
	}
	for _, between := range f.calls[asked.Call+1 : next.Call] {
		if !between.involvesOnly(asked.Peer) {
			return false
		}
	}
	return isNoOther(f.calls[next.Call].turnsTo, asked.Peer)
}

// addJob ends a job at the first vain poll after all that concerns its client, or else at the next request.
func (f *roundFinder) addJob(asked request, next uint32) {
	end := next
	for at := next; at > asked.receive.Done && f.calls[at].turnsTo == nobody && (at == next || f.calls[at].hearsFrom == nobody); at-- {
		if f.calls[at].isVainPoll {
			end = at
		}
	}
	f.open.jobs = append(f.open.jobs, job{asked, span{asked.Call, end}})
	f.addOwnWork(end, next)

	replies := 0
	for _, made := range f.calls[asked.Call+1 : end+1] {
		f.sites[made.site] = true
		if made.turnsTo != nobody {
			replies++
		}
	}
	f.mostReplies = max(f.mostReplies, replies)
}

// limitOf returns the first call after a request that cannot be part of serving it.
func (f *roundFinder) limitOf(requests []request, i int) uint32 {
	asked := requests[i]
	if !isNoOther(f.calls[asked.Call].hearsFrom, asked.Peer) {
		return asked.Call
	}
	limit := asked.Call + 1
	for f.calls[limit].involvesOnly(asked.Peer) && (i+1 == len(requests) || limit < requests[i+1].Call) {
		limit++
	}
	return limit
}

// addLastJob closes the round. A request whose receive is not its own stays behind the round, with the code that follows.
func (f *roundFinder) addLastJob(asked request, limit uint32) {
	end := asked.Call
	if asked.receive.Done < limit {
		end = f.endOfLastJob(asked, limit)
	}
	if end > asked.Call {
		f.open.jobs = append(f.open.jobs, job{asked, span{asked.Call, end}})
	}
	for ; end+1 < limit && f.calls[end].isVainPoll && f.calls[end+1].isVainPoll; end++ {
		f.addOwnWork(end, end+1)
	}

	f.open.end = end
	if f.open.jobs != nil {
		f.rounds = append(f.rounds, f.open)
	}
	f.open = round{}
	f.free = end + 1
	f.mostReplies = 0
	clear(f.sites)
}

// endOfLastJob goes on for as long as the calls are like those of the other jobs, if there are any.
func (f *roundFinder) endOfLastJob(asked request, limit uint32) uint32 {
	end := asked.receive.Done
	replies := 0
	for ; end+1 < limit; end++ {
		next := f.calls[end+1]
		if next.isVainPoll {
			return end + 1
		}
		if next.turnsTo != nobody {
			replies++
		}
		isAlike := next.turnsTo != nobody || next.hearsFrom != nobody || next.endsService || f.sites[next.site]
		if !isAlike || f.open.jobs != nil && replies > f.mostReplies {
			break
		}
	}
	return end
}
