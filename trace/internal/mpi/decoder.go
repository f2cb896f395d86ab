package mpi

import (
	"context"
	"fmt"

	"github.com/pathtune/pathtune/internal/otf2"
	"github.com/pathtune/pathtune/taskgraph"
)

// decoder follows one rank's call stack through its events, and fills in its timeline.
type decoder struct {
	*timeline
	run    *run
	main   *timeline // for a further thread, its rank's first
	reader *otf2.EventReader

	now             int64
	flushUntil      int64
	isOff           bool
	codeBefore      int64 // in the steps so far, while MPI_Init may still come
	hasCommunicated bool
	stack           []frame // stack[0] stands for the time outside every region
	task            ledger  // the work since the last step, or since the last failed poll
	phase           phase

	siteIndex map[siteKey]uint32
	siteCache [siteCacheSize]cachedSite

	call    callState
	polls   pollRun
	sampler *sampler // nil unless the archive has calling contexts
	communication
	threading
}

type phase uint8

const (
	beforeMPI phase = iota
	duringMPI
	finalized
)

type frame struct {
	region uint32
	site   uint32
	task   uint32 // in which it was entered
}

type siteKey struct {
	caller   uint32
	function *function
}

const deepestStack = 1_000_000

// A small direct-mapped cache spares nearly every Enter two map lookups.
const siteCacheSize = 512

type cachedSite struct {
	caller, region, site uint32
	function             *function
}

// decode leaves a sound timeline even after a fault.
func (d *decoder) decode(ctx context.Context, progress func(int)) {
	d.stack, d.siteIndex = []frame{{site: noSite}}, map[siteKey]uint32{}
	d.startCommunication()
	until := d.run.loss.cut
	if d.main != nil {
		d.start, d.now, d.phase, until = d.main.start, d.main.start, duringMPI, min(until, d.main.end())
		d.pause(idleThread)
	}
	if d.reader, d.fault = d.run.archive.Events(d.location, progress); d.fault == nil {
		if len(d.run.contexts) > 0 {
			d.learnHabits(ctx)
		}
		if d.run.corrections != nil {
			c := d.run.corrections[d.rank]
			d.reader.Correct(c.origin, c.shift, c.drift)
		}
		d.follow(ctx, until)
		d.fault = d.reader.Close()
	}
	d.finish()
}

// follow is the hot loop of reading.
func (d *decoder) follow(ctx context.Context, until int64) {
	reader, isMore := d.reader, d.reader.Next()
	if isMore && d.main == nil {
		d.start = min(int64(reader.Event().Time), until)
		d.now = d.start
	}
	for ; isMore; isMore = reader.Next() {
		if d.events++; d.events%eventsBetweenChecks == 0 && ctx.Err() != nil {
			return
		}
		event := reader.Event()
		if time := int64(event.Time); time > d.now {
			if time > until {
				d.stopAt(until)
				return
			}
			if d.sampler == nil {
				if d.call.function == nil {
					d.spendUntil(time)
				}
				d.now = time
			}
		}
		switch {
		case d.sampler != nil:
			d.handleSampled(event)
		case event.Kind == otf2.Enter:
			d.enter(event.Region)
		case event.Kind == otf2.Leave:
			d.leave(event.Region)
		case event.Kind >= otf2.Send && event.Kind <= otf2.Irecv && d.call.isPlain:
			d.communicate(event)
		default:
			d.handle(event)
		}
	}
}

// stopAt only counts the events from here on. A call under way ends at its last record, since what it waits for is not in the graph.
func (d *decoder) stopAt(time int64) {
	if d.isPastEnd = true; d.call.function == nil && d.sampler != nil {
		d.sampler.lastSample = time
	} else if d.call.function == nil && time > d.now {
		d.spendUntil(time)
		d.now = time
	}
	for d.reader.Next() {
		d.events++
	}
}

// spendUntil gives the time up to then to the function that is running.
func (d *decoder) spendUntil(time int64) {
	from := d.now
	if from < d.flushUntil {
		from = min(time, d.flushUntil)
		d.task.line(keyOf(d.site(noSite, d.flushedBy()))).ticks += from - d.now
	}
	d.task.line(d.keyAt(len(d.stack) - 1)).ticks += time - from
}

func (d *decoder) flushedBy() *function {
	if d.isOff {
		return unmeasured
	}
	return bufferFlush
}

func (d *decoder) keyAt(depth int) workKey {
	f := &d.stack[depth]
	switch {
	case depth == 0 && d.phase == duringMPI:
		return keyOf(d.site(noSite, uninstrumented)) | resumedBit
	case depth == 0:
		return keyOf(d.site(noSite, outsideProgram))
	case f.task != d.steps.size:
		return keyOf(f.site) | resumedBit
	}
	return keyOf(f.site)
}

func (d *decoder) site(caller uint32, f *function) uint32 {
	site, known := d.siteIndex[siteKey{caller, f}]
	if !known {
		site = uint32(len(d.sites))
		d.sites = append(d.sites, localSite{function: f, caller: caller})
		d.siteIndex[siteKey{caller, f}] = site
	}
	return site
}

func (d *decoder) enter(region uint32) {
	caller := d.stack[len(d.stack)-1].site
	cached := &d.siteCache[(caller*31+region)%siteCacheSize]
	if cached.function == nil || cached.caller != caller || cached.region != region {
		f := d.run.catalog.byRegion[region]
		if f == nil {
			d.reader.Refuse(fmt.Sprintf("region %d is entered but not defined", region))
			return
		}
		*cached = cachedSite{caller: caller, region: region, site: d.site(caller, f), function: f}
	}
	if d.call.function != nil {
		d.interrupt(cached.function)
	}
	if len(d.stack) > deepestStack {
		d.reader.Refuse("regions are nested deeper than the limit of a million")
		return
	}
	if d.call.function == nil && d.isTimed() { // only calls whose time is counted
		d.sites[cached.site].visits++
	}
	d.stack = append(d.stack, frame{region: region, site: cached.site, task: d.steps.size})
	switch {
	case d.call.function != nil:
	case cached.function.Kind == taskgraph.MPI || cached.function.class >= classThreadCall:
		d.beginCall(cached.function, cached.site, len(d.stack))
	default:
		d.task.line(keyOf(cached.site)) // even if it takes no time, the first segment restarts the count
	}
}

// leave closes a region, and with it any that were left open inside it.
func (d *decoder) leave(region uint32) {
	const searchDepth = 64 // keeps a trace full of stray exits from taking quadratic time
	top := len(d.stack) - 1
	depth := top
	for depth > 0 && d.stack[depth].region != region && top-depth < searchDepth {
		depth--
	}
	if depth == 0 || d.stack[depth].region != region {
		d.badlyNested++
		return
	}
	d.badlyNested += top - depth
	d.popTo(depth)
}

func (d *decoder) popTo(depth int) {
	d.stack = d.stack[:depth]
	d.polls.lowestDepth = min(d.polls.lowestDepth, depth)
	if d.call.function != nil && depth < d.call.depth {
		d.endCall()
	}
	if len(d.suspended) > 0 {
		d.resumeSuspended()
	}
}

// endTask moves the work in the ledger into a new step, whose call is entered at the given time.
func (d *decoder) endTask(work *ledger, entry int64, site uint32) {
	d.work.write(work.lines, site)
	work.clear()
	s := d.steps.push()
	s.entry, s.exit = entry, entry
}

// discardOutside drops the work in hand, which lies outside the timed part of the run.
func (d *decoder) discardOutside() {
	d.codeOutside += d.codeIn(&d.task)
	d.task.clear()
}

func (d *decoder) codeIn(work *ledger) (ticks int64) {
	for _, line := range work.lines {
		if d.sites[line.key.site()].function.Kind == taskgraph.Code {
			ticks += line.ticks
		}
	}
	return ticks
}

// isTimed reports whether what happens now belongs in the graph.
func (d *decoder) isTimed() bool { return d.phase != finalized || d.run.WholeRun }

func (d *decoder) endTimeline() {
	d.endPollsBeforeOtherCall(false)
	d.endTask(&d.task, d.now, noSite)
}

func (d *decoder) finish() {
	if d.sampler != nil {
		d.endStretch(marker{}, d.sampler.lastSample)
	}
	d.soundUntil, d.isPastEnd = d.now, d.isPastEnd || d.phase == finalized && !d.run.WholeRun
	if d.fault == nil && !d.isPastEnd && d.phase != finalized && d.main == nil {
		if d.isUnfinished = d.hasInit; !d.hasInit && !d.run.isEZTrace && d.sampler == nil {
			d.openRegions = len(d.stack) - 1
		}
	}
	if d.call.function != nil {
		d.endCall()
	}
	if d.isBlank = d.fault != nil && d.main == nil && d.isTimed() && !d.hasCommunicated && d.run.processes > 1; d.isBlank { // it may not have reached the timed part
		d.task.clear()
		d.steps, d.work, d.threadLog, d.polls.active, d.now = paged[step]{}, workLog{}, threadLog{}, false, d.start
	}
	if d.main != nil && d.isPastEnd {
		d.abandon()
	}
	if d.isTimed() {
		d.endTimeline()
	} else {
		d.discardOutside()
	}
	d.orderCommunication()
}
