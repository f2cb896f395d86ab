package convert

import (
	"slices"

	"github.com/pathtune/pathtune/internal/otf2"
	"github.com/pathtune/pathtune/internal/record/spool"
)

// team is some threads of one rank: an OpenMP team, or all its POSIX threads. OTF2 defines each as a communicator.
type team struct {
	comm     uint32
	members  map[*location]bool
	hasTasks bool

	// Of the parallel region under way
	master *thread
	// isOutermost is set if that is its process's first thread, and in no other team.
	isOutermost bool
	function    uint64 // an address in the region's code
	caller      uint32 // the master's context at the fork
	// replacesCaller is set where the runtime does not tell the region's code, so that the function with the fork is the scope.
	// It must then not seem to call itself.
	replacesCaller bool
	present        []*thread
	rounds         []uint64 // their numbers
}

// membership is a team that a thread is in.
type membership struct {
	team *team
	progress
	stackDepth int           // before it joined
	tasks      []runningTask // nil until there is a record of any
}

func (r *rank) newTeam(paradigm otf2.Paradigm) *team {
	id := uint32(len(r.comms))
	r.comms = append(r.comms, partComm{Paradigm: paradigm})
	return &team{comm: id, caller: otf2.Undefined, members: map[*location]bool{}}
}

// addToTeam lists the thread's location in the team's definition, if it is not there yet.
func (t *thread) addToTeam(joined *team) {
	location := t.life.location
	if joined.members[location] {
		return
	}
	joined.members[location] = true
	definition := &t.rank.comms[joined.comm]
	definition.Groups[0] = append(definition.Groups[0], location.id)
}

// openMPTeam takes the number by which the recorder knows a team.
func (p *process) openMPTeam(number uint64) *team {
	if p.teams[number] == nil {
		p.teams[number] = p.rank.newTeam(otf2.ParadigmOpenMP)
	}
	return p.teams[number]
}

// seatInTeam returns the location of a worker whose first record is the beginning of an outermost team, or else nil.
// Workers start in any order. Their locations follow their numbers, as the ranges of a static loop do.
func (t *thread) seatInTeam() *location {
	if t.record.Kind != spool.TeamBegin {
		return nil
	}
	number := t.record.Optional(1)
	joined := t.process.openMPTeam(t.record.Values[0])
	if number == 0 || number >= mostLocations || !joined.isOutermost {
		return nil
	}

	for len(t.process.seats) < int(number) && len(t.rank.locations) < mostLocations {
		seat := t.rank.newLocation()
		seat.isTaken = false
		t.process.seats = append(t.process.seats, seat)
	}
	if len(t.process.seats) < int(number) {
		return nil
	}
	return takeIdle(&[]*location{t.process.seats[number-1]})
}

func (t *thread) handleOpenMP() {
	time := t.record.Time
	values := t.record.Values
	switch t.record.Kind {
	case spool.Fork:
		t.handleFork()
	case spool.Join:
		t.isIdle = false
		t.write(time, otf2.Event{Kind: otf2.ThreadJoin, Paradigm: otf2.ParadigmOpenMP})
	case spool.TeamBegin:
		t.beginMembership(t.process.openMPTeam(values[0]))
	case spool.TeamEnd:
		t.endMembership(t.process.openMPTeam(values[0]), time)
	case spool.TeamDone:
		t.process.openMPTeam(values[0]).end(time)
	case spool.TaskBegin:
		t.beginTask(values[0])
	case spool.TaskEnd:
		t.leaveInnermost(func(f frame) bool { return f.isTask })
	}
}

func (t *thread) handleFork() {
	const firstReturnAddress = 3
	values := t.record.Values
	threadsAskedFor := values[0]
	if len(values) > firstReturnAddress { // Version 1 has only the number of threads.
		forked := t.process.openMPTeam(values[1])
		forked.master = t
		forked.isOutermost = t.isFirstOfProcess() && len(t.memberships) == 0
		forked.function = values[2]
		forked.caller = t.callerAt(values[firstReturnAddress:])
		isKnownByCaller := forked.function == values[firstReturnAddress]-1
		forked.replacesCaller = isKnownByCaller && t.rank.hasPaths && t.isOnlyUnwound(forked.caller)
	}

	t.isIdle = true
	t.write(t.record.Time, otf2.Event{Kind: otf2.ThreadFork, Paradigm: otf2.ParadigmOpenMP, Serial: threadsAskedFor})
}

// isOnlyUnwound reports whether a context is one of a call path, and not that of a frame which the thread has entered.
func (t *thread) isOnlyUnwound(context uint32) bool {
	return context != otf2.Undefined && (len(t.stack) == 0 || t.rank.defined.contexts[context].Region != t.innermost().region)
}

func (t *thread) beginMembership(joined *team) {
	t.leaveCall(t.record.Time)
	t.isIdle = false
	t.addToTeam(joined)
	t.write(t.record.Time, otf2.Event{Kind: otf2.TeamBegin, Comm: joined.comm})
	t.memberships = append(t.memberships, membership{team: joined, stackDepth: len(t.stack)})
	if t.stream.IsVersion1() { // There, each member records its own end, and the region's function is not known.
		return
	}

	joined.present = append(joined.present, t)
	depth := len(t.stack)
	t.enterScopeOf(joined)
	if len(t.stack) > depth {
		t.innermost().isOpenMP = true
	}
}

// enterScopeOf lets a member's call paths continue the master's at the fork.
func (t *thread) enterScopeOf(joined *team) {
	switch {
	case joined.replacesCaller:
		forking := t.rank.defined.contexts[joined.caller]
		t.enterScope(step{region: forking.Region, at: forking.At}, forking.Parent)
	case t.rank.hasPaths || t == joined.master:
		t.enterScopeAt(joined.function, joined.caller)
	default:
		t.enterScopeAt(joined.function, t.callerAt(nil))
	}
}

func (t *thread) endMembership(left *team, time int64) {
	index := slices.IndexFunc(t.memberships, func(m membership) bool { return m.team == left })
	if index < 0 {
		return
	}
	t.settleTasks()
	t.catchUp(time)
	t.leaveRounds(time, t.callerAt(nil))
	t.leaveTo(time, t.memberships[index].stackDepth)
	t.memberships = t.memberships[:index]
	t.isIdle = true
	t.write(time, otf2.Event{Kind: otf2.TeamEnd, Comm: left.comm})
}

// end ends the last wait of every member, which only the master has seen.
func (t *team) end(time int64) {
	for _, member := range t.present {
		member.endMembership(t, time)
	}
	t.present = t.present[:0]
	t.rounds = t.rounds[:0]
}

// beginTask interrupts a wait, in the spool of an earlier release. The reader knows that by the program's code within the call,
// so a task always gets a region.
func (t *thread) beginTask(function uint64) {
	caller := t.callerAt(nil)
	if !t.enterScopeAt(function, caller) {
		t.enterScope(step{region: t.rank.defined.regionID(taskRegion)}, caller)
	}
	t.innermost().isTask = true
	t.innermost().isOpenMP = true
}
