package tasking

import (
	"slices"

	"github.com/pathtune/pathtune/internal/otf2"
	"github.com/pathtune/pathtune/internal/replay/queueing"
	"github.com/pathtune/pathtune/trace/internal/mpi/timeline"
)

func (w *walker) create(call timeline.Point, id otf2.TaskID) {
	f := w.top()
	f.team.created++
	f.hasChildren = true
	origin := &creation{call: call, parent: f.task, sequence: int32(f.team.created), siblings: f.children, group: f.group()}
	f.team.byID[id] = &task{origin: origin}
}

// turnAt returns the turn at a call. If that is new, the innermost task stops there.
func (w *walker) turnAt(call timeline.Point, pause queueing.Pause) *turn {
	if w.latest != nil && w.latest.call == call {
		return w.latest
	}
	f := w.top()
	w.latest = &turn{call: call, from: f.task, pause: pause}
	f.stopped = w.latest
	f.team.turns = append(f.team.turns, w.latest)
	return w.latest
}

// goOn lets the innermost task go on after a turn.
func (w *walker) goOn(at *turn) {
	f := w.top()
	if at.to != nil || f.stopped == nil {
		f.team.isBroken = true
		return
	}
	at.to = f.task
	at.causes = append(at.causes, f.stopped.call)
	f.stopped = nil
}

func (w *walker) begin(call timeline.Point, id otf2.TaskID) {
	in := w.top().team
	at := w.turnAt(call, queueing.IfQueueIsFull) // A wait says otherwise once it ends.
	host := w.top().stopped
	begun := in.byID[id]
	if begun == nil || begun.isComplete {
		begun = &task{}
		in.byID[id] = begun
	}
	added := &frame{team: in, task: begun, began: w.time}
	w.frames = append(w.frames, added)
	if begun.number != 0 { // It is untied. A replay keeps it on one thread.
		added.scope = begun.suspended
		w.goOn(at)
		return
	}

	in.isBroken = in.isBroken || at.to != nil
	in.begun++
	at.to = w.number(begun)
	begun.first = at
	begun.host = host
	added.scope = newScope(nil)
	w.starting = begun
}

func (w *walker) stop(call timeline.Point, isComplete bool) {
	for w.top().isIncluded {
		w.frames = w.frames[:len(w.frames)-1]
	}
	f := w.top()
	if f.first == nil {
		f.team.isBroken = true
		return
	}
	pause := queueing.IfQueueIsFull
	if isComplete {
		pause = queueing.Ends
	}
	w.turnAt(call, pause)
	w.frames = w.frames[:len(w.frames)-1]
	if w.top().first == nil {
		f.team.ticks += w.time - f.began
	}
	if !isComplete {
		f.suspended = f.scope
		return
	}

	f.isComplete = true
	f.team.addEnd(f.task, call)
}

// fulfill gives a detached task a second end, which all that waits for it needs too.
func (r *rank) fulfill(call timeline.Point, id otf2.TaskID) {
	for _, in := range r.teams {
		if detached := in.byID[id]; detached != nil {
			detached.fulfilled = &call
			in.addEnd(detached, call)
		}
	}
}

func (t *team) addEnd(ended *task, call timeline.Point) {
	t.ends = append(t.ends, call)
	if ended.origin != nil {
		ended.origin.siblings.add(call)
		ended.origin.group.add(call)
	}
}

// endWait takes any wait that the trace does not explain for a taskwait.
func (w *walker) endWait(call timeline.Point) {
	f := w.top()
	at := w.turnAt(call, queueing.ForChildren)
	pause := queueing.ForChildren
	switch {
	case f.awaits == otf2.AwaitsDependences:
		for _, id := range f.awaited {
			at.follow(f.team.byID[id])
		}
	case f.awaits == otf2.AwaitsGroup && len(f.groups) > 1:
		pause = queueing.ForDescendants
		at.causes = append(at.causes, f.group().ends...)
		f.groups = f.groups[:len(f.groups)-1]
	default:
		at.causes = append(at.causes, f.children.ends...)
		f.children.ends = nil
	}
	if f.stopped != nil {
		f.stopped.pause = pause
	}
	f.awaits = otf2.AwaitsChildren
	f.awaited = nil
	w.goOn(at)
}

// endBarrier needs no count of the members: all of one barrier have entered before the first leaves, and none of the next.
func (w *walker) endBarrier(call timeline.Point) {
	f := w.top()
	in := f.team
	at := w.turnAt(call, queueing.ForAny)
	arrival := call
	if f.stopped != nil {
		f.stopped.pause = queueing.ForAny
		arrival = f.stopped.call
	}
	w.goOn(at)
	f.children.ends = nil

	count := len(in.barriers)
	isMember := func(other *turn) bool { return other.call.Thread == call.Thread }
	if count == 0 || w.run.Entry(arrival) > in.barriers[count-1].firstExit || slices.ContainsFunc(in.barriers[count-1].turns, isMember) {
		in.barriers = append(in.barriers, &barrier{firstExit: w.run.Exit(call), ends: in.ends})
		in.ends = nil
	}
	met := in.barriers[len(in.barriers)-1]
	met.turns = append(met.turns, at)
	at.isIdle = len(met.ends) == 0 && at.from == at.to
	if w.run.Entry(call) > met.firstExit {
		w.leaveLate(met, arrival.Call, call.Call)
	}
}

// leaveLate takes a thread that was slow to wake in a barrier. GCC's runtime lets it run tasks there that were created after
// the barrier. So it has met the others in an earlier piece of that call, and not in the last.
func (w *walker) leaveLate(met *barrier, first, last uint32) {
	met.isLeftLate = true
	meeting := first
	for w.thread.Entry(meeting+1) <= met.firstExit {
		meeting++
	}
	calls := w.thread.Meetings.Barriers[w.top().team.id]
	if index, isListed := slices.BinarySearch(calls, last); isListed {
		calls[index] = meeting
	}
}
