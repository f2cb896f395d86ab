package match

import (
	"cmp"
	"maps"
	"slices"

	"github.com/pathtune/pathtune/trace/internal/mpi/catalog"
	"github.com/pathtune/pathtune/trace/internal/mpi/pairing"
	"github.com/pathtune/pathtune/trace/internal/mpi/timeline"
)

// linkUnrecordedCollectives links those for which the tracer wrote only Enter and Leave, function by function.
// It returns for how many calls that is a guess worth a warning.
func linkUnrecordedCollectives(links groupLinker) (guessed int) {
	ranks := links.run.Ranks()
	calls := map[*catalog.Function][][]pairing.Member{} // each with a list for every rank
	for _, rank := range ranks {
		for _, call := range rank.Unrecorded {
			function := call.Function
			if function.Class == catalog.NonBlockingCollective || function.Class == catalog.NeighbourCollective {
				guessed++
			}
			if calls[function] == nil {
				calls[function] = make([][]pairing.Member, len(ranks))
			}

			part := timeline.Participation{Start: call.Start, Done: call.Done}
			if call.Done == timeline.NoCall {
				part.Done = call.Start
			}
			calls[function][rank.Rank] = append(calls[function][rank.Rank], pairing.NewMember(links.run, rank.Rank, part))
		}
	}

	byName := func(a, b *catalog.Function) int { return cmp.Compare(a.Name, b.Name) }
	for _, function := range slices.SortedFunc(maps.Keys(calls), byName) {
		linkCallsOf(links, function, calls[function])
	}
	return guessed
}

// linkCallsOf takes the k-th calls of a function for one instance, if every rank made equally many.
// Otherwise only the times can tell who waited for whom.
func linkCallsOf(links groupLinker, function *catalog.Function, byRank [][]pairing.Member) {
	count := len(byRank[0])
	if slices.ContainsFunc(byRank, func(calls []pairing.Member) bool { return len(calls) != count }) {
		all := slices.Concat(byRank...)
		links.linkSeenWaits(all, all)
		return
	}

	members := make([]pairing.Member, len(byRank))
	for k := range count {
		for rank, calls := range byRank {
			members[rank] = calls[k]
		}
		if function.Class == catalog.NeighbourCollective {
			links.linkSeenWaits(members, members)
		} else {
			links.linkToAll(members, members, ifNearlyInTime)
		}
	}
}
