package match

import (
	"github.com/pathtune/pathtune/trace/internal/mpi/pairing"
	"github.com/pathtune/pathtune/trace/internal/mpi/timeline"
)

// linkFutexes makes each wait on a futex follow the wake that ended it.
//
// The last thread to reach a barrier makes no wait, and only wakes the others. In a faster run another may be the last.
// So the threads of a wake that looks like that wait for each other.
func linkFutexes(links groupLinker, threads []*timeline.Thread) {
	for _, wake := range timeline.WakesOf(threads) {
		if !wake.IsBarrier {
			for _, wait := range wake.Woken {
				links.link(wait, wake.Call, links.kind, ifInTime)
			}
			continue
		}

		var members []pairing.Member
		for _, call := range append(wake.Woken, wake.Call) {
			members = append(members, pairing.NewMember(links.run, call.Thread, timeline.Participation{Start: call.Call, Done: call.Call}))
		}
		links.linkToAll(members, members, ifInTime)
	}
}
