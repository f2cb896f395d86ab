package mpi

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
	d.countLongGaps()
	return d.task.dropIdle()
}

// endPollsBeforeOtherCall ends the run, if there is one, at a call that is no poll.
// The latest poll may yet have been a success that leaves no record: then the run becomes a step of its own.
func (d *decoder) endPollsBeforeOtherCall(postsReceive bool) {
	p := &d.polls
	if !p.active {
		return
	}
	waits := d.call.function != nil && (d.call.function.class == classWait || d.call.function.class == classWaitAll)
	foundMessage := p.lastClass == classIprobe && postsReceive
	if !foundMessage && (p.lastClass != classTest || len(d.openUnrecorded) == 0 || waits) {
		d.resumeTask()
		return
	}
	p.active = false
	d.countLongGaps()
	if line := d.task.find(d.keyAt(p.lowestDepth - 1)); line != nil { // the loop's function goes on in a new segment
		d.task.index[line.key] = 0
		line.key |= resumedBit
	}
	d.endTask(&p.work, p.lastExit-p.work.dropIdle(), p.lastSite)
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

func (d *decoder) countLongGaps() {
	d.longPollGaps += d.polls.longGaps
	d.longPollGapTicks += d.polls.longGapTicks
}
