package mpi

import (
	"github.com/pathtune/pathtune/internal/graph"
	"github.com/pathtune/pathtune/internal/otf2"
	"github.com/pathtune/pathtune/taskgraph"
)

// Time between the records of threads, where no region accounts for it. Each is a call like any other.
var (
	idleThread = overhead("(waking a thread)", graph.ThreadRuntime)
	forking    = overhead("(starting a team)", graph.ThreadRuntime)
	joining    = overhead("(ending a team)", graph.ThreadWait)
	handingOn  = overhead("(thread runtime)", graph.ThreadRuntime)
)

// threadLog has the calls at which a thread meets others of its process.
type threadLog struct {
	forks, memberships []teamCalls
	barriers           map[uint32][]uint32 // by team
	acquired, released []lockCall
	// By the thread that they are about
	creates, begins, ends, joins []serialCall
}

// teamCalls is a master's fork and join, or a worker's wake-up and end.
type teamCalls struct{ team, first, last uint32 }

const noTeam = otf2.Undefined

type lockCall struct {
	lock        uint64
	order, call uint32
	// held is how long, for a release. isOrdered is set for an acquisition that waits for its turn, and not just for the lock.
	held      int64
	isOrdered bool
}

type serial struct {
	contingent uint32
	number     uint64
}

type serialCall struct {
	serial
	call uint32
}

func (l *threadLog) meetsNoThread() bool {
	return len(l.forks)+len(l.memberships)+len(l.barriers)+len(l.acquired)+len(l.released)+len(l.begins)+len(l.ends) == 0
}

// threading is the decoder's state for those.
type threading struct {
	teams     []openTeam
	heldSince map[uint64]int64
	// suspended has the barriers and task waits within which the thread runs tasks.
	suspended []callState
}

type openTeam struct {
	teamCalls
	isMaster, isTimed bool
}

// pause begins a call that has no region, and returns its number.
func (d *decoder) pause(f *function) uint32 {
	if d.call.function != nil {
		d.endCall()
	}
	d.beginCall(f, d.site(d.stack[len(d.stack)-1].site, f), 0)
	return d.step(false)
}

// resume ends a pause, and returns the number of the latest call.
func (d *decoder) resume() uint32 {
	if d.call.function == nil {
		d.pause(handingOn)
	}
	call := d.step(false)
	if d.call.depth == 0 {
		d.endCall()
	}
	return call
}

// meet takes a record of threads. Those from before the timed part leave no mark, since their other ends are not in the graph.
func (d *decoder) meet(e *otf2.Event) {
	log, isTimed := &d.threadLog, int64(e.Time) >= d.start
	if !isTimed {
		log = &threadLog{}
	}
	note := func(list *[]serialCall, call uint32) {
		*list = append(*list, serialCall{serial{e.Comm, e.Serial}, call})
	}
	switch e.Kind {
	case otf2.ThreadFork:
		d.pause(forking)
	case otf2.TeamBegin:
		isMaster := d.call.function == forking
		d.teams = append(d.teams, openTeam{teamCalls{team: e.Comm, first: d.resume()}, isMaster, isTimed})
	case otf2.TeamEnd:
		d.endTeam(log)
	case otf2.ThreadJoin:
		d.resume()
	case otf2.ThreadCreate:
		note(&log.creates, d.resume())
	case otf2.ThreadBegin:
		note(&log.begins, d.resume())
	case otf2.ThreadEnd:
		note(&log.ends, d.pause(idleThread))
	case otf2.ThreadWait:
		note(&log.joins, d.resume())
	case otf2.AcquireLock, otf2.ReleaseLock:
		d.useLock(e, log)
	case otf2.TaskCreate:
		d.ompTasks++
	}
}

func (d *decoder) endTeam(log *threadLog) {
	if len(d.teams) == 0 {
		return
	}
	team := d.teams[len(d.teams)-1]
	d.teams = d.teams[:len(d.teams)-1]
	list, next := &log.memberships, idleThread
	if team.isMaster {
		list, next = &log.forks, joining
	}
	if team.last = d.pause(next); team.isTimed {
		*list = append(*list, team.teamCalls)
	}
}

func (d *decoder) useLock(e *otf2.Event, log *threadLog) {
	if d.heldSince == nil {
		d.heldSince = map[uint64]int64{}
	}
	use := lockCall{lock: uint64(e.Paradigm)<<32 | uint64(e.Lock), order: uint32(e.Serial), isOrdered: d.call.function != nil && d.call.function.class == classTurn}
	if use.call = d.resume(); e.Kind == otf2.AcquireLock {
		d.heldSince[use.lock], log.acquired = d.now, append(log.acquired, use)
		return
	}
	if since, isKnown := d.heldSince[use.lock]; isKnown {
		use.held = d.now - since
		delete(d.heldSince, use.lock)
	}
	log.released = append(log.released, use)
}

func (d *decoder) addBarrier() {
	team := noTeam
	if len(d.teams) > 0 && d.call.function.class == classTeamBarrier {
		team = d.teams[len(d.teams)-1].team
	} else if d.call.function.class == classTeamBarrier { // outside a team it waits for nobody
		return
	}
	if call := d.step(false); d.now > d.start {
		if d.barriers == nil {
			d.barriers = map[uint32][]uint32{}
		}
		d.barriers[team] = append(d.barriers[team], call)
	}
}

// interrupt ends the call under way, if a function that is entered within it shows that it no longer waits. That is the
// program's code within a call of threads, and any MPI call within one that has done its work and only lacks its exit.
func (d *decoder) interrupt(f *function) {
	switch call := d.call; {
	case call.function.Kind == taskgraph.MPI:
		if call.isStep && call.depth > 0 && f.Kind == taskgraph.MPI {
			d.badlyNested++
			d.stack[call.depth-1].site = d.keyAt(call.depth - 2).site()
			d.endCall()
		}
	case f.Kind != taskgraph.Overhead:
		if class := call.function.class; class == classTeamBarrier || class == classTaskWait {
			d.suspended, d.call.function = append(d.suspended, call), handingOn
		}
		d.endCall()
	}
}

// resumeSuspended takes up a barrier again once the stack is back at it.
func (d *decoder) resumeSuspended() {
	for len(d.suspended) > 0 && d.call.function == nil {
		call := d.suspended[len(d.suspended)-1]
		if call.depth < len(d.stack) {
			return
		}
		if d.suspended = d.suspended[:len(d.suspended)-1]; call.depth == len(d.stack) {
			d.beginCall(call.function, call.site, call.depth)
		}
	}
}

// abandon drops what a thread has done since its last call, if it is still at work when the run ends: nobody waited for that.
func (d *decoder) abandon() {
	d.endPollsBeforeOtherCall(false)
	d.abandoned += d.codeIn(&d.task)
	d.task.clear()
	d.now = d.steps.last().exit
}
