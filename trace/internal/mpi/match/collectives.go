package match

import (
	"slices"

	"github.com/pathtune/pathtune/internal/otf2"
	"github.com/pathtune/pathtune/trace/internal/mpi/pairing"
	"github.com/pathtune/pathtune/trace/internal/mpi/timeline"
)

// flow says which way the data of a collective goes.
type flow uint8

const (
	amongAll flow = iota
	fromRoot
	toRoot
	upTheRanks
	noFlow
)

func flowOf(op otf2.Op) flow {
	switch op {
	case otf2.Bcast, otf2.Scatter, otf2.Scatterv:
		return fromRoot
	case otf2.Reduce, otf2.Gather, otf2.Gatherv:
		return toRoot
	case otf2.Scan, otf2.Exscan:
		return upTheRanks
	case otf2.DestroyHandle:
		return noFlow
	}
	return amongAll
}

// evidenceFor returns certain only if data must flow between all members that the operation names. With counts that may be zero,
// a member need not hear from those that it would otherwise wait for.
func evidenceFor(members []pairing.Member) evidence {
	switch members[0].Op {
	case otf2.Barrier:
		return certain
	case otf2.Bcast, otf2.Scatter, otf2.Reduce, otf2.Gather, otf2.Scan, otf2.Exscan,
		otf2.Allgather, otf2.Alltoall, otf2.Allreduce, otf2.ReduceScatterBlock:
		if slices.ContainsFunc(members, func(member pairing.Member) bool { return !member.IsEmpty }) {
			return certain
		}
	}
	return ifNearlyInTime
}

// linkCollectives links those that have records, and returns how many are incomplete.
func linkCollectives(links groupLinker) (incomplete int) {
	skipped := pairing.EachInstance(links.run, func(instance pairing.Instance) {
		makesSense := linkInstance(links, instance)
		lacksMember := !instance.IsWhole && !links.run.Loss.IsCut() // a cut leaves some under way
		if !makesSense || lacksMember {
			incomplete++
		}
	})
	return incomplete + skipped
}

// linkInstance reports whether the members' records make sense together.
func linkInstance(links groupLinker, instance pairing.Instance) bool {
	members := instance.Members
	op := members[0].Op
	if slices.ContainsFunc(members, func(member pairing.Member) bool { return member.Op != op }) {
		return false
	}

	makesSense := true
	needs := evidenceFor(members)
	switch direction := flowOf(op); direction {
	case amongAll:
		linkAmongAll(links, instance, needs)
		return true
	case fromRoot, toRoot:
		makesSense = linkRooted(links, members, direction, needs)
	case upTheRanks:
		linkScan(links, members, needs)
	}
	links.linkSeenWaits(members, members)
	return makesSense
}

// linkAmongAll makes everybody wait for everybody, or on an inter-communicator for the other group.
func linkAmongAll(links groupLinker, instance pairing.Instance, needs evidence) {
	members := instance.Members
	if !instance.Comm.IsInter() {
		links.linkToAll(members, members, needs)
		return
	}
	second := slices.IndexFunc(members, func(member pairing.Member) bool { return member.Group == 1 })
	if second > 0 {
		links.linkToAll(members[:second], members[second:], needs)
		links.linkToAll(members[second:], members[:second], needs)
	}
}

// linkRooted treats a collective as a message between the root and each member. It reports whether there is a root.
func linkRooted(links groupLinker, members []pairing.Member, direction flow, needs evidence) bool {
	position := slices.IndexFunc(members, func(member pairing.Member) bool { return member.Root == member.Thread })
	if position < 0 {
		return false
	}
	root := &members[position]
	rootWaited := direction == fromRoot && len(links.awaitedBy(*root, inOrderOfArrival(members))) > 0

	for i := range members {
		member := &members[i]
		if member.Root == timeline.Bystander {
			continue
		}
		sender, receiver := root, member
		if direction == toRoot {
			sender, receiver = member, root
		}
		links.link(receiver.Completion(), sender.Arrival(), links.kind, needs)
		if member.IsLarge || rootWaited { // the data is handed over as in a large send
			links.link(sender.Completion(), receiver.Arrival(), links.kind, ifInTime)
		}
	}
	return true
}

// linkScan makes each member wait for all lower ones, through a chain of hubs that each add one member.
func linkScan(links groupLinker, members []pairing.Member, needs evidence) {
	allLower := members[0].Arrival()
	for i := 1; i < len(members); i++ {
		links.link(members[i].Completion(), allLower, links.kind, needs)
		if i+1 < len(members) {
			hub := links.newHub(links.kind)
			links.addHubInput(allLower)
			links.addHubInput(members[i].Arrival())
			allLower = hub
		}
	}
}
