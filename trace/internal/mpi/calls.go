package mpi

import "github.com/pathtune/pathtune/internal/otf2"

// callState is the outermost MPI call under way. What runs inside it is its time.
type callState struct {
	function      *function // nil outside MPI
	site          uint32
	depth         int // of the stack with the call on it; 0 for records that come without a region
	entry         int64
	isStep        bool // it communicates, and so has ended a task
	hasCollective bool
}

func (d *decoder) beginCall(f *function, site uint32, depth int) {
	d.call, d.hasInit = callState{function: f, site: site, depth: depth, entry: d.now}, d.hasInit || f.class == classInit
	switch {
	case f.class == classFinalize && d.phase != finalized:
		if !d.run.WholeRun {
			d.endTimeline()
		}
		d.phase = finalized
	case d.phase == beforeMPI:
		d.phase = duringMPI
	}
}

// step makes the call under way a step, if it is not one yet, and returns its number.
func (d *decoder) step(postsReceive bool) uint32 {
	if !d.call.isStep {
		d.call.isStep = true
		entry := d.call.entry
		if class := d.call.function.class; class == classTest || class == classProbe || d.polls.lastClass == classStatus && class.waits() {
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
	case class == classInit && !d.run.WholeRun && d.steps.size == 0:
		d.discardOutside()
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
	d.call.function = nil
}

func (d *decoder) endTimedCall(class callClass) {
	switch class {
	case classInit, classFinalize, classCollective, classNeighbours, classNonBlocking:
		if !d.call.hasCollective {
			d.addUnrecorded(class)
		}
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
		d.flushUntil = int64(e.Until)
	case otf2.MeasurementOnOff:
		if e.Off {
			d.switchedOff++
		}
	default:
		if e.Kind.IsOneSided() {
			d.oneSided++
		}
	}
}

// handleInCall gives a record that lies outside every MPI region a call of its own.
func (d *decoder) handleInCall(e *otf2.Event) {
	if d.call.function == nil {
		d.beginCall(unnamedCall, d.site(d.stack[len(d.stack)-1].site, unnamedCall), 0)
	}
	d.communicate(e)
	if d.call.depth == 0 && e.Kind != otf2.CollectiveBegin {
		d.endCall()
	}
}
