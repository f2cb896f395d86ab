package decode

import (
	"github.com/pathtune/pathtune/internal/otf2"
	"github.com/pathtune/pathtune/trace/internal/mpi/catalog"
	"github.com/pathtune/pathtune/trace/internal/mpi/timeline"
)

// teamStack has the OpenMP teams that a thread is in, with the innermost last.
type teamStack []openTeam

type openTeam struct {
	timeline.TeamCalls
	isMaster bool
	isTimed  bool
	hasTasks bool // that this thread has created
}

// teamOfBarrier returns whom a barrier is shared with. Outside a team, one of OpenMP waits for nobody.
func (s teamStack) teamOfBarrier(class catalog.Class) (team uint32, isShared bool) {
	switch {
	case class != catalog.TeamBarrier:
		return timeline.NoTeam, true
	case len(s) == 0:
		return timeline.NoTeam, false
	}
	return s[len(s)-1].Team, true
}

// threadEvents turns the records of forks, joins and locks into calls, so that waiting for a thread follows the same rule
// as waiting for a rank. Where no region covers such a wait, it makes up a call: a pause.
type threadEvents struct {
	thread *timeline.Thread
	tasks  *taskBuilder
	calls  *callTracker
	locks  lockUses
}

// pause begins a call that has no region, and returns its number.
func (t *threadEvents) pause(function *catalog.Function) uint32 {
	t.calls.endAny()
	t.calls.beginWithoutRegion(function)
	return t.calls.step()
}

// resume ends a pause, and returns the number of the call that the record in hand belongs to.
func (t *threadEvents) resume() uint32 {
	if t.calls.function == nil {
		t.pause(catalog.ThreadRuntime)
	}
	number := t.calls.step()
	if t.calls.depth == 0 {
		t.calls.end()
	}
	return number
}

func (t *threadEvents) handle(event *otf2.Event) {
	// A record from before the timed part leaves no mark, since its other end is not in the graph.
	isTimed := int64(event.Time) >= t.thread.Start
	meetings := &t.thread.Meetings
	if !isTimed {
		meetings = &timeline.Meetings{}
	}
	noteLife := func(list *[]timeline.LifeCall, number uint32) {
		id := timeline.ThreadID{Contingent: event.Comm, Number: event.Serial}
		*list = append(*list, timeline.LifeCall{Of: id, Call: number})
	}

	switch event.Kind {
	case otf2.ThreadFork:
		t.pause(catalog.StartingTeam)
	case otf2.TeamBegin:
		t.beginTeam(event.Comm, isTimed)
	case otf2.TeamEnd:
		t.endTeam(meetings)
	case otf2.ThreadJoin:
		t.resume()
	case otf2.ThreadCreate:
		noteLife(&meetings.Creates, t.resume())
	case otf2.ThreadBegin:
		noteLife(&meetings.Begins, t.resume())
	case otf2.ThreadEnd:
		noteLife(&meetings.Ends, t.pause(catalog.IdleThread))
	case otf2.ThreadWait:
		noteLife(&meetings.Joins, t.resume())
	case otf2.AcquireLock, otf2.ReleaseLock:
		if t.isInFutexCall() {
			t.useFutex(event, meetings)
		} else {
			t.useLock(event, meetings)
		}
	}
}

func (t *threadEvents) beginTeam(id uint32, isTimed bool) {
	team := openTeam{isMaster: t.calls.function == catalog.StartingTeam, isTimed: isTimed}
	team.Team = id
	team.First = t.resume()
	t.calls.teams = append(t.calls.teams, team)
	t.calls.markAt(team.First, timeline.TeamBegins, uint64(id))
}

func (t *threadEvents) endTeam(meetings *timeline.Meetings) {
	innermost := len(t.calls.teams) - 1
	if innermost < 0 {
		return
	}
	team := t.calls.teams[innermost]

	// The master goes on to wait for its team, and a worker for the next fork.
	list := &meetings.Memberships
	next := catalog.IdleThread
	if team.isMaster {
		list = &meetings.Forks
		next = catalog.EndingTeam
	}
	team.Last = t.pause(next)
	t.calls.markAt(team.Last, timeline.TeamEnds, 0)
	t.calls.teams = t.calls.teams[:innermost]
	if team.isTimed {
		*list = append(*list, team.TeamCalls)
	}
}
