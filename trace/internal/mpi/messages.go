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
		other := r.ranks[peer].channels[channelKey{peer: int32(index), comm: c.key.comm, tag: c.key.tag}]
		if other == nil {
			other = &channel{}
		}
		matched, _ := pairUp(other, c, func(s *send, v *receive) { r.linkReceive(int32(index), peer, s, v) })
		_, unreceived := pairUp(c, other, func(s *send, v *receive) { r.linkSend(int32(index), peer, s, v) })
		rank.matched += matched
		rank.unmatched += int(c.receives.size) - matched + unreceived
	}
}

func sortedChannels(rank *timeline) []*channel {
	return slices.SortedFunc(maps.Values(rank.channels), func(a, b *channel) int {
		return cmp.Or(cmp.Compare(a.key.peer, b.key.peer), cmp.Compare(a.key.comm, b.key.comm), cmp.Compare(a.key.tag, b.key.tag))
	})
}

// pairUp gives the k-th send the k-th receive, since messages of one envelope never overtake each other.
func pairUp(from, to *channel, visit func(*send, *receive)) (matched, unreceived int) {
	for i := range from.sends.size {
		switch s := from.sends.at(i); {
		case s.mode == cancelled:
		case uint32(matched) == to.receives.size:
			unreceived++
		default:
			visit(s, to.receives.at(uint32(matched)))
			matched++
		}
	}
	return matched, unreceived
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
