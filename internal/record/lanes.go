package record

import (
	"github.com/pathtune/pathtune/internal/accounting"
	"github.com/pathtune/pathtune/internal/otf2"
)

// lane is one location of the archive, which one thread after another may use.
//
// A program that starts a thread or process for each job would else have thousands of processors, each with too few samples.
// What shares a lane is taken to run in order. So a new thread gets the lane of one that its creator has waited for,
// which it follows in any case. Only where that leaves too many lanes does it get any that is idle.
type lane struct {
	id      uint64
	out     *otf2.EventWriter
	isTaken bool
	now     uint64
	// The context of the latest event, and that from which the latest call was made
	context, caller uint32
	usage           accounting.Time
}

// mostLanes is past the threads that a node runs at once, and within the files that can be open.
const mostLanes = 512

// life is a thread from its beginning to its end. That of a process's first thread goes on through an exec.
type life struct {
	serial uint64 // by which its creation, beginning, end and join are matched; 0 if its creation was not seen
	lane   *lane
	// spare has the lanes of those that it has waited for, directly or through others.
	spare    []*lane
	hasEnded bool
}

func (f *family) newLife() *life {
	f.lives++
	return &life{serial: f.lives}
}

func (f *family) newLane() *lane {
	l := &lane{id: f.rank | uint64(len(f.lanes))<<32, isTaken: true, context: otf2.Undefined, caller: otf2.Undefined}
	f.lanes = append(f.lanes, l)
	var err error
	l.out, err = f.out.Events(l.id)
	f.fail(err)
	return l
}

// takeIdle returns the first lane of a list that is not in use, or nil.
func takeIdle(lanes *[]*lane) *lane {
	for len(*lanes) > 0 {
		l := (*lanes)[0]
		*lanes = (*lanes)[1:]
		if !l.isTaken {
			l.isTaken = true
			return l
		}
	}
	return nil
}

func (f *family) anyLane() *lane {
	if len(f.lanes) >= mostLanes {
		if l := takeIdle(&f.idleLanes); l != nil {
			return l
		}
	}
	return f.newLane()
}

func (f *family) endLife(l *life) {
	l.hasEnded = true
	if l.lane != f.lanes[0] {
		l.lane.isTaken = false
		l.spare = append(l.spare, l.lane)
		f.idleLanes = append(f.idleLanes, l.lane)
	}
}

// noteCreation writes that this thread starts another, at a time of the process or at that of the event before.
func (t *thread) noteCreation(time int64, created *life) {
	t.write(time, otf2.Event{Kind: otf2.ThreadCreate, Comm: t.pthreadsComm(), Serial: created.serial})
	if created.lane == nil {
		created.lane = takeIdle(&t.life.spare)
	}
}

// noteJoin writes that this thread has waited for another.
func (t *thread) noteJoin(time int64, joined *life) {
	if joined.serial == 0 {
		return
	}
	t.write(time, otf2.Event{Kind: otf2.ThreadWait, Comm: t.pthreadsComm(), Serial: joined.serial})
	if joined.hasEnded {
		t.life.spare = append(t.life.spare, joined.spare...)
		joined.spare = nil
	}
}

// beginLife lets the thread write to the life's lane.
func (t *thread) beginLife(l *life) {
	isMain := t.spooled == t.root && t.isWorldThread()
	if isMain {
		l.lane = t.lanes[0]
	} else if l.lane == nil {
		l.lane = t.anyLane()
	}
	t.life = l
	t.isIdle = false
}

// isWorldThread reports whether the life that begins is the one that calls MPI_Init, or in a process without MPI the first.
func (t *thread) isWorldThread() bool {
	if !t.spooled.isRank() {
		return t == t.threads[0] && t.endedLives == 0
	}
	return t.World != 0 && t.WorldLife == t.endedLives
}

func (t *thread) noteBeginning(time int64) {
	t.write(time, otf2.Event{Kind: otf2.ThreadBegin, Comm: t.pthreadsComm(), Serial: t.life.serial})
}

func (t *thread) noteEnd(time int64) {
	t.leaveTo(time, 0)
	if t.life.serial != 0 {
		t.write(time, otf2.Event{Kind: otf2.ThreadEnd, Comm: t.pthreadsComm(), Serial: t.life.serial})
	}
	t.endLife(t.life)
	t.life = nil
	t.teams = nil
	t.endedLives++
}
