package mpi

import (
	"cmp"
	"maps"
	"slices"
)

// linkMessages links the calls of one rank to the other ends of their messages. It changes no other rank.
func (r *run) linkMessages(index int) {
	rank := r.ranks[index]
	for _, c := range sortedChannels(rank) {
		peer := c.key.peer
		matched := r.pairUp(peer, int32(index), c.key, func(s *send, v *receive) { r.linkReceive(int32(index), peer, s, v) })
		unreceived := int(c.sends.size) - r.pairUp(int32(index), peer, c.key, func(s *send, v *receive) { r.linkSend(int32(index), peer, s, v) })
		rank.matched, rank.unreceived = rank.matched+matched, rank.unreceived+unreceived
		rank.unmatched += int(c.receives.size) - matched + unreceived
	}
}

func sortedChannels(rank *timeline) []*channel {
	return slices.SortedFunc(maps.Values(rank.channels), func(a, b *channel) int {
		return cmp.Or(cmp.Compare(a.key.peer, b.key.peer), cmp.Compare(a.key.comm, b.key.comm), cmp.Compare(a.key.tag, b.key.tag))
	})
}

// pairUp gives the k-th send the k-th receive, since messages of one envelope never overtake each other. Of the key it takes
// the communicator and the tag. It returns how many pairs there were.
func (r *run) pairUp(sender, receiver int32, key channelKey, visit func(*send, *receive)) int {
	from, to := r.ranks[sender].channels[channelKey{receiver, key.comm, key.tag}], r.ranks[receiver].channels[channelKey{sender, key.comm, key.tag}]
	if from == nil || to == nil {
		return 0
	}
	sends, receives := &from.sends, &to.receives
	front, back := pairable(
		series{sends.size, func(i uint32) uint32 { return sends.at(i).start }, r.ranks[sender].gap},
		series{receives.size, func(i uint32) uint32 { return receives.at(i).posted }, r.ranks[receiver].gap})
	// A receive whose envelope is unknown may have taken one of these sends.
	if lost := r.ranks[receiver].lostPosting; lost != noCall && sends.size > receives.size && r.loss.cut == noCut && !r.ranks[receiver].isUnfinished {
		front = min(front, series{count: receives.size, callAt: func(i uint32) uint32 { return receives.at(i).order }}.countBelow(lost))
	}
	for i := range front {
		visit(sends.at(i), receives.at(i))
	}
	for i := back; i > 0 && r.loss.cut == noCut; i-- {
		visit(sends.at(sends.size-i), receives.at(receives.size-i))
		front++
	}
	return int(front)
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
			c.sends.size = kept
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
