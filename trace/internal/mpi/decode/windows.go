package decode

import (
	"github.com/pathtune/pathtune/internal/otf2"
	"github.com/pathtune/pathtune/trace/internal/mpi/catalog"
	"github.com/pathtune/pathtune/trace/internal/mpi/timeline"
)

// largestVariable is the most bytes that a counter or a flag has. The recorder has the same limit, which is a judgement.
const largestVariable = 64

// longCallSeconds is from when a call may have waited for another rank, as in the recorder.
const longCallSeconds = 20e-6

// transfersTogetherSeconds is the longest pause after which a call may still be moving the data of earlier transfers.
// It is a judgement. With no limit, those that the recorder did not see completed would excuse any later wait.
const transfersTogetherSeconds = 1e-3

// windowLog collects the records of one-sided MPI within a call. Only its end shows whether it is worth a step.
type windowLog struct {
	definitions *catalog.Catalog
	// open is the call under way. Its Kind is 0 until it has a record.
	open timeline.WindowCall

	// isExclusive has the locks that the thread holds.
	isExclusive map[windowTarget]bool
	exclusive   int
	// targetOf has that of each request, up to when it is completed or its window synchronised.
	targetOf map[uint64]int32

	// recentBytes is what was transferred just before lastExit, and epochBytes since the latest fence or start.
	recentBytes, epochBytes uint64
	lastExit                int64
}

type windowTarget struct {
	window *catalog.Communicator
	target int32
}

func newWindowLog(definitions *catalog.Catalog) windowLog {
	return windowLog{definitions: definitions, isExclusive: map[windowTarget]bool{}, targetOf: map[uint64]int32{}}
}

// useWindow takes a record of one-sided communication, within an MPI call.
func (c *callTracker) useWindow(event *otf2.Event) {
	log := &c.windows
	window := log.definitions.Windows[event.Comm]
	switch event.Kind {
	case otf2.WindowCollectiveEnd:
		c.addWindowCollective(window)
	case otf2.WindowGroupSync:
		group := log.definitions.Groups[event.Tag]
		if isFailedTest := event.Serial == 0; !isFailedTest && group != nil {
			log.note(epochCallOf(c.function.Class), window, timeline.AllTargets)
			log.open.Group = group
		}
	case otf2.WindowRequestLock, otf2.WindowReleaseLock, otf2.WindowSync:
		log.note(lockCallOf(event), window, c.targetOf(event, window))
	case otf2.WindowPut, otf2.WindowGet, otf2.WindowAtomic:
		log.noteTransfer(event, window, c.targetOf(event, window))
	case otf2.WindowDoneBlocking, otf2.WindowDoneNonBlocking, otf2.WindowDoneRemote:
		log.noteCompletion(event.Request, window)
	}
}

// takeWindowParameter passes over those that are about something else.
func (c *callTracker) takeWindowParameter(event *otf2.Event) {
	switch event.Parameter {
	case otf2.Displacement:
		c.windows.open.Displacement = event.Serial
	case otf2.MergedAccesses:
		c.windows.open.Merged = event.Serial
	case otf2.NoNeighbours:
		c.step()
	}
}

func (c *callTracker) targetOf(event *otf2.Event, window *catalog.Communicator) int32 {
	if event.Peer == otf2.AllTargets {
		return timeline.AllTargets
	}
	return window.WorldRank(c.thread.Rank, event.Peer)
}

func epochCallOf(class catalog.Class) timeline.WindowCallKind {
	switch class {
	case catalog.WindowPost:
		return timeline.Post
	case catalog.WindowStart:
		return timeline.Start
	case catalog.WindowComplete:
		return timeline.Complete
	}
	return timeline.WaitForComplete
}

func lockCallOf(event *otf2.Event) timeline.WindowCallKind {
	switch {
	case event.Kind == otf2.WindowSync:
		return timeline.Flush
	case event.Kind == otf2.WindowReleaseLock:
		return timeline.Unlock
	case event.IsShared:
		return timeline.LockShared
	}
	return timeline.LockExclusive
}

func transferOf(event *otf2.Event) timeline.WindowCallKind {
	switch {
	case event.Kind == otf2.WindowPut:
		return timeline.Write
	case event.Kind == otf2.WindowGet:
		return timeline.Read
	case event.Received == 0:
		return timeline.Write
	case event.Received == event.Bytes:
		return timeline.Read
	case event.Atomic == otf2.CompareAndSwap:
		return timeline.CompareAndSwap
	case event.Atomic == otf2.Swap || event.Atomic == otf2.TestAndSet:
		return timeline.Swap
	}
	return timeline.FetchAndAdd
}

// note passes over a record whose window or target is not known.
func (l *windowLog) note(kind timeline.WindowCallKind, window *catalog.Communicator, target int32) {
	if window != nil && target != catalog.NoRank {
		l.open.Kind = kind
		l.open.Window = window
		l.open.Target = target
	}
}

// mostOpenRequests keeps transfers that no record completes from filling the memory.
const mostOpenRequests = 1 << 12

func (l *windowLog) noteTransfer(event *otf2.Event, window *catalog.Communicator, target int32) {
	l.note(transferOf(event), window, target)
	size := event.Bytes
	if event.Kind == otf2.WindowAtomic {
		size = max(event.Received, event.Bytes-event.Received)
	}
	l.open.IsSmall = size <= largestVariable
	l.open.Bytes += event.Bytes
	l.epochBytes += event.Bytes

	if len(l.targetOf) == mostOpenRequests {
		clear(l.targetOf)
	}
	l.targetOf[event.Request] = target
}

// noteCompletion makes the call a flush, unless another record says more.
func (l *windowLog) noteCompletion(request uint64, window *catalog.Communicator) {
	target, isOpen := l.targetOf[request]
	delete(l.targetOf, request)
	switch {
	case !isOpen:
	case l.open.Kind == 0:
		l.note(timeline.Flush, window, target)
	case l.open.Kind == timeline.Flush && l.open.Target != target:
		l.open.Target = timeline.AllTargets
	}
}

// addWindowCollective takes a fence, or the making or freeing of a window. MPI need not hold a member in any of them.
func (c *callTracker) addWindowCollective(window *catalog.Communicator) {
	if window == nil {
		return
	}
	c.hasCollectiveRecord = true
	c.communication.sizes.moved += float64(c.windows.epochBytes)
	c.windows.epochBytes = 0
	c.windows.open = timeline.WindowCall{} // It has completed the transfers.

	started := c.communication.collectives.start(c.step())
	if !window.IsSelf() {
		part := timeline.Participation{Order: started.order, Start: started.call, Done: started.call, Op: otf2.CreateHandle}
		c.thread.Collectives[window] = append(c.thread.Collectives[window], part)
	}
}

// endWindowCall keeps the call that is ending, if it matters. It reports whether that has released an exclusive lock.
func (c *callTracker) endWindowCall() (endsExclusive bool) {
	log := &c.windows
	ended := log.open
	log.open = timeline.WindowCall{}
	clock := c.communication.clock
	if c.entry-log.lastExit > clock.Ticks(transfersTogetherSeconds) {
		log.recentBytes = 0
	}
	log.lastExit = c.tasks.now
	log.recentBytes += ended.Bytes
	ended.Bytes = log.recentBytes
	if !ended.Kind.IsTransfer() {
		log.recentBytes = 0
	}

	isLong := c.tasks.now-c.entry > clock.Ticks(longCallSeconds) || c.polls.isActive && c.isSuccessfulPoll()
	if !c.tasks.isTimed() || c.hasCollectiveRecord || !isLong && !log.mattersAnyway(&ended) {
		return false
	}
	ended.Call = c.step()
	ended.Function = c.function
	ended.EndsExclusive = log.followLocks(&ended)
	c.thread.WindowCalls = append(c.thread.WindowCalls, ended)

	switch ended.Kind {
	case timeline.Start:
		log.epochBytes = 0
	case timeline.Complete, timeline.WaitForComplete: // A target cannot know what it gets. Mostly that is about what it gives.
		c.communication.sizes.moved += float64(log.epochBytes)
	}
	return ended.EndsExclusive
}

// mattersAnyway reports whether a call that has not waited may do so in a faster run, or tells what others wait for.
func (l *windowLog) mattersAnyway(call *timeline.WindowCall) bool {
	switch {
	case l.exclusive > 0:
		return true
	case call.Kind == timeline.Flush || call.Kind == timeline.Write:
		return false
	case call.Kind == timeline.Read:
		return call.IsSmall && len(l.isExclusive) > 0
	}
	return call.IsSmall || !call.Kind.IsTransfer()
}

func (l *windowLog) followLocks(call *timeline.WindowCall) (endsExclusive bool) {
	lock := windowTarget{call.Window, call.Target}
	switch call.Kind {
	case timeline.LockShared, timeline.LockExclusive, timeline.Unlock:
	default:
		return false
	}

	wasExclusive := l.isExclusive[lock]
	if wasExclusive {
		l.exclusive--
	}
	delete(l.isExclusive, lock)
	if call.Kind != timeline.Unlock {
		l.isExclusive[lock] = call.Kind == timeline.LockExclusive
	}
	if call.Kind == timeline.LockExclusive {
		l.exclusive++
	}
	return wasExclusive && call.Kind == timeline.Unlock
}
