package catalog

import (
	"slices"

	"github.com/pathtune/pathtune/internal/otf2"
)

// NoRank is a peer or root that the definitions do not explain.
const NoRank = -1

// Communicator has one group, or two if it is an inter-communicator.
type Communicator struct {
	ID     uint32
	Groups []*Group
}

// Group is the ranks of a communicator.
type Group struct {
	// Members has the world rank of each, in the communicator's order.
	Members []int32

	isSelf          bool
	namesWorldRanks bool // the records name a peer by its world rank, and not by its position in Members
	sorted          []int32
}

// IsInter reports whether it joins two groups.
func (c *Communicator) IsInter() bool { return len(c.Groups) == 2 }

// IsSelf reports whether it is MPI_COMM_SELF, or a copy of that.
func (c *Communicator) IsSelf() bool { return c.Groups[0].isSelf }

// WorldRank resolves a peer as the caller names it, or returns NoRank. The communicator may be nil.
func (c *Communicator) WorldRank(caller int32, peer uint32) int32 {
	if c == nil {
		return NoRank
	}
	// On an inter-communicator, a peer is a rank of the group that the caller is not in.
	group := c.Groups[0]
	if c.IsInter() && group.Has(caller) {
		group = c.Groups[1]
	}
	switch {
	case group.isSelf && peer == 0:
		return caller
	case group.namesWorldRanks && group.Has(int32(peer)):
		return int32(peer)
	case !group.namesWorldRanks && int64(peer) < int64(len(group.Members)):
		return group.Members[peer]
	}
	return NoRank
}

// Has reports whether a world rank is a member.
func (g *Group) Has(rank int32) bool {
	_, isFound := slices.BinarySearch(g.sorted, rank)
	return isFound
}

func resolveCommunicators(definitions []otf2.Comm, groups map[uint32]*Group) map[uint32]*Communicator {
	communicators := map[uint32]*Communicator{}
	for _, defined := range definitions {
		comm := &Communicator{ID: defined.ID, Groups: []*Group{groups[defined.Group]}}
		if defined.Inter {
			comm.Groups = append(comm.Groups, groups[defined.OtherGroup])
		}
		if !slices.Contains(comm.Groups, nil) {
			communicators[defined.ID] = comm
		}
	}
	return communicators
}

// resolveGroups leaves out a group that has a rank twice, or one that does not exist.
func resolveGroups(definitions []otf2.Group, ranks int) map[uint32]*Group {
	// A group that names world ranks may leave out its list. All of those share one, or a small file could fill the memory.
	everybody := &Group{namesWorldRanks: true}
	for rank := range int32(ranks) {
		everybody.Members = append(everybody.Members, rank)
	}
	everybody.sorted = everybody.Members

	isUnknown := func(member uint64) bool { return member >= uint64(ranks) }
	groups := map[uint32]*Group{}
	for _, defined := range definitions {
		isSelf := defined.Type == otf2.GroupCommSelf
		isOfRanks := defined.Paradigm == otf2.ParadigmMPI && (isSelf || defined.Type == otf2.GroupCommRanks)
		if !isOfRanks || slices.ContainsFunc(defined.Members, isUnknown) {
			continue
		}
		if defined.GlobalMembers && len(defined.Members) == 0 && !isSelf {
			groups[defined.ID] = everybody
			continue
		}

		group := &Group{isSelf: isSelf, namesWorldRanks: defined.GlobalMembers}
		for _, member := range defined.Members {
			group.Members = append(group.Members, int32(member))
		}
		group.sorted = slices.Compact(slices.Sorted(slices.Values(group.Members)))
		if len(group.sorted) == len(group.Members) {
			groups[defined.ID] = group
		}
	}
	return groups
}
