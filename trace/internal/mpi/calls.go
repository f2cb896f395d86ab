package mpi

import (
	"math"

	"github.com/pathtune/pathtune/internal/otf2"
	"github.com/pathtune/pathtune/taskgraph"
)

// callState is the outermost MPI call under way. What runs inside it is its time.
type callState struct {
	function      *function // nil outside MPI
	site          uint32
	depth         int // of the stack with the call on it; 0 for records that come without a region
	entry         int64
	isStep        bool // it communicates, and so has ended a task
	hasCollective bool
	isPlain       bool // it is a timed MPI region, so that its records need no further look
}

func (d *decoder) beginCall(f *function, site uint32, depth int) {
	c := &d.call // set field by field, since copying a fresh struct stalls the processor
	c.function, c.site, c.depth, c.entry, c.isStep, c.hasCollective = f, site, depth, d.now, false, false
	d.hasInit = d.hasInit || f.class == classInit
	switch {
	case f.class == classFinalize && d.phase != finalized:
		if !d.run.WholeRun {
			d.endTimeline()
		}
		d.phase = finalized
	case d.phase == beforeMPI && f.Kind == taskgraph.MPI:
		d.phase = duringMPI
	}
	c.isPlain = f.Kind == taskgraph.MPI && depth > 0 && d.isTimed()
}

// step makes the call under way a step, if it is not one yet, and returns its number.
func (d *decoder) step(postsReceive bool) uint32 {
	if !d.call.isStep {
		d.call.isStep = true
		entry := d.call.entry
		if d.call.function.Kind == taskgraph.MPI {
			d.hasCommunicated = true
		} else if !d.hasInit {
			d.codeBefore += d.codeIn(&d.task)
		}
		if class := d.call.function.class; class == classTest || class == classProbe || class == classStatus || d.polls.lastClass == classStatus && class.waits() {
			entry -= d.endPollsInSuccess()
		} else {
			d.endPollsBeforeOtherCall(postsReceive)
		}
		d.endTask(&d.task, entry, d.call.site)
	}
	return d.steps.size - 1
}

func (d *decoder) endCall() {
	switch class := d.call.function.class; {
	case !d.isTimed():
	case class == classInit && !d.run.WholeRun && !d.hasCommunicated && d.main == nil:
		d.discardOutside()
		d.codeOutside, d.codeBefore = d.codeOutside+d.codeBefore, 0
		d.steps, d.work, d.threadLog, d.teams = paged[step]{}, workLog{}, threadLog{}, nil
		d.start, d.sampledTicks, d.samples = d.now, 0, 0
		for i := range d.sites {
			d.sites[i].visits = 0
		}
		for _, f := range d.stack[1:] {
			d.sites[f.site].visits = 1
		}
	default:
		d.endTimedCall(class)
	}
	d.call.function, d.call.isPlain = nil, false
}

func (d *decoder) endTimedCall(class callClass) {
	switch class {
	case classInit, classFinalize, classCollective, classNeighbours, classNonBlocking:
		if !d.call.hasCollective {
			d.addUnrecorded(class)
		}
	case classTeamBarrier, classThreadBarrier:
		if d.hasThreads {
			d.addBarrier()
		}
	case classTaskCreate:
		d.ompTasks++
	case classProbe:
		d.addProbe(d.step(false))
	case classWait, classWaitAll:
		d.completeUnrecordedAtWait(class)
	case classTest, classIprobe, classStatus:
		if !d.call.isStep {
			d.failPoll()
			return
		}
	}
	if d.call.isStep {
		d.steps.last().exit = d.now
		return
	}
	line := d.task.line(keyOf(d.call.site))
	if line.ticks += d.now - d.call.entry; d.polls.active { // as MPI_Wtime is, in a polling loop
		line.idle += d.now - d.call.entry
	}
}

// handle takes any event but Enter and Leave.
func (d *decoder) handle(e *otf2.Event) {
	switch e.Kind {
	case otf2.Send, otf2.Isend, otf2.IsendComplete, otf2.IrecvRequest, otf2.Recv, otf2.Irecv, otf2.RequestCancelled,
		otf2.CollectiveBegin, otf2.CollectiveEnd, otf2.CollectiveRequest, otf2.CollectiveComplete:
		if d.isTimed() {
			d.handleInCall(e)
		}
	case otf2.BufferFlush:
		d.flushUntil = max(d.flushUntil, int64(e.Until))
	case otf2.MeasurementOnOff:
		d.switchMeasurement(e.Off)
	default:
		if e.Kind.IsOneSided() && d.call.function != nil && d.call.function.Kind == taskgraph.MPI {
			d.oneSided++
		} else if e.Kind.IsOfThreads() && d.hasThreads && d.isTimed() {
			d.meet(e)
		}
	}
}

func (d *decoder) switchMeasurement(isOff bool) {
	if d.isOff, d.flushUntil = isOff, d.now; isOff && d.isTimed() {
		if d.switchedOff++; !d.gap.isThere {
			d.gap = gap{isThere: true, first: d.steps.size}
		}
		d.gap.last, d.flushUntil = noCall, math.MaxInt64
	} else if d.gap.isThere && d.isTimed() {
		d.gap.last = d.steps.size
	}
}

// handleInCall gives a record that lies outside every MPI region a call of its own.
func (d *decoder) handleInCall(e *otf2.Event) {
	if d.call.function != nil && d.call.function.Kind != taskgraph.MPI {
		d.endCall()
	}
	if d.call.function == nil {
		d.beginCall(unnamedCall, d.site(d.stack[len(d.stack)-1].site, unnamedCall), 0)
	}
	d.communicate(e)
	if d.call.depth == 0 && e.Kind != otf2.CollectiveBegin {
		d.endCall()
	}
}
