package decode

import (
	"github.com/pathtune/pathtune/internal/otf2"
	"github.com/pathtune/pathtune/trace/internal/mpi/catalog"
	"github.com/pathtune/pathtune/trace/internal/mpi/timeline"
)

// call is a call of MPI or of threads. What runs inside it is its time.
type call struct {
	function *catalog.Function // nil between calls
	site     timeline.SiteID
	depth    int // of its frame; 0 if records came without a region
	entry    int64

	isStep              bool // it has ended a task
	hasCollectiveRecord bool
	isTimedMPIRegion    bool // so that its records need no further look
}

// callTracker follows the outermost call under way. A call becomes a step only once it is known to communicate.
// One that never does, such as MPI_Comm_rank, is just fixed time within its task.
type callTracker struct {
	call
	thread        *timeline.Thread
	tasks         *taskBuilder
	polls         *pollTracker
	communication *communication
	windows       windowLog
	teams         teamStack
	choices       choiceTracker
	gpu           gpuTracker
	isFirstThread bool

	hasInit bool
	// codeBeforeInit is the code in the steps so far, while MPI_Init may still come.
	codeBeforeInit int64
	// suspended has the barriers and task waits within which the thread runs OpenMP tasks.
	suspended []call
}

func (c *callTracker) isInMPI() bool { return c.function != nil && c.function.IsMPI() }

func (c *callTracker) begin(function *catalog.Function, site timeline.SiteID, depth int) {
	// The fields are set one by one, since copying a fresh struct stalls the processor.
	c.function = function
	c.site = site
	c.depth = depth
	c.entry = c.tasks.now
	c.isStep = false
	c.hasCollectiveRecord = false
	c.choices.leadIn = timeline.NoCall

	if function.Class == catalog.Init {
		c.hasInit = true
	}
	switch {
	case function.Class == catalog.Finalize && c.tasks.phase != afterMPI:
		if !c.tasks.isWholeRun {
			c.endTimeline()
		}
		c.tasks.phase = afterMPI
	case c.tasks.phase == beforeMPI && function.IsMPI():
		c.tasks.phase = duringMPI
	}
	c.isTimedMPIRegion = function.IsMPI() && depth > 0 && c.tasks.isTimed()
}

// beginWithoutRegion begins a call for which the trace has no Enter.
func (c *callTracker) beginWithoutRegion(function *catalog.Function) {
	stack := c.tasks.stack
	c.begin(function, stack.site(stack.topSite(), function), 0)
}

// step makes the call under way a step, if it is not one yet, and returns its number.
func (c *callTracker) step() uint32 { return c.stepFor(false) }

// stepFor is step for a call that may post a receive, which tells that an MPI_Iprobe before it found a message.
func (c *callTracker) stepFor(postsReceive bool) uint32 {
	if c.isStep {
		return c.thread.Steps() - 1
	}
	c.isStep = true
	if c.function.IsMPI() {
		c.communication.hasCommunicated = true
	} else if !c.hasInit {
		c.codeBeforeInit += c.tasks.codeInHand()
	}

	entry := c.entry
	if c.polls.isActive {
		c.endVainPolls(entry)
	}
	switch {
	case !c.polls.isActive:
	case c.isSuccessfulPoll():
		entry -= c.polls.endInSuccess()
	default:
		c.endPolls(postsReceive)
	}
	if c.tasks.service.isActive && entry == c.entry {
		c.tasks.cutOffService(entry, c.site)
	}
	c.tasks.addStep(&c.tasks.work, entry, c.site)
	return c.thread.Steps() - 1
}

// isSuccessfulPoll reports whether the call under way, which communicates, is what the polls before it were for.
func (c *callTracker) isSuccessfulPoll() bool {
	switch c.function.Class {
	case catalog.Test, catalog.Probe, catalog.GetStatus:
		return true
	}
	return c.polls.lastClass == catalog.GetStatus && c.function.Class.IsWait()
}

// endPolls ends a run of polls, if there is one, at a call that is no poll. The latest poll may yet have been a success that
// leaves no record: a probe that found the message now received, or a test of a collective that has no records.
func (c *callTracker) endPolls(postsReceive bool) {
	if !c.polls.isActive {
		return
	}
	collectives := &c.communication.collectives
	isWait := c.function != nil && c.function.Class.IsWait()
	switch {
	case c.polls.lastClass == catalog.Iprobe && postsReceive && (c.polls.hasFound || !c.choices.isOn):
		c.communication.messages.addProbe(c.polls.endAsStep())
	case c.polls.lastClass == catalog.Test && len(collectives.openUnrecorded) > 0 && !isWait:
		collectives.completeUnrecorded(1, c.polls.endAsStep())
	default:
		c.polls.endAsWork()
	}
}

// endTimeline adds the last step, which has no call.
func (c *callTracker) endTimeline() {
	c.endVainPolls(c.tasks.now)
	c.endPolls(false)
	if c.tasks.service.isActive {
		c.tasks.cutOffService(c.tasks.now, timeline.NoSite)
	}
	c.tasks.addStep(&c.tasks.work, c.tasks.now, timeline.NoSite)
}

// endAny ends the call under way, if there is one.
func (c *callTracker) endAny() {
	if c.function != nil {
		c.end()
	}
}

func (c *callTracker) end() {
	endsExclusive := c.windows.open.Kind != 0 && c.endWindowCall()
	if c.gpu.isOpen {
		c.endGPUCall()
	}
	switch {
	case !c.tasks.isTimed():
	case c.function.Class == catalog.Init && !c.tasks.isWholeRun && c.isFirstThread && !c.communication.hasCommunicated:
		c.startTimedPart()
	case c.function.Class != catalog.Plain && c.actOnClass():
		c.endVainPolls(c.entry)
		c.polls.addFailure(&c.call)
	case c.isStep:
		*c.thread.Exits.Last() = c.tasks.now
	default:
		length := c.tasks.now - c.entry
		entry := c.tasks.work.At(c.site.Key())
		entry.Ticks += length
		if c.polls.isActive { // as MPI_Wtime is, in a polling loop
			entry.Idle += length
		}
	}
	if c.isStep && c.function.IsMPI() {
		c.addSizes()
	}
	if endsExclusive {
		c.tasks.addStep(&c.tasks.work, c.tasks.now, c.site)
	}
	c.function = nil
	c.isTimedMPIRegion = false
}

// addSizes gives the site of the call that is ending its messages. The call began with its first poll, if it had any.
func (c *callTracker) addSizes() {
	seconds := c.communication.clock.Seconds(c.tasks.now - c.thread.End())
	c.communication.sizes.endCall(c.tasks.stack.sizesAt(c.site), seconds)
}

// startTimedPart drops all that came before the exit from MPI_Init, since the time of a launch is noise.
func (c *callTracker) startTimedPart() {
	counts := &c.thread.Counts
	counts.CodeOutside += c.codeBeforeInit + c.tasks.codeInHand()
	counts.Samples = 0
	counts.SampledTicks = 0
	c.codeBeforeInit = 0

	c.teams = nil
	c.tasks.dropAll()
	c.tasks.startAt(c.tasks.now)
	c.tasks.stack.resetVisits()
}

// actOnClass notes what the call that is ending did without leaving a record, and reports whether it was a failed poll.
func (c *callTracker) actOnClass() (isFailedPoll bool) {
	collectives := &c.communication.collectives
	switch c.function.Class {
	case catalog.Init, catalog.Finalize, catalog.Collective, catalog.NeighbourCollective, catalog.NonBlockingCollective:
		if !c.hasCollectiveRecord && !c.hasNeighbourRecords() {
			collectives.addUnrecorded(c.function, c.step())
		}
	case catalog.WaitAll: // it is guessed to be for all open collectives that have no records
		if open := len(collectives.openUnrecorded); open > 0 {
			collectives.completeUnrecorded(open, c.step())
		}
	case catalog.Wait: // and this for the oldest, unless its records show another purpose
		if len(collectives.openUnrecorded) > 0 && !c.isStep {
			collectives.completeUnrecorded(1, c.step())
		}
	case catalog.Probe:
		c.communication.messages.addProbe(c.step())
	case catalog.Test, catalog.Iprobe, catalog.GetStatus:
		return !c.isStep
	case catalog.TeamBarrier, catalog.ThreadBarrier:
		c.addBarrier()
	case catalog.TaskCreate:
		if !c.isStep { // The task has no record of its own.
			c.thread.Counts.OpenMPTasks++
		}
	case catalog.TaskWait:
		c.markIfShared(timeline.TaskWaitEnds)
	}
	return false
}

// hasNeighbourRecords reports whether the collective that is ending was written as messages.
func (c *callTracker) hasNeighbourRecords() bool {
	class := c.function.Class
	return c.isStep && (class == catalog.NeighbourCollective || class == catalog.NonBlockingCollective)
}

func (c *callTracker) addBarrier() {
	if c.function.Class == catalog.TeamBarrier {
		c.markIfShared(timeline.BarrierEnds)
	}
	team, isShared := c.teams.teamOfBarrier(c.function.Class)
	if !isShared || !c.communication.hasThreads {
		return
	}
	barrier := c.step()
	if c.tasks.now <= c.thread.Start { // it lies before the timed part
		return
	}
	meetings := &c.thread.Meetings
	if meetings.Barriers == nil {
		meetings.Barriers = map[uint32][]uint32{}
	}
	meetings.Barriers[team] = append(meetings.Barriers[team], barrier)
}

// communicate takes the record of a message or collective, within an MPI call.
func (c *callTracker) communicate(event *otf2.Event) {
	if c.choices.isOn && (event.Kind == otf2.Recv || event.Kind == otf2.IrecvRequest || event.Kind == otf2.Irecv) {
		c.receiveWithChoice(event)
		return
	}
	if c.tasks.service.isActive {
		c.tasks.service.noteRecord(event)
	}

	noted := c.communication
	switch event.Kind {
	case otf2.Send, otf2.Isend:
		noted.send(event, c.step(), c.function.Class)
	case otf2.Recv, otf2.IrecvRequest:
		noted.receive(event, c.stepFor(true))
	case otf2.IsendComplete, otf2.Irecv, otf2.RequestCancelled, otf2.CollectiveComplete:
		noted.endRequest(event, c.step())
	case otf2.CollectiveRequest, otf2.CollectiveEnd:
		// Only some tracers write records for MPI_Init and MPI_Finalize, so those two always count as having none.
		isSetup := c.function.Class == catalog.Init || c.function.Class == catalog.Finalize
		if !isSetup || event.Kind == otf2.CollectiveRequest {
			c.hasCollectiveRecord = true
			noted.collective(event, c.step())
		}
	}
}

// communicateAnywhere gives a record that lies outside every MPI region a call of its own.
func (c *callTracker) communicateAnywhere(event *otf2.Event) {
	if !c.isInMPI() {
		c.endAny()
		c.beginWithoutRegion(catalog.UnnamedMPICall)
	}
	c.communicate(event)
	if c.depth == 0 && event.Kind != otf2.CollectiveBegin {
		c.end()
	}
}
