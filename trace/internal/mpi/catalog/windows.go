package catalog

import (
	"regexp"
	"strings"
	"sync"

	"github.com/pathtune/pathtune/internal/graph"
	"github.com/pathtune/pathtune/internal/otf2"
)

// firstWindowID keeps the ids of the windows apart from those of the communicators that they were made on.
const firstWindowID = 1 << 31

// resolveWindows makes each window of MPI a communicator, since its fences are a series of collectives of their own.
func resolveWindows(definitions []otf2.Window, communicators map[uint32]*Communicator) map[uint32]*Communicator {
	windows := map[uint32]*Communicator{}
	for _, defined := range definitions {
		if comm := communicators[defined.Comm]; comm != nil && !comm.IsInter() {
			windows[defined.ID] = &Communicator{ID: firstWindowID + defined.ID, Groups: comm.Groups}
		}
	}
	return windows
}

// activeTargetCall matches the calls of one-sided MPI that meet a call of each rank that they wait for.
var activeTargetCall = sync.OnceValue(func() *regexp.Regexp {
	return mpiCalls(windowCalls, `win_(post|start|complete|wait|test)`)
})

// followActiveTargets is for an archive that has windows. Its records say whom those calls wait for, as they do of a message.
func followActiveTargets(functions map[uint32]*Function) {
	for _, function := range functions {
		if function.IsMPI() && activeTargetCall().MatchString(strings.ToLower(function.Name)) {
			function.Role = graph.Plain
		}
	}
}

var passiveTargetCall = sync.OnceValue(func() *regexp.Regexp {
	return mpiCalls(`win_((un)?lock|flush(_local)?)(_all)?`, `r?(put|get|(get_)?accumulate)`, `fetch_and_op|compare_and_swap`)
})
