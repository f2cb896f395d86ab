package mpi

import (
	"slices"

	"github.com/pathtune/pathtune/internal/otf2"
)

// noRank is a peer or root that the definitions do not explain.
const noRank = -1

// communicator has one group, or two if it is an inter-communicator.
type communicator struct {
	id     uint32
	groups []*rankGroup
}

type rankGroup struct {
	self    bool
	global  bool    // peers are world ranks already
	members []int32 // world ranks
	sorted  []int32
}

func communicators(archive *otf2.Archive, ranks int) map[uint32]*communicator {
	groups := map[uint32]*rankGroup{}
	var everybody *rankGroup
	for _, g := range archive.Groups {
		if g.Paradigm != otf2.ParadigmMPI || g.Type != otf2.GroupCommRanks && g.Type != otf2.GroupCommSelf ||
			slices.ContainsFunc(g.Members, func(member uint64) bool { return member >= uint64(ranks) }) {
			continue
		}
		group := &rankGroup{self: g.Type == otf2.GroupCommSelf, global: g.GlobalMembers}
		for _, member := range g.Members {
			group.members = append(group.members, int32(member))
		}
		if group.global && len(group.members) == 0 && !group.self { // the list may then be left out
			if groups[g.ID] = everybody; everybody != nil {
				continue
			}
			everybody = group
			for rank := range ranks {
				group.members = append(group.members, int32(rank))
			}
		}
		group.sorted = slices.Compact(slices.Sorted(slices.Values(group.members)))
		if len(group.sorted) == len(group.members) {
			groups[g.ID] = group
		}
	}
	comms := map[uint32]*communicator{}
	for _, c := range archive.Comms {
		comm := &communicator{id: c.ID, groups: []*rankGroup{groups[c.Group]}}
		if c.Inter {
			comm.groups = append(comm.groups, groups[c.OtherGroup])
		}
		if !slices.Contains(comm.groups, nil) {
			comms[c.ID] = comm
		}
	}
	return comms
}

func (g *rankGroup) has(rank int32) bool {
	_, found := slices.BinarySearch(g.sorted, rank)
	return found
}

func (c *communicator) isInter() bool { return len(c.groups) == 2 }

// worldRank resolves a peer as the caller names it. The communicator may be nil.
func (c *communicator) worldRank(caller int32, peer uint32) int32 {
	if c == nil {
		return noRank
	}
	group := c.groups[0]
	if c.isInter() && group.has(caller) {
		group = c.groups[1]
	}
	switch {
	case group.self && peer == 0:
		return caller
	case group.global && group.has(int32(peer)):
		return int32(peer)
	case !group.global && int64(peer) < int64(len(group.members)):
		return group.members[peer]
	}
	return noRank
}
