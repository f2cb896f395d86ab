package mpi

import (
	"cmp"
	"slices"
)

// traffic is how many messages a rank sent to one peer and received from it.
type traffic struct{ sent, received uint32 }

// findFarms returns the ranks that answer requests from several others in an order that changes.
func (r *run) findFarms() []int {
	sentInAll := make([]uint32, len(r.ranks))
	for i, rank := range r.ranks {
		for _, c := range rank.channels {
			sentInAll[i] += c.sends.size
		}
	}
	var farms []int
	for i, rank := range r.ranks {
		peers := map[int32]traffic{}
		for _, c := range rank.channels {
			t := peers[c.key.peer]
			peers[c.key.peer] = traffic{t.sent + c.sends.size, t.received + c.receives.size}
		}
		clients := map[int32]bool{}
		for peer, t := range peers {
			// A client is answered again and again, and talks to hardly anyone else, unlike a neighbour in a grid.
			if int(peer) != i && t.sent >= 2 && t.received >= 2 && 4*uint64(t.received) > 3*uint64(sentInAll[peer]) {
				clients[peer] = true
			}
		}
		if len(clients) >= 2 && orderChanges(requestOrder(rank, clients), len(clients)) {
			farms = append(farms, i)
		}
	}
	return farms
}

// requestOrder lists the clients in the order of their requests: the receives after which
// the rank's next message goes back to their sender.
func requestOrder(rank *timeline, clients map[int32]bool) []int32 {
	type contact struct {
		call   uint32
		isSend bool
		peer   int32
	}
	var contacts []contact
	for _, c := range sortedChannels(rank) {
		if !clients[c.key.peer] {
			continue
		}
		for i := range c.receives.size {
			contacts = append(contacts, contact{c.receives.at(i).done, false, c.key.peer})
		}
		for i := range c.sends.size {
			contacts = append(contacts, contact{c.sends.at(i).start, true, c.key.peer})
		}
	}
	slices.SortStableFunc(contacts, func(a, b contact) int { return cmp.Compare(a.call, b.call) })
	var order []int32
	for i := 1; i < len(contacts); i++ {
		if request, answer := contacts[i-1], contacts[i]; !request.isSend && answer.isSend && request.peer == answer.peer {
			order = append(order, answer.peer)
		}
	}
	return order
}

// orderChanges tells a changing order from a fixed one, in which the last two clients foretell the next.
func orderChanges(order []int32, clients int) bool {
	follower := map[[2]int32]int32{}
	surprises := 0
	for i := 2; i < len(order); i++ {
		pair := [2]int32{order[i-2], order[i-1]}
		if expected, seen := follower[pair]; seen && expected != order[i] {
			surprises++
		}
		follower[pair] = order[i]
	}
	// With many clients a pair seldom comes twice, but then there are more pairs than sweeps up and down would give.
	return surprises >= max(2, len(order)/20) || len(follower) > 2*clients
}
