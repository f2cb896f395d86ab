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
	rank   int32
	reader *otf2.EventReader

	now        int64
	flushUntil int64
	stack      []frame // stack[0] stands for the time outside every region
	task       ledger  // the work since the last step, or since the last failed poll
	phase      phase

	siteIndex map[siteKey]uint32
	siteCache [siteCacheSize]cachedSite

	call    callState
	polls   pollRun
	sampler *sampler // nil unless the archive has calling contexts
	communication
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

// A small direct-mapped cache spares nearly every Enter two map lookups.
const siteCacheSize = 512

type cachedSite struct {
	caller, region, site uint32
	function             *function
}

func (r *run) decodeRank(ctx context.Context, rank int, progress func(int)) error {
	reader, err := r.archive.Events(r.ranks[rank].location, progress)
	if err != nil {
		return err
	}
	d := &decoder{timeline: r.ranks[rank], run: r, rank: int32(rank), reader: reader, stack: []frame{{site: noSite}}, siteIndex: map[siteKey]uint32{}}
	d.startCommunication()
	if len(r.contexts) > 0 {
		d.learnHabits(ctx)
	}
	event := &reader.Event
	for reader.Next() {
		if d.events == 0 {
			d.start, d.now = int64(event.Time), int64(event.Time)
		}
		if d.events++; d.events%eventsBetweenChecks == 0 && ctx.Err() != nil {
			break
		}
		if d.sampler != nil {
			d.handleSampled(event)
			continue
		}
		if time := int64(event.Time); time > d.now {
			if d.call.function == nil {
				d.spendUntil(time)
			}
			d.now = time
		}
		switch event.Kind {
		case otf2.Enter:
			d.enter(event.Region)
		case otf2.Leave:
			d.leave(event.Region)
		default:
			d.handle(event)
		}
	}
	d.finish()
	return reader.Close()
}

// spendUntil gives the time up to then to the function that is running.
func (d *decoder) spendUntil(time int64) {
	from := d.now
	if from < d.flushUntil {
		from = min(time, d.flushUntil)
		d.task.line(keyOf(d.site(noSite, bufferFlush))).ticks += from - d.now
	}
	d.task.line(d.keyAt(len(d.stack) - 1)).ticks += time - from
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
	if d.call.function == nil && d.isTimed() { // only calls whose time is counted
		d.sites[cached.site].visits++
	}
	d.stack = append(d.stack, frame{region: region, site: cached.site, task: d.steps.size})
	switch {
	case d.call.function != nil:
	case cached.function.Kind == taskgraph.MPI:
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
}

// endTask moves the work in the ledger into a new step, whose call is entered at the given time.
func (d *decoder) endTask(work *ledger, entry int64, site uint32) {
	d.work.write(work.lines, site)
	work.clear()
	d.steps.add(step{entry: entry, exit: entry})
}

// discardOutside drops the work in hand, which lies outside the timed part of the run.
func (d *decoder) discardOutside() {
	for _, line := range d.task.lines {
		if d.sites[line.key.site()].function.Kind == taskgraph.Code {
			d.codeOutside += line.ticks
		}
	}
	d.task.clear()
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
	d.isUnfinished = d.hasInit && d.phase != finalized
	if d.call.function != nil {
		d.endCall()
	}
	if d.isTimed() {
		d.endTimeline()
	} else {
		d.discardOutside()
	}
	d.orderCommunication()
}
