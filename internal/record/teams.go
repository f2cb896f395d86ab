package record

import (
	"slices"

	"github.com/pathtune/pathtune/internal/otf2"
)

// team is some threads of one rank: an OpenMP team, or all its POSIX threads. OTF2 defines each as a communicator.
type team struct {
	comm    uint32
	members map[*lane]bool

	// Of the region under way
	master   *thread
	function uint64
	caller   uint32 // the master's context at the fork
	present  []*thread
}

// membership is a team that a thread is in, with the number of frames that it had before.
type membership struct {
	team  *team
	depth int
}

// meetings follows what the threads of a process have in common.
type meetings struct {
	teamOf   map[uint64]*team
	bySerial map[uint64]*life // those that have been created or have begun, but not yet both
	byHandle map[uint64]*life // by pthread_t
	lockAt   map[uint64]*lockState
}

func newMeetings() meetings {
	return meetings{
		teamOf:   map[uint64]*team{},
		bySerial: map[uint64]*life{},
		byHandle: map[uint64]*life{},
		lockAt:   map[uint64]*lockState{},
	}
}

// lifeOf is called once for a thread's creation and once for its beginning, in either order.
func (p *process) lifeOf(serial uint64) *life {
	l := p.bySerial[serial]
	if l == nil {
		l = p.newLife()
		p.bySerial[serial] = l
	} else {
		delete(p.bySerial, serial)
	}
	return l
}

func (f *family) newTeam(paradigm otf2.Paradigm) *team {
	f.comms = append(f.comms, partComm{Paradigm: paradigm})
	return &team{comm: uint32(len(f.comms) - 1), members: map[*lane]bool{}}
}

// commOfTeam counts the thread among the team's members.
func (t *thread) commOfTeam(of *team) uint32 {
	if l := t.life.lane; !of.members[l] {
		of.members[l] = true
		t.comms[of.comm].Groups[0] = append(t.comms[of.comm].Groups[0], l.id)
	}
	return of.comm
}

func (t *thread) pthreadsComm() uint32 {
	if t.pthreads == nil {
		t.pthreads = t.newTeam(otf2.ParadigmPthread)
	}
	return t.commOfTeam(t.pthreads)
}

func (t *thread) openMPTeam(name uint64) *team {
	if t.teamOf[name] == nil {
		t.teamOf[name] = t.newTeam(otf2.ParadigmOpenMP)
	}
	t.hasTeams = true
	return t.teamOf[name]
}

func (t *thread) meet() {
	v := t.values
	switch t.kind {
	case fork:
		t.fork()
	case join:
		t.isIdle = false
		t.write(t.time, otf2.Event{Kind: otf2.ThreadJoin, Paradigm: otf2.ParadigmOpenMP})
	case teamBegin:
		t.beginMembership(t.openMPTeam(v[0]))
	case teamEnd:
		t.endMembership(t.openMPTeam(v[0]), t.time)
	case teamDone:
		t.endTeam(t.openMPTeam(v[0]))
	case taskBegin:
		t.beginTask(v[0])
	case taskEnd:
		t.leaveInnermost(func(f frame) bool { return f.isTask })
	case create:
		t.byHandle[v[1]] = t.lifeOf(v[0])
		t.noteCreation(0, t.byHandle[v[1]])
	case await:
		if joined := t.byHandle[v[0]]; joined != nil {
			t.noteJoin(t.time, joined)
		}
	case acquire, release:
		t.useLock(v[0], lockKind(v[1]))
	case raise, lower:
		t.useSemaphore(v[0], int64(v[1]))
	}
}

func (t *thread) fork() {
	const firstAddress = 3 // Version 1 has only the number of threads.
	if len(t.values) > firstAddress {
		forked := t.openMPTeam(t.values[1])
		forked.master = t
		forked.function = t.values[2]
		forked.caller = t.callerAt(t.values[firstAddress:])
	}
	t.isIdle = true
	t.write(t.time, otf2.Event{Kind: otf2.ThreadFork, Paradigm: otf2.ParadigmOpenMP, Serial: t.values[0]})
}

func (t *thread) beginMembership(of *team) {
	t.endCall(t.time)
	t.isIdle = false
	t.write(t.time, otf2.Event{Kind: otf2.TeamBegin, Comm: t.commOfTeam(of)})
	t.teams = append(t.teams, membership{of, len(t.open)})
	if t.isVersion1() {
		return
	}
	of.present = append(of.present, t)
	caller := of.caller
	if t != of.master {
		caller = t.callerAt(nil)
	}
	t.enterScope(of.function, caller)
}

func (t *thread) endMembership(of *team, time int64) {
	index := slices.IndexFunc(t.teams, func(m membership) bool { return m.team == of })
	if index < 0 {
		return
	}
	t.catchUp(time)
	t.leaveTo(time, t.teams[index].depth)
	t.teams = t.teams[:index]
	t.isIdle = true
	t.write(time, otf2.Event{Kind: otf2.TeamEnd, Comm: of.comm})
}

// endTeam ends the last wait of every member, which only the master has seen.
func (t *thread) endTeam(ended *team) {
	for _, member := range ended.present {
		member.endMembership(ended, t.time)
	}
	ended.present = ended.present[:0]
}

// beginTask interrupts a wait. The reader knows that by the program's code within the call, so a task always gets a region.
func (t *thread) beginTask(function uint64) {
	caller := t.callerAt(nil)
	if !t.enterScope(function, caller) {
		t.enterScopeOf(t.region(taskRegion), caller)
	}
	t.open[len(t.open)-1].isTask = true
}
