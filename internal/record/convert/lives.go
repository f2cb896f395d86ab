package convert

import (
	"github.com/pathtune/pathtune/internal/otf2"
	"github.com/pathtune/pathtune/internal/record/spool"
)

// life is a thread from its beginning to its end. That of a process's first thread goes on through an exec.
type life struct {
	// serial matches its creation, beginning, end and join in the archive. It is 0 if its creation was not seen.
	serial   uint64
	location *location
	// origin is the context that its call paths continue: its creator's at the creation, or Undefined.
	origin uint32
	// spareLocations has those of the threads that it has waited for, directly or through others.
	spareLocations []*location
	hasEnded       bool
}

func (r *rank) newLife() *life {
	r.lifeCount++
	return &life{serial: r.lifeCount, origin: otf2.Undefined}
}

// unseenLife returns one whose creation was not seen.
func unseenLife() *life { return &life{origin: otf2.Undefined} }

// lifeOf takes the recorder's serial number. It is called once for a thread's creation and once for its beginning,
// in either order.
func (p *process) lifeOf(serial uint64) *life {
	if known := p.halfKnownLives[serial]; known != nil {
		delete(p.halfKnownLives, serial)
		return known
	}
	created := p.rank.newLife()
	p.halfKnownLives[serial] = created
	return created
}

// writeLifeEvent writes the creation, the beginning, the end or the join of a thread.
func (t *thread) writeLifeEvent(time int64, kind otf2.Kind, of *life) {
	if t.rank.pthreads == nil {
		t.rank.pthreads = t.rank.newTeam(otf2.ParadigmPthread)
	}
	t.addToTeam(t.rank.pthreads)
	t.write(time, otf2.Event{Kind: kind, Comm: t.rank.pthreads.comm, Serial: of.serial})
}

func (t *thread) handleCreate(serial, handle uint64) {
	created := t.process.lifeOf(serial)
	t.process.livesByHandle[handle] = created
	if t.rank.isSampled && t.rank.hasPaths && t.isInCall() {
		created.origin = t.rank.defined.contexts[t.innermost().context].Parent
	}
	t.writeCreation(withPrevious, created)
}

// writeCreation writes that this thread starts another.
func (t *thread) writeCreation(time int64, created *life) {
	t.writeLifeEvent(time, otf2.ThreadCreate, created)
	if created.location == nil {
		created.location = takeIdle(&t.life.spareLocations)
	}
}

func (t *thread) handleWait(handle uint64) {
	if joined := t.process.livesByHandle[handle]; joined != nil {
		t.writeJoin(t.record.Time, joined)
	}
}

// writeJoin writes that this thread has waited for another.
func (t *thread) writeJoin(time int64, joined *life) {
	if joined.serial == 0 {
		return
	}
	t.writeLifeEvent(time, otf2.ThreadWait, joined)
	if joined.hasEnded {
		t.life.spareLocations = append(t.life.spareLocations, joined.spareLocations...)
		joined.spareLocations = nil
	}
}

// beginThread begins a life at its first record. That is a Begin, unless the recorder did not see the thread's creation.
func (t *thread) beginThread() {
	if t.life != nil {
		t.endLife(withPrevious)
	}
	if t.record.Kind != spool.Begin {
		unseen := unseenLife()
		unseen.location = t.seatInTeam()
		t.beginLife(unseen)
		return
	}
	t.beginLife(t.process.lifeOf(t.record.Values[0]))
	t.writeLifeEvent(t.record.Time, otf2.ThreadBegin, t.life)

	function := t.record.Optional(1)
	if function == 0 {
		return
	}
	region := t.process.symbolizer.codeAt(function, t.record.Time).outermost()
	if region == t.rank.defined.regionID(openMPRegion) {
		t.process.hasOpenMPThreads = true
	}
	if t.rank.isSampled { // With hooks, the function has a record of its own.
		t.enterScopeAt(function, t.life.origin)
	}
}

// beginLife gives the life a location, and lets the thread write to it.
func (t *thread) beginLife(begun *life) {
	if t.standsForRank() {
		begun.location = t.rank.mainLocation()
	} else if begun.location == nil {
		begun.location = t.rank.anyLocation()
	}
	t.life = begun
	t.isIdle = false
}

// standsForRank reports whether the life that begins is the one that calls MPI_Init, or without MPI the very first.
func (t *thread) standsForRank() bool {
	spooled := t.process.spooled
	switch {
	case spooled != t.rank.root:
		return false
	case spooled.IsRank():
		return t.stream.World != 0 && t.stream.WorldLife == t.endedLives
	}
	return t.isFirstOfProcess() && t.endedLives == 0
}

// handleExit takes the end of a thread. A process lasts until its last thread ends or one calls exit, so its first thread is
// made to wait for those.
func (t *thread) handleExit(endsProcess bool) {
	time := t.record.Time
	first := t.process.threads[0]
	if t == first && !endsProcess && !t.stream.IsVersion1() {
		t.leaveTo(time, 0)
		t.enterRegion(time, regionOfCall("pthread_exit"), otf2.Undefined)
		t.process.outlivesFirstThread = true
		return
	}

	// A worker of one of GCC's nested teams may end before its master has noted the team's end.
	if member := t.innermostMembership(); member != nil && !endsProcess && member.team.master != t {
		t.endMembership(member.team, time)
	}

	ended := t.life
	if ended.location == t.rank.mainLocation() && !t.process.spooled.IsRank() {
		// A run lasts until its last event, so there has to be one now.
		t.leaveTo(time, 0)
		t.enterRegion(time, exitRegion, otf2.Undefined)
	}
	t.endLife(time)

	if t != first && first.life != nil && (t.process.outlivesFirstThread || endsProcess) {
		first.catchUp(time)
		first.writeJoin(time, ended)
	}
}

// endLife writes the end of the thread, and frees its location for another.
func (t *thread) endLife(time int64) {
	ended := t.life
	t.leaveTo(time, 0)
	if ended.serial != 0 {
		t.writeLifeEvent(time, otf2.ThreadEnd, ended)
	}

	ended.hasEnded = true
	if freed := ended.location; freed != t.rank.mainLocation() {
		freed.isTaken = false
		ended.spareLocations = append(ended.spareLocations, freed)
		t.rank.idleLocations = append(t.rank.idleLocations, freed)
	}

	t.life = nil
	t.memberships = nil
	t.endedLives++
}
