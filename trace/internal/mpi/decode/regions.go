package decode

import (
	"fmt"

	"github.com/pathtune/pathtune/internal/otf2"
	"github.com/pathtune/pathtune/taskgraph"
	"github.com/pathtune/pathtune/trace/internal/mpi/catalog"
	"github.com/pathtune/pathtune/trace/internal/mpi/timeline"
)

// deepestStack keeps a trace that only ever enters from filling the memory. No real stack comes near it.
const deepestStack = 1_000_000

// exitSearchDepth is how far down the stack an exit looks for its region. It keeps stray exits from taking quadratic time.
const exitSearchDepth = 64

// regionTracker follows Enter and Leave, and begins and ends the calls that they stand for.
type regionTracker struct {
	reader *otf2.EventReader
	stack  *callStack
	tasks  *taskBuilder
	calls  *callTracker
}

func (r *regionTracker) enter(region uint32) {
	stack := r.stack
	entered, isCached := stack.cachedCallee(region)
	if !isCached && !stack.fillCache(entered, region) {
		r.reader.Refuse(fmt.Sprintf("region %d is entered but not defined", region))
		return
	}
	if r.calls.function != nil {
		r.interrupt(entered.function)
	}
	if len(stack.frames) > deepestStack {
		r.reader.Refuse("regions are nested deeper than the limit of a million")
		return
	}
	r.push(region, entered.site)
	if r.calls.function != nil { // what runs within a call is that call's time, and is no visit
		r.calls.gpu.takeReferences(r.reader)
		return
	}

	if r.tasks.isTimed() {
		stack.sites[entered.site].Visits++
	}
	if entered.function.MayWait() {
		r.calls.begin(entered.function, entered.site, stack.top())
		if entered.function.GPU.Kind != catalog.NoGPUCall {
			r.calls.gpu.begin(r.reader)
		}
	} else {
		r.tasks.work.At(entered.site.Key()) // even if it takes no time, the first segment restarts the count of segments
	}
}

func (r *regionTracker) push(region uint32, site timeline.SiteID) {
	r.stack.frames = append(r.stack.frames, frame{region: region, site: site, task: r.tasks.thread.Steps()})
}

// leave closes a region, and with it any that were left open inside it.
func (r *regionTracker) leave(region uint32) {
	frames := r.stack.frames
	top := len(frames) - 1
	depth := top
	for depth > 0 && frames[depth].region != region && top-depth < exitSearchDepth {
		depth--
	}

	if depth == 0 || frames[depth].region != region {
		r.tasks.thread.Counts.BadlyNested++
		return
	}
	if depth < top {
		r.tasks.thread.Counts.BadlyNested += top - depth
	}
	r.calls.gpu.takeReferences(r.reader)
	r.returnTo(depth - 1)
}

// returnTo closes all regions within the one at a depth.
func (r *regionTracker) returnTo(depth int) {
	calls := r.calls
	r.stack.frames = r.stack.frames[:depth+1]
	calls.polls.loopDepth = min(calls.polls.loopDepth, depth)
	if calls.function != nil && depth < calls.depth {
		calls.end()
	}
	if len(calls.suspended) > 0 {
		r.resumeSuspended()
	}
}

// interrupt ends the call under way, if a function that is entered within it shows that it no longer waits.
func (r *regionTracker) interrupt(entered *catalog.Function) {
	calls := r.calls
	if calls.function.IsMPI() {
		// An MPI call that has communicated, and within which another begins, only lacks its exit.
		// Its frame stays open, so the time in that goes to its caller.
		if calls.isStep && calls.depth > 0 && entered.IsMPI() {
			r.tasks.thread.Counts.BadlyNested++
			r.stack.frames[calls.depth].site = timeline.SiteID(r.tasks.keyAt(calls.depth - 1).Site())
			calls.end()
		}
		return
	}
	endsPause := calls.depth == 0 && entered.GPU.Kind != catalog.NoGPUCall
	if entered.Kind == taskgraph.Overhead && !endsPause {
		return
	}

	// The program runs within a call of threads. At a barrier or a task wait that is an OpenMP task, after which the wait
	// goes on. Only its last part is the barrier that others meet.
	if calls.function.Class == catalog.TeamBarrier || calls.function.Class == catalog.TaskWait {
		calls.suspended = append(calls.suspended, calls.call)
		calls.function = catalog.ThreadRuntime
	}
	calls.end()
}

// resumeSuspended takes up a wait again once the stack is back at it, and forgets those that the stack has passed.
func (r *regionTracker) resumeSuspended() {
	calls := r.calls
	for len(calls.suspended) > 0 && calls.function == nil {
		last := len(calls.suspended) - 1
		wait := calls.suspended[last]
		if wait.depth < r.stack.top() {
			return
		}
		calls.suspended = calls.suspended[:last]
		if wait.depth == r.stack.top() {
			calls.begin(wait.function, wait.site, wait.depth)
		}
	}
}
