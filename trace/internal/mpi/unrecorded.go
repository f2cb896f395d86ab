package mpi

import (
	"cmp"
	"maps"
	"slices"
)

// unrecordedCall is a collective call for which the tracer wrote only Enter and Leave, so its communicator is unknown.
type unrecordedCall struct {
	function    *function
	start, done uint32
}

func (d *decoder) addUnrecorded(class callClass) {
	call := unrecordedCall{function: d.call.function, start: d.step(false), done: noCall}
	if class == classNonBlocking {
		d.openUnrecorded = append(d.openUnrecorded, len(d.unrecorded))
	} else {
		call.done = call.start
	}
	d.unrecorded = append(d.unrecorded, call)
}

// completeUnrecordedAtWait guesses that a wait without records is for the oldest open collective, and a Waitall for all.
func (d *decoder) completeUnrecordedAtWait(class callClass) {
	switch {
	case len(d.openUnrecorded) == 0:
	case class == classWaitAll:
		d.completeUnrecorded(len(d.openUnrecorded), d.step(false))
	case !d.call.isStep:
		d.completeUnrecorded(1, d.step(false))
	}
}

func (d *decoder) completeUnrecorded(count int, call uint32) {
	for _, i := range d.openUnrecorded[:count] {
		d.unrecorded[i].done = call
	}
	d.openUnrecorded = d.openUnrecorded[count:]
}

// linkUnrecordedCollectives takes the k-th calls of a function as one instance if every rank made equally many.
// Otherwise only the times can tell who waited for whom.
func (r *run) linkUnrecordedCollectives() {
	calls := map[*function][][]member{} // each with a list for every rank
	for index, rank := range r.ranks[:r.processes] {
		for _, call := range rank.unrecorded {
			if class := call.function.class; class == classNonBlocking || class == classNeighbours {
				r.faults.guessed++
			}
			if call.done == noCall {
				call.done = call.start
			}
			if calls[call.function] == nil {
				calls[call.function] = make([][]member, r.processes)
			}
			list := &calls[call.function][index]
			*list = append(*list, r.member(int32(index), 0, participation{start: call.start, done: call.done}))
		}
	}
	for _, f := range slices.SortedFunc(maps.Keys(calls), func(a, b *function) int { return cmp.Compare(a.Name, b.Name) }) {
		byRank := calls[f]
		if slices.ContainsFunc(byRank, func(list []member) bool { return len(list) != len(byRank[0]) }) {
			r.linkSeenWaits(slices.Concat(byRank...))
			continue
		}
		members := make([]member, len(byRank))
		for k := range byRank[0] {
			for rank := range byRank {
				members[rank] = byRank[rank][k]
			}
			if f.class == classNeighbours {
				r.linkSeenWaits(members)
			} else {
				r.linkAll(members, false, ifNearlyInTime)
			}
		}
	}
}
