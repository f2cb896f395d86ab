package decode

import (
	"math"

	"github.com/pathtune/pathtune/internal/graph"
	"github.com/pathtune/pathtune/trace/internal/mpi/catalog"
	"github.com/pathtune/pathtune/trace/internal/mpi/paged"
	"github.com/pathtune/pathtune/trace/internal/mpi/timeline"
)

// phase says where a thread is in the life of MPI.
type phase uint8

const (
	beforeMPI phase = iota
	duringMPI
	afterMPI // from the entry into MPI_Finalize
)

// taskBuilder adds up the time of the task in hand, and writes finished tasks to the timeline.
type taskBuilder struct {
	thread *timeline.Thread
	stack  *callStack

	now int64
	// work is the time since the last step, or since the last failed poll.
	work       timeline.SelfTimeByPath
	phase      phase
	isWholeRun bool

	// Until tracerUntil, the tracer flushes its buffer or is switched off.
	tracerUntil int64
	isOff       bool

	service serviceTracker
}

func (b *taskBuilder) startAt(start int64) {
	b.thread.Start = start
	b.now = start
}

// isTimed reports whether what happens now belongs in the graph. The time before MPI_Init is, until that call shows up.
func (b *taskBuilder) isTimed() bool { return b.phase != afterMPI || b.isWholeRun }

// runUntil gives the time up to then to the function that is running.
func (b *taskBuilder) runUntil(end int64) {
	if b.now < b.tracerUntil {
		b.giveToTracer(min(end, b.tracerUntil))
	}
	b.work.At(b.keyAt(b.stack.top())).Ticks += end - b.now
	b.now = end
}

func (b *taskBuilder) giveToTracer(end int64) {
	cause := catalog.BufferFlush
	if b.isOff {
		cause = catalog.Unmeasured
	}
	b.spendOutside(cause, end-b.now)
	b.now = end
}

// spendOutside adds time that belongs to no open region.
func (b *taskBuilder) spendOutside(function *catalog.Function, ticks int64) {
	b.work.At(b.stack.outermostKey(function)).Ticks += ticks
}

// keyAt returns the key for the own time of the open region at a depth.
func (b *taskBuilder) keyAt(depth int) graph.Key {
	open := &b.stack.frames[depth]
	switch {
	case depth == 0 && b.phase == duringMPI:
		return b.stack.outermostKey(catalog.Uninstrumented).Resumed()
	case depth == 0:
		return b.stack.outermostKey(catalog.OutsideProgram)
	case open.task != b.thread.Steps():
		return open.site.Key().Resumed()
	}
	return open.site.Key()
}

// switchMeasurement notes the gap in the record, in which messages may have gone unseen.
func (b *taskBuilder) switchMeasurement(isOff bool) {
	b.isOff = isOff
	b.tracerUntil = b.now
	if !b.isTimed() {
		return
	}

	gap := &b.thread.Gap
	switch {
	case isOff:
		b.thread.Counts.SwitchedOff++
		if !gap.Exists {
			*gap = timeline.Gap{Exists: true, First: b.thread.Steps()}
		}
		gap.Last = timeline.NoCall
		b.tracerUntil = math.MaxInt64
	case gap.Exists:
		gap.Last = b.thread.Steps()
	}
}

// addStep moves some work into a new step, whose call is entered at the given time.
func (b *taskBuilder) addStep(work *timeline.SelfTimeByPath, entry int64, call timeline.SiteID) {
	if b.service.isActive {
		b.service.noteStep(work, call)
	}
	b.thread.AddStep(work, call, entry, entry)
}

// codeInHand returns the user's own part of the task in hand.
func (b *taskBuilder) codeInHand() (ticks int64) {
	for _, entry := range b.work.Times {
		if b.stack.isCode(entry.Key) {
			ticks += entry.Ticks
		}
	}
	return ticks
}

// dropUntimed drops the task in hand, which lies outside the timed part of the run.
func (b *taskBuilder) dropUntimed() {
	b.thread.Counts.CodeOutside += b.codeInHand()
	b.work.Clear()
}

// abandon drops what a thread has done since its last call, if it is still at work when the run ends. Nobody waited for that.
func (b *taskBuilder) abandon() {
	b.thread.Counts.Abandoned += b.codeInHand()
	b.work.Clear()
	b.now = *b.thread.Exits.Last()
}

// dropAll forgets the task in hand and all steps so far.
func (b *taskBuilder) dropAll() {
	b.work.Clear()
	b.thread.Entries = paged.List[int64]{}
	b.thread.Exits = paged.List[int64]{}
	b.thread.Work = timeline.WorkLog{}
	b.thread.Meetings = timeline.Meetings{}
	b.thread.Service = timeline.Service{}
	b.thread.GPU = timeline.GPU{}
}
