package mpi

import (
	"cmp"
	"maps"
	"runtime"
	"runtime/debug"
	"slices"
)

// linkMessages links the calls of one rank to the other ends of their messages. It changes no other rank.
func (r *run) linkMessages(index int) {
	const callsInCache, fewestAtOnce = 4096, 32
	rank, self := r.ranks[index], int32(index)
	var both [][2]pairing
	for _, c := range sortedChannels(rank) {
		in, out := r.pair(c.key.peer, self, c.key), r.pair(self, c.key.peer, c.key)
		both = append(both, [2]pairing{in, out})
		unreceived := int(c.sends.size - out.size())
		rank.matched, rank.unreceived = rank.matched+int(in.size()), rank.unreceived+unreceived
		rank.unmatched += int(c.receives.size-in.size()) + unreceived
	}
	// All channels go through the run together, part by part, so that they find each other's calls in the cache.
	parts := uint64(max(1, min(int(rank.steps.size)/callsInCache, rank.matched/max(len(both), 1)/fewestAtOnce)))
	for part := range parts {
		partOf := func(p pairing) (from, to uint32) {
			return uint32(uint64(p.size()) * part / parts), uint32(uint64(p.size()) * (part + 1) / parts)
		}
		for i := range both {
			in, out := &both[i][0], &both[i][1]
			if from, to := partOf(*in); parts > 1 && from < to {
				r.fetchSenders(in, from, to)
			}
			for k, end := partOf(*in); k < end; k++ {
				s, v := in.at(k)
				r.linkReceive(self, in.sender, s, v)
			}
			for k, end := partOf(*out); k < end; k++ {
				s, v := out.at(k)
				r.linkSend(self, out.receiver, s, v)
			}
		}
	}
}

// fetchSenders brings the calls that sent some messages into the cache. A loop without branches waits for many loads at once.
func (r *run) fetchSenders(p *pairing, from, to uint32) {
	steps, sum := &r.ranks[p.sender].steps, int64(0)
	for k := from; k < min(to, p.front); k++ {
		sum += steps.at(min(p.sends.at(k).start, steps.size-1)).entry
	}
	runtime.KeepAlive(sum)
}

func sortedChannels(rank *timeline) []*channel {
	return slices.SortedFunc(maps.Values(rank.channels), func(a, b *channel) int {
		return cmp.Or(cmp.Compare(a.key.peer, b.key.peer), cmp.Compare(a.key.comm, b.key.comm), cmp.Compare(a.key.tag, b.key.tag))
	})
}

// pairing has the messages of one envelope that can be matched: so many from the front, and so many from the back.
type pairing struct {
	sender, receiver int32
	sends            *paged[send]
	receives         *paged[receive]
	front, back      uint32
}

func (p *pairing) size() uint32 { return p.front + p.back }

func (p *pairing) at(k uint32) (*send, *receive) {
	if k < p.front {
		return p.sends.at(k), p.receives.at(k)
	}
	return p.sends.at(p.sends.size - p.size() + k), p.receives.at(p.receives.size - p.size() + k)
}

func (p pairing) all(yield func(*send, *receive) bool) {
	for k := uint32(0); k < p.size() && yield(p.at(k)); {
		k++
	}
}

// pair gives the k-th send the k-th receive, since messages of one envelope never overtake each other. Of the key it takes
// the communicator and the tag.
func (r *run) pair(sender, receiver int32, key channelKey) pairing {
	from, to := r.ranks[sender].channels[channelKey{receiver, key.comm, key.tag}], r.ranks[receiver].channels[channelKey{sender, key.comm, key.tag}]
	if from == nil || to == nil {
		return pairing{}
	}
	sends, receives := &from.sends, &to.receives
	front, back := pairable(
		series{sends.size, func(i uint32) uint32 { return sends.at(i).start }, r.ranks[sender].gap},
		series{receives.size, func(i uint32) uint32 { return receives.at(i).posted }, r.ranks[receiver].gap})
	// A receive whose envelope is unknown may have taken one of these sends.
	if lost := r.ranks[receiver].lostPosting; lost != noCall && sends.size > receives.size && r.loss.cut == noCut && !r.ranks[receiver].isUnfinished {
		front = min(front, series{count: receives.size, callAt: func(i uint32) uint32 { return receives.at(i).order }}.countBelow(lost))
	}
	if r.loss.cut != noCut {
		back = 0
	}
	return pairing{sender, receiver, sends, receives, front, back}
}

// dropCancelled leaves only the sends that can meet a receive.
func (t *timeline) dropCancelled() {
	for _, c := range t.channels {
		kept := uint32(0)
		for i := uint32(0); c.hasCancelled && i < c.sends.size; i++ {
			if s := *c.sends.at(i); s.mode != cancelled {
				*c.sends.at(kept) = s
				kept++
			}
		}
		if c.hasCancelled {
			c.sends.truncate(kept)
		}
	}
}

func (r *run) linkReceive(receiver, sender int32, s *send, v *receive) {
	r.link(receiver, v.done, point{sender, s.start}, certain)
	if probes := r.ranks[receiver].probes; len(probes) > 0 {
		if probe, ok := probes[v.order]; ok {
			r.link(receiver, probe, point{sender, s.start}, ifNearlyInTime)
		}
	}
	if s.done != s.start && s.done != noCall { // the data may move only once the sender is inside MPI again
		r.link(receiver, v.done, point{sender, s.done}, ifMainWait)
	}
}

func (r *run) linkSend(sender, receiver int32, s *send, v *receive) {
	if s.done == noCall || s.mode == buffered {
		return
	}
	if s.mode == rendezvous {
		r.link(sender, s.done, point{receiver, v.posted}, ifInTime)
	} else {
		r.link(sender, s.done, point{receiver, v.posted}, ifWaited)
	}
	if v.done != v.posted { // likewise, the receiver may answer only from inside MPI
		r.link(sender, s.done, point{receiver, v.done}, ifMainWait)
	}
}

// releaseMessages hands their memory back before the graph takes its own, which would not fit into the gaps.
func (r *run) releaseMessages() {
	const worthIt = 100_000
	messages := 0
	for _, rank := range r.ranks {
		messages, rank.channels = messages+rank.matched, nil
	}
	if r.spareRooms = nil; messages > worthIt {
		debug.FreeOSMemory()
	}
}
