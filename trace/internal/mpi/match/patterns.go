package match

import (
	"github.com/pathtune/pathtune/trace/internal/mpi/dealing"
	"github.com/pathtune/pathtune/trace/internal/mpi/locks"
	"github.com/pathtune/pathtune/trace/internal/mpi/loops"
	"github.com/pathtune/pathtune/trace/internal/mpi/onesided"
	"github.com/pathtune/pathtune/trace/internal/mpi/pools"
	"github.com/pathtune/pathtune/trace/internal/mpi/tasking"
	"github.com/pathtune/pathtune/trace/internal/mpi/timeline"
)

// findPatterns looks for each way of dealing work. One that explains some of a thread's meetings takes them out, so the
// more particular patterns come first.
func findPatterns(run *timeline.Run) *dealing.Plan {
	plan := dealing.NewPlan(run)
	onesided.Find(run, plan)
	tasking.Find(run, plan)
	loops.Find(run, plan)
	pools.Find(run, plan)
	locks.Find(run, plan)
	return plan
}

// linkPlan makes the plan's links, and then drops its lists of them.
func linkPlan(links *linker, plan *dealing.Plan) {
	for _, planned := range plan.Links {
		if planned.Cause.Thread == planned.Call.Thread {
			links.linkWithinThread(planned.Call, planned.Cause, planned.Kind)
		} else {
			links.link(planned.Call, planned.Cause, planned.Kind, ifInTime)
		}
	}
	for _, planned := range plan.Hubs {
		hub := links.newHub(planned.Kind)
		for _, cause := range planned.Causes {
			links.addHubInput(cause)
		}
		for _, call := range planned.Calls {
			links.link(call, hub, planned.Kind, ifInTime)
		}
	}
	plan.Links = nil
	plan.Hubs = nil
}
