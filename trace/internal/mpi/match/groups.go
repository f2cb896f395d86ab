package match

import (
	"cmp"
	"slices"
	"sort"

	"github.com/pathtune/pathtune/internal/graph"
	"github.com/pathtune/pathtune/trace/internal/mpi/pairing"
)

// groupLinker links the members of a collective, or of a barrier among threads.
type groupLinker struct {
	*linker
	kind graph.EdgeKind
}

// linkToAll makes each waiting member wait for all awaited ones, through a hub.
func (g groupLinker) linkToAll(waiting, awaited []pairing.Member, needs evidence) {
	if len(waiting) == 1 && len(awaited) == 1 && waiting[0].Thread == awaited[0].Thread {
		return
	}
	if needs != certain && g.someLeftEarly(waiting, awaited) {
		g.linkSeenWaits(waiting, awaited)
		return
	}

	hub := g.newHub(g.kind)
	for i := range awaited {
		g.addHubInput(awaited[i].Arrival())
	}
	for i := range waiting {
		g.link(waiting[i].Completion(), hub, g.kind, needs)
	}
}

// someLeftEarly reports whether a member left before the last one came, so that the collective did not synchronise.
func (g groupLinker) someLeftEarly(waiting, awaited []pairing.Member) bool {
	lastArrival := slices.MaxFunc(awaited, byEntry).Entry
	return slices.ContainsFunc(waiting, func(member pairing.Member) bool {
		return !g.isNearlyInTime(g.run.Entry(member.Completion()), member.Exit, lastArrival)
	})
}

// linkSeenWaits links each waiting member to those that it was seen to wait for. That covers what a library adds to MPI's rules,
// such as the inner ranks of a tree.
func (g groupLinker) linkSeenWaits(waiting, awaited []pairing.Member) {
	arrivals := inOrderOfArrival(awaited)
	for _, member := range waiting {
		for _, other := range g.awaitedBy(member, arrivals) {
			g.link(member.Completion(), other.Arrival(), g.kind, ifWaited)
		}
	}
}

// mostAwaited is to how many of the last arrivals a member is linked. With only the very last, speeding that one up would seem
// to end the wait. With all, the edges would grow with the square of the ranks. The value between those is a judgement.
const mostAwaited = 8

// awaitedBy returns the last few to arrive before a member returned, if the very last explains most of its time in the call.
func (g groupLinker) awaitedBy(member pairing.Member, arrivals []pairing.Member) []pairing.Member {
	inTime := sort.Search(len(arrivals), func(i int) bool { return arrivals[i].Entry > member.Exit })
	if inTime == 0 || !g.showsWait(ifMainWait, g.run.Entry(member.Completion()), member.Exit, arrivals[inTime-1].Entry) {
		return nil
	}
	return arrivals[max(0, inTime-mostAwaited):inTime]
}

func byEntry(a, b pairing.Member) int { return cmp.Compare(a.Entry, b.Entry) }

func inOrderOfArrival(members []pairing.Member) []pairing.Member {
	return slices.SortedStableFunc(slices.Values(members), byEntry)
}
