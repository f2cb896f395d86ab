package tasking

import (
	"github.com/pathtune/pathtune/internal/otf2"
	"github.com/pathtune/pathtune/internal/replay/queueing"
	"github.com/pathtune/pathtune/trace/internal/mpi/timeline"
)

// A parent that waits right after creating a task races the idle threads for it. Who wins is chance.

// raceSeconds is how soon the wait must follow. That is about the time that it takes to wake a thread, and is a judgement.
const raceSeconds = 200e-6

// costlyShare is the part of the team's time in tasks for which the losers must have been idle, for a warning. It is a
// judgement: less cannot move a gain by over two points.
const costlyShare = 0.02

// isRaceFor reports whether a turn is the wait of a parent that has only just created a task.
func (d *dealer) isRaceFor(origin *creation, at *turn) bool {
	isNextCall := at.call.Thread == origin.call.Thread && at.call.Call == origin.call.Call+1
	isParentsWait := at.from == origin.parent && at.pause != queueing.IfQueueIsFull && isNextCall
	return isParentsWait && origin.tasks == 1 && d.run.Catalog.Clock.Seconds(d.run.Entry(at.call)-d.run.Entry(origin.call)) < raceSeconds
}

// readyAt returns the call from which on the task that begins at a turn can be taken. A parent that has won in the record
// wins again, since the task is then ready only as the wait begins.
func (d *dealer) readyAt(at *turn) timeline.Point {
	if d.isRaceFor(at.to.origin, at) {
		return at.call
	}
	return at.to.origin.call
}

// costlyRaces counts those after which GCC's runtime has left the parent idle for all of its wait, if they matter together.
// Only a child with children of its own counts: for a mere leaf, the thread that won is busy in place of the one that lost.
func (d *dealer) costlyRaces() int {
	if d.queues != otf2.SharedQueue {
		return 0
	}
	idleWaits := map[timeline.Point]*turn{}
	for _, at := range d.turns {
		if at.pause == queueing.ForChildren && at.from == at.to {
			idleWaits[at.call] = at
		}
	}

	lost := 0
	var idle int64
	for _, at := range d.turns {
		if !at.beginsTask() || at.to.hasDependences || !at.to.hasChildren {
			continue
		}
		origin := at.to.origin
		wait := idleWaits[timeline.Point{Thread: origin.call.Thread, Call: origin.call.Call + 1}]
		if wait != nil && d.isRaceFor(origin, wait) {
			lost++
			idle += d.run.Exit(wait.call) - d.run.Entry(wait.call)
		}
	}
	if float64(idle) < costlyShare*float64(d.ticks) {
		return 0
	}
	return lost
}
