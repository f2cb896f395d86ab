package tasking

import (
	"cmp"
	"slices"

	"github.com/pathtune/pathtune/internal/otf2"
	"github.com/pathtune/pathtune/internal/replay/queueing"
	"github.com/pathtune/pathtune/trace/internal/mpi/timeline"
)

// A parent that waits right after creating a task races the idle threads for it. Who wins is chance.

// raceSeconds is how soon the wait must follow. That is about the time that it takes to wake a thread, and is a judgement.
const raceSeconds = 200e-6

// lostRaceSeconds is the same where the parent did not get the task, since a thief that wakes may take its core for a while.
// In recordings with four threads on two cores, that took up to 0.3 ms.
const lostRaceSeconds = 1e-3

// costlyShare is the part of the team's time in tasks for which the losers must have been idle, for a warning. It is a
// judgement: less cannot move a gain by over two points.
const costlyShare = 0.02

func (d *dealer) findWaits() {
	d.waits = map[timeline.Point]*turn{}
	d.inBarriers = map[int32][]*turn{}
	for _, at := range d.turns {
		if at.pause != queueing.IfQueueIsFull && at.pause != queueing.Ends {
			d.waits[at.call] = at
		}
		if at.pause == queueing.ForAny {
			d.inBarriers[at.call.Thread] = append(d.inBarriers[at.call.Thread], at)
		}
	}
}

// racingWait returns the turn at which a parent waits that has only just created a task, or nil.
func (d *dealer) racingWait(origin *creation) *turn {
	wait := d.waits[timeline.Point{Thread: origin.call.Thread, Call: origin.call.Call + 1}]
	if wait == nil || wait.from != origin.parent || origin.tasks != 1 {
		return nil
	}
	limit := raceSeconds
	if wait.to.origin != origin {
		limit = lostRaceSeconds
	}
	if d.run.Catalog.Clock.Seconds(d.run.Entry(wait.call)-d.run.Entry(origin.call)) >= limit {
		return nil
	}
	return wait
}

// raceFor takes the turn at which a task begins.
func (d *dealer) raceFor(start *turn) queueing.Race {
	switch wait := d.racingWait(start.to.origin); {
	case wait == nil:
		return queueing.NoRace
	case wait != start:
		return queueing.ThiefWon
	case d.hasRival(start):
		return queueing.ParentWon
	}
	return queueing.Unopposed
}

// hasRival reports whether another thread was idle in a barrier as a task began, and not on its way to an older one.
func (d *dealer) hasRival(start *turn) bool {
	now := d.run.Entry(start.call)
	for thread, turns := range d.inBarriers {
		next, _ := slices.BinarySearchFunc(turns, now, func(at *turn, time int64) int { return cmp.Compare(d.run.Exit(at.call), time) })
		if thread == start.call.Thread || next == len(turns) {
			continue
		}
		idle := turns[next]
		isSpokenFor := idle.beginsTask() && idle.to.origin.sequence < start.to.origin.sequence
		if d.run.Entry(idle.call) <= now && !isSpokenFor {
			return true
		}
	}
	return false
}

// costlyRaces counts those after which GCC's runtime has left the parent idle for all of its wait, if they matter together.
// Only a child with children of its own counts: for a mere leaf, the thread that won is busy in place of the one that lost.
func (d *dealer) costlyRaces() int {
	if d.queues != otf2.SharedQueue {
		return 0
	}
	lost := 0
	var idle int64
	for _, at := range d.turns {
		if !at.beginsTask() || at.to.hasDependences || !at.to.hasChildren {
			continue
		}
		wait := d.racingWait(at.to.origin)
		if wait != nil && wait.pause == queueing.ForChildren && wait.from == wait.to {
			lost++
			idle += d.run.Exit(wait.call) - d.run.Entry(wait.call)
		}
	}
	if float64(idle) < costlyShare*float64(d.ticks) {
		return 0
	}
	return lost
}
