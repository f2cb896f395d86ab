package mpi

import (
	"github.com/pathtune/pathtune/taskgraph"
)

const (
	// A function that only wraps the poll spends less than this in each round; one that computes spends more.
	spinSeconds = 2e-6
	// A longer pause between polls may be computation rather than sleep, which is worth a warning.
	longGapSeconds = 2e-3
)

// pollRun is a run of failed MPI_Test* and MPI_Iprobe calls. Only its end shows whether it was a wait.
type pollRun struct {
	active       bool
	work         ledger // the task, up to the exit of the latest poll
	lastExit     int64
	lastSite     uint32
	lastClass    callClass
	lowestDepth  int // of the stack since then
	longGaps     int
	longGapTicks int64
}

func (d *decoder) failPoll() {
	p := &d.polls
	if p.active {
		d.markGapIdle()
	} else {
		p.longGaps, p.longGapTicks = 0, 0
	}
	poll := d.task.line(keyOf(d.call.site))
	poll.ticks += d.now - d.call.entry
	poll.idle += d.now - d.call.entry
	p.work.take(&d.task)
	p.active, p.lastExit, p.lastSite, p.lastClass, p.lowestDepth = true, d.now, d.call.site, d.call.function.class, len(d.stack)
}

// markGapIdle marks the polling loop's own time since the last poll. Functions that the loop calls stay work.
func (d *decoder) markGapIdle() {
	for i := 0; d.sampler != nil && i < len(d.task.lines); i++ { // samples fall into the libraries that the loop waits in, too
		if line := &d.task.lines[i]; line.ticks < d.run.ticks(spinSeconds) || d.sites[line.key.site()].function.Kind != taskgraph.Code {
			line.idle = line.ticks
		}
	}
	loop := d.polls.lowestDepth - 1
	for depth := loop; depth < len(d.stack); depth++ {
		line := d.task.find(d.keyAt(depth))
		if line == nil || depth > loop && line.ticks >= d.run.ticks(spinSeconds) {
			continue
		}
		line.idle = line.ticks
		if line.ticks > d.run.ticks(longGapSeconds) {
			d.polls.longGaps++
			d.polls.longGapTicks += line.ticks
		}
	}
}

// endPollsInSuccess joins the run, if there is one, to the call under way.
// It returns how much earlier that call's wait began, with the work between the polls moved before it.
func (d *decoder) endPollsInSuccess() int64 {
	if !d.polls.active {
		return 0
	}
	d.markGapIdle()
	d.resumeTask()
	return d.endPollRun(&d.task)
}

// endPollsBeforeOtherCall ends the run, if there is one, at a call that is no poll.
// The latest poll may yet have been a success that leaves no record: then the run becomes a step of its own.
func (d *decoder) endPollsBeforeOtherCall(postsReceive bool) {
	p := &d.polls
	if !p.active {
		return
	}
	waits := d.call.function != nil && d.call.function.class.waits()
	foundMessage := p.lastClass == classIprobe && postsReceive
	if !foundMessage && (p.lastClass != classTest || len(d.openUnrecorded) == 0 || waits) {
		d.resumeTask()
		return
	}
	p.active = false
	if line := d.task.find(d.keyAt(p.lowestDepth - 1)); line != nil { // the loop's function goes on in a new segment
		d.task.index[line.key] = 0
		line.key |= resumedBit
	}
	d.endTask(&p.work, p.lastExit-d.endPollRun(&p.work), p.lastSite)
	d.steps.last().exit = p.lastExit
	if foundMessage {
		d.addProbe(d.steps.size - 1)
	} else {
		d.completeUnrecorded(1, d.steps.size-1)
	}
}

func (d *decoder) resumeTask() {
	d.polls.work.take(&d.task)
	d.task, d.polls.work = d.polls.work, d.task
	d.polls.active = false
}

// endedPollRun is a run that ended in a success, with the code that was taken for waiting.
type endedPollRun struct {
	call         uint32
	code         []ledgerLine
	longGaps     int
	longGapTicks int64
}

// endPollRun takes the waiting out of the task that the next step ends, and returns how much it was.
func (d *decoder) endPollRun(work *ledger) int64 {
	ended := endedPollRun{call: d.steps.size, longGaps: d.polls.longGaps, longGapTicks: d.polls.longGapTicks}
	for _, line := range work.lines {
		if line.idle > 0 && d.sites[line.key.site()].function.Kind == taskgraph.Code {
			ended.code = append(ended.code, line)
		}
	}
	if ended.code != nil {
		d.pollRuns = append(d.pollRuns, ended)
	}
	return work.dropIdle()
}

// judgePollRun leaves a run its code, which then counts as work again, only if it waited for nobody:
// a loop that computes and polls to keep messages moving.
func (t *timeline) judgePollRun(run *endedPollRun, waited bool) {
	if waited {
		run.code = nil
		t.longPollGaps += run.longGaps
		t.longPollGapTicks += run.longGapTicks
	}
}
