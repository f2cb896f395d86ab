package locks

import (
	"slices"

	"github.com/pathtune/pathtune/internal/graph"
	"github.com/pathtune/pathtune/internal/replay/queueing"
	"github.com/pathtune/pathtune/trace/internal/mpi/catalog"
	"github.com/pathtune/pathtune/trace/internal/mpi/dealing"
	"github.com/pathtune/pathtune/trace/internal/mpi/timeline"
)

// waits knows which calls may wait for anything but a lock. Most sections have no call within, so it finds out only when asked.
type waits struct {
	run     *timeline.Run
	plan    *dealing.Plan
	planned map[int32][]uint32 // by thread: the calls that other patterns make wait
	mayWait map[int32][]bool   // by thread and call
}

func newWaits(run *timeline.Run, plan *dealing.Plan) *waits {
	return &waits{run: run, plan: plan, mayWait: map[int32][]bool{}}
}

// anyBetween leaves out both ends.
func (w *waits) anyBetween(thread *timeline.Thread, first, last uint32) bool {
	if last <= first+1 {
		return false
	}
	if w.mayWait[thread.Index] == nil {
		w.mayWait[thread.Index] = w.find(thread)
	}
	return slices.Contains(w.mayWait[thread.Index][first+1:last], true)
}

func (w *waits) find(thread *timeline.Thread) []bool {
	mayWait := make([]bool, thread.Steps())
	for call, site := range thread.Work.Calls() {
		mayWait[call] = site != timeline.NoSite && !neverWaits(thread.Sites[site].Function)
	}

	meetings := &thread.Meetings
	for _, use := range slices.Concat(meetings.Released, meetings.Acquired) {
		mayWait[use.Call] = thread.Sites[use.Site].Function.Trait == catalog.ConditionWait
	}
	for _, create := range meetings.Creates {
		mayWait[create.Call] = false
	}
	for _, wait := range meetings.Lowered {
		mayWait[wait.Call] = true
	}
	if w.planned == nil {
		w.findPlanned()
	}
	for _, call := range w.planned[thread.Index] {
		mayWait[call] = true
	}
	return mayWait
}

// neverWaits is true of a signal or a post. The pauses that the reader makes up have the same role, and no class.
func neverWaits(function *catalog.Function) bool {
	return function.MayWait() && function.Role == graph.ThreadRuntime
}

func (w *waits) findPlanned() {
	w.planned = map[int32][]uint32{}
	add := func(call timeline.Point) {
		call = w.run.Locate(call)
		w.planned[call.Thread] = append(w.planned[call.Thread], call.Call)
	}
	for _, use := range w.plan.Uses {
		if use.Use == queueing.Takes {
			add(use.Call)
		}
	}
	for _, link := range w.plan.Links {
		add(link.Call)
	}
	for _, hub := range w.plan.Hubs {
		for _, call := range hub.Calls {
			add(call)
		}
	}
}
