package match

import (
	"github.com/pathtune/pathtune/trace/internal/mpi/paged"
	"github.com/pathtune/pathtune/trace/internal/mpi/pairing"
	"github.com/pathtune/pathtune/trace/internal/mpi/timeline"
)

// linkKnown makes the links that an earlier stage has found: those of GPU streams, and of a framework's own communication.
func linkKnown(links groupLinker) {
	for _, thread := range links.run.Threads {
		for i := range thread.Dependencies.Len() {
			known := thread.Dependencies.At(i)
			added := links.link(thread.Point(known.Call), known.Cause, known.Kind, ifNearlyInTime)
			if added != nil && known.Delay > 0 {
				added.setDelay(known.Delay)
			}
		}
		thread.Dependencies = paged.List[timeline.Dependency]{}
	}

	for _, calls := range links.run.Gatherings {
		members := make([]pairing.Member, len(calls))
		for i, call := range calls {
			members[i] = pairing.NewMember(links.run, call.Thread, timeline.Participation{Start: call.Call, Done: call.Call})
		}
		links.linkToAll(members, members, ifNearlyInTime)
	}
	links.run.Gatherings = nil
}
