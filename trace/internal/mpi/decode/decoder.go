package decode

import (
	"context"

	"github.com/pathtune/pathtune/internal/otf2"
	"github.com/pathtune/pathtune/trace/internal/mpi/catalog"
	"github.com/pathtune/pathtune/trace/internal/mpi/timeline"
)

// decoder fills in one thread's timeline from its events. The parts are described in the package's comment.
type decoder struct {
	pass   *pass
	thread *timeline.Thread
	// first is the first thread of the rank, or nil if this is it.
	first *timeline.Thread

	sampler *sampler // nil unless the archive has calling contexts
	openMP  taskEvents
	threads threadEvents
	regions regionTracker
	calls   callTracker
	polls   pollTracker
	tasks   taskBuilder
	stack   callStack
}

func newDecoder(p *pass, thread *timeline.Thread) *decoder {
	d := &decoder{pass: p, thread: thread}
	if first := p.run.Threads[thread.Rank]; first != thread {
		d.first = first
	}
	d.stack.reset(p.Catalog)
	d.tasks = taskBuilder{thread: thread, stack: &d.stack, isWholeRun: p.WholeRun}
	d.tasks.service.shortestTicks = p.Catalog.Clock.Ticks(shortestServiceSeconds)
	d.polls = newPollTracker(&d.tasks, p.Catalog)
	d.calls = callTracker{
		thread:        thread,
		tasks:         &d.tasks,
		polls:         &d.polls,
		communication: newCommunication(thread, &p.Source, p.hasThreads[thread.Rank]),
		windows:       newWindowLog(p.Catalog),
		choices:       newChoiceTracker(p.Catalog),
		gpu:           newGPUTracker(p.Catalog, p.streams[thread.Rank]),
		isFirstThread: d.first == nil,
	}
	d.regions = regionTracker{stack: &d.stack, tasks: &d.tasks, calls: &d.calls}
	d.threads = threadEvents{thread: thread, tasks: &d.tasks, calls: &d.calls}
	d.openMP = taskEvents{decoder: d}
	return d
}

// decode leaves a sound timeline even after a fault. What it returns is needed to merge the threads of a rank.
func (d *decoder) decode(ctx context.Context) *communication {
	until := d.pass.run.Loss.Cut
	if d.first != nil {
		// A further thread is timed while its rank is, and idle until its first record.
		until = min(until, d.first.End())
		d.tasks.startAt(d.first.Start)
		d.tasks.phase = duringMPI
		d.threads.pause(catalog.IdleThread)
	}
	d.thread.Ending.Fault = d.readFile(ctx, until)
	d.finish()
	return d.calls.communication
}

func (d *decoder) readFile(ctx context.Context, until int64) error {
	reader, err := d.pass.events(d.thread.Location, d.pass.progress)
	if err != nil {
		return err
	}
	d.regions.reader = reader

	if len(d.pass.Catalog.Contexts) > 0 {
		d.sampler = newSampler(&d.regions, d.pass.Catalog)
		d.sampler.poolSamples(ctx, &d.pass.Source)
	}
	if d.pass.Corrections != nil {
		correction := d.pass.Corrections[d.thread.Rank]
		reader.Correct(correction.Origin, correction.Shift, correction.Drift)
	}
	isRank := d.first == nil
	if isRank && d.pass.beginsAtCut() {
		d.resumeAtCut()
	}
	d.follow(ctx, reader, until)
	if isRank && d.pass.endsAtCut() {
		d.endAtCut()
	}
	return reader.Close()
}

// eventsBetweenChecks is how often reading looks for a cancellation, which is every few milliseconds.
const eventsBetweenChecks = 1 << 16

func isCancelled(ctx context.Context, events int64) bool {
	return events%eventsBetweenChecks == 0 && ctx.Err() != nil
}

// follow is the hot loop of reading. A time that goes backwards is taken for the latest one.
func (d *decoder) follow(ctx context.Context, reader *otf2.EventReader, until int64) {
	isMore := reader.Next()
	if isMore && d.first == nil {
		d.tasks.startAt(min(int64(reader.Event().Time), until))
	}
	counts := &d.thread.Counts
	for ; isMore; isMore = reader.Next() {
		counts.Events++
		if counts.Events%eventsBetweenChecks == 0 && ctx.Err() != nil {
			return
		}
		event := reader.Event()

		if now := int64(event.Time); now > d.tasks.now {
			switch {
			case now > until:
				d.stopAt(until, reader)
				return
			case d.sampler != nil: // it moves the time on itself
			case d.calls.function != nil: // a call's time is counted at its end
				d.tasks.now = now
			default:
				d.tasks.runUntil(now)
			}
		}

		switch {
		case d.sampler != nil && d.sampler.take(event):
		case event.Kind == otf2.Enter:
			d.regions.enter(event.Region)
		case event.Kind == otf2.Leave:
			d.regions.leave(event.Region)
		case event.Kind >= otf2.Send && event.Kind <= otf2.Irecv && d.calls.isTimedMPIRegion:
			d.calls.communicate(event)
		default:
			d.handleRare(event)
		}
	}
}

// handleRare takes the events that the hot loop has no short way for.
func (d *decoder) handleRare(event *otf2.Event) {
	switch event.Kind {
	case otf2.Send, otf2.Isend, otf2.IsendComplete, otf2.IrecvRequest, otf2.Recv, otf2.Irecv, otf2.RequestCancelled,
		otf2.CollectiveBegin, otf2.CollectiveEnd, otf2.CollectiveRequest, otf2.CollectiveComplete:
		if d.tasks.isTimed() {
			d.calls.communicateAnywhere(event)
		}
	case otf2.ParameterValue:
		d.threads.locks.takeParameter(event)
		d.calls.takeAskParameter(event)
		d.calls.gpu.takeParameter(event)
		if d.calls.isTimedMPIRegion {
			d.calls.takeWindowParameter(event)
			d.calls.takeMatching(event)
		}
		d.openMP.takeParameter(event)
	case otf2.TaskCreate, otf2.TaskSwitch, otf2.TaskComplete:
		d.openMP.handle(event)
	case otf2.BufferFlush:
		d.tasks.tracerUntil = max(d.tasks.tracerUntil, int64(event.Until))
	case otf2.MeasurementOnOff:
		d.tasks.switchMeasurement(event.Off)
	default:
		switch {
		case event.Kind.IsOneSided() && d.calls.isInMPI():
			d.thread.Counts.OneSided++
			if d.tasks.isTimed() {
				d.calls.useWindow(event)
			}
		case event.Kind.IsOfThreads() && d.calls.communication.hasThreads && d.tasks.isTimed():
			if event.Kind == otf2.ThreadEnd && d.onlyListened() {
				d.dropListening()
			}
			d.threads.handle(event)
		case d.tasks.isTimed():
			d.openMP.followLoneTeam(event)
		}
	}
}

// stopAt ends the timeline, and only counts the events from here on.
// A call under way ends at its last record, since what it waits for is not in the graph.
func (d *decoder) stopAt(end int64, reader *otf2.EventReader) {
	d.thread.Ending.CoversRun = true
	switch {
	case d.calls.function != nil:
	case d.sampler != nil:
		d.sampler.stretch.lastSample = end
	case end > d.tasks.now:
		d.tasks.runUntil(end)
	}
	for reader.Next() {
		d.thread.Counts.Events++
	}
}

func (d *decoder) finish() {
	if d.sampler != nil {
		d.sampler.endStretch(boundary{}, d.sampler.stretch.lastSample)
	}
	d.judgeEnding()
	d.calls.endAny()

	// A rank that is damaged before it met another may not even have reached the timed part.
	ending := &d.thread.Ending
	isAlone := !d.calls.communication.hasCommunicated && len(d.pass.Catalog.Ranks) > 1
	ending.IsBlank = ending.Fault != nil && d.first == nil && d.tasks.isTimed() && isAlone
	if ending.IsBlank {
		d.tasks.dropAll()
		d.tasks.now = d.thread.Start
		d.polls.isActive = false
	}

	if d.first != nil && ending.CoversRun {
		d.calls.endPolls(false)
		if !d.stealsWork() {
			d.tasks.abandon()
		}
	}
	if d.tasks.isTimed() {
		d.calls.endTimeline()
	} else {
		d.tasks.dropUntimed()
	}
	d.thread.Sites = d.stack.sites
	d.calls.communication.finish()
}

func (d *decoder) judgeEnding() {
	ending := &d.thread.Ending
	ending.SoundUntil = d.tasks.now
	ending.CoversRun = ending.CoversRun || !d.tasks.isTimed()
	if ending.Fault != nil || ending.CoversRun || d.tasks.phase == afterMPI || d.first != nil {
		return
	}

	// The file is sound, and ends without MPI_Finalize. Regions may stay open in any trace of EZTrace's, or with samples.
	ending.LacksFinalize = d.calls.hasInit
	if !d.calls.hasInit && !d.pass.Catalog.IsEZTrace && d.sampler == nil {
		d.thread.Counts.OpenRegions = d.stack.top()
	}
}
