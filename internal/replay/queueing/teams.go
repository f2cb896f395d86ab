package queueing

import "slices"

// A runtime's queue is full at these numbers of tasks for each thread: 64 in GCC's task.c, and 256 in LLVM's kmp.h.
const (
	fullSharedQueue = 64
	fullOwnQueue    = 256
)

// teams is the state of the crews whose tasks nest. Their jobs wait here, and not in lines.
type teams struct {
	*nest
	// members is by team. It may leave out those that are busy and have no task ready.
	members [][]*member
	waiting []int // by team: how many tasks are ready to begin
	engaged []int // by team: how many members are not free for just any task
	// By task
	memberOf []*member
	pauseOf  []Pause
	nextJob  []int32 // with which it is ready to go on, or None
	// madeReadyBy is by job: the member whose task was the last that it waited for, or nil.
	madeReadyBy []*member
	// trial seeds the dice, or is None in a run without them.
	trial int
}

// member is one worker.
type member struct {
	stack []int32 // its tasks, the innermost last
	// giver is the job that has left it free, or None for one that was free from the start.
	giver                       int32
	isFree, isListed, isEngaged bool
	// ready has the first jobs of tasks, the oldest first.
	ready []int32
}

func (s *System) newTeams() *teams {
	if s.nest == nil {
		return nil
	}
	tasks := len(s.nest.Parent)
	return &teams{
		nest:        s.nest,
		members:     make([][]*member, len(s.nest.Teams)),
		waiting:     make([]int, len(s.nest.Teams)),
		engaged:     make([]int, len(s.nest.Teams)),
		memberOf:    make([]*member, tasks),
		pauseOf:     make([]Pause, tasks),
		nextJob:     make([]int32, tasks),
		madeReadyBy: make([]*member, s.jobs),
		trial:       None,
	}
}

// mostSpareMembers keeps a pool of any size from filling the memory. No machine has as many threads in a team.
const mostSpareMembers = 4096

func (t *teams) reset(stocks []int) {
	clear(t.waiting)
	clear(t.engaged)
	clear(t.memberOf)
	clear(t.madeReadyBy)
	for task := range t.nextJob {
		t.nextJob[task] = None
	}
	for team, rules := range t.Teams {
		t.members[team] = nil
		for range min(stocks[rules.Stock], mostSpareMembers) {
			t.addMember(int32(team), None)
		}
	}
}

func (t *teams) addMember(team, giver int32) *member {
	added := &member{giver: giver, isFree: true}
	t.list(team, added)
	return added
}

func (t *teams) list(team int32, m *member) {
	if !m.isListed {
		m.isListed = true
		t.members[team] = append(t.members[team], m)
	}
}

// engage counts a member that is in a task, or waits for its own.
func (t *teams) engage(team int32, m *member, isEngaged bool) {
	if m.isEngaged {
		t.engaged[team]--
	}
	if isEngaged {
		t.engaged[team]++
	}
	m.isEngaged = isEngaged
}

// dropBusy keeps the list short. Each chunk of a dealt loop may be a worker's own code, and so be a member.
func (t *teams) dropBusy(team int32) {
	t.members[team] = slices.DeleteFunc(t.members[team], func(m *member) bool {
		m.isListed = m.isFree || len(m.ready) > 0
		return !m.isListed
	})
}

// waitInTeam reports whether a job that has become ready is one that takes a member of a team.
func (s *Simulator) waitInTeam(job int32) bool {
	t := s.teams
	team := t.Team[job]
	if team == None || s.countNeeds(job, t.Teams[team].Stock, Takes) == 0 {
		return false
	}
	if !t.IsFirst[job] {
		t.nextJob[t.Task[job]] = job
		return true
	}

	home := t.madeReadyBy[job]
	if home == nil || t.Teams[team].IsShared { // A shared queue is kept by parent too, which finds its children there.
		home = s.memberFor(team, t.Parent[t.Task[job]])
	}
	at := len(home.ready)
	for at > 0 && s.isOlder(job, home.ready[at-1]) {
		at--
	}
	home.ready = slices.Insert(home.ready, at, job)
	t.list(team, home)
	t.waiting[team]++
	return true
}

// noteReady takes a job, and the last that it has waited for. The teams may be nil.
func (t *teams) noteReady(job, cause int32) {
	if t != nil && t.IsFirst[job] && t.Team[cause] == t.Team[job] {
		t.madeReadyBy[job] = t.memberOf[t.Task[cause]]
	}
}

// memberFor returns the one that runs a task. A worker's own code gets a new one when it is first asked about.
func (s *Simulator) memberFor(team, task int32) *member {
	t := s.teams
	if t.memberOf[task] == nil {
		t.memberOf[task] = t.addMember(team, None)
		t.memberOf[task].stack = []int32{task}
		t.memberOf[task].isFree = false
	}
	return t.memberOf[task]
}

func (s *Simulator) countNeeds(job, stock int32, use Use) (count int) {
	for _, need := range s.system.NeedsOf(job) {
		if need.Pool == stock && need.Use == use {
			count++
		}
	}
	return count
}

// isOlder compares two jobs that wait.
func (s *Simulator) isOlder(job, other int32) bool {
	if s.table.Start[job] != s.table.Start[other] {
		return s.table.Start[job] < s.table.Start[other]
	}
	return s.system.Claims[job].Tie < s.system.Claims[other].Tie
}

// leaveTeam frees the member of a job that has ended. Any further units that the job gives are new members.
func (s *Simulator) leaveTeam(job int32) {
	t := s.teams
	team := t.Team[job]
	if t.Pause[job] == None {
		return
	}
	task := t.Task[job]
	freed := s.memberFor(team, task)
	freed.isFree = true
	freed.giver = job
	t.list(team, freed)
	t.pauseOf[task] = Pause(t.Pause[job])
	if t.pauseOf[task] == Ends && len(freed.stack) > 0 {
		freed.stack = freed.stack[:len(freed.stack)-1]
	}
	_, pause := t.innermost(freed)
	t.engage(team, freed, pause != ForAny)
	for range s.countNeeds(job, t.Teams[team].Stock, Gives) - 1 {
		t.addMember(team, job)
	}
}

// serveTeams starts one job in a team of a queue, and reports whether there was any.
func (s *Simulator) serveTeams(queue int32) bool {
	for _, team := range s.teams.TeamsOfQueue[queue] {
		s.teams.dropBusy(team)
		if s.resumeIn(team) || s.teams.waiting[team] > 0 && (s.takeOwnIn(team) || s.stealIn(team)) {
			return true
		}
	}
	return false
}

// innermost returns a member's task, and what it may run there. One without a task may run any.
func (t *teams) innermost(m *member) (task int32, pause Pause) {
	if len(m.stack) == 0 {
		return 0, ForAny
	}
	task = m.stack[len(m.stack)-1]
	return task, t.pauseOf[task]
}

func (t *teams) isFull(team int32, m *member) bool {
	if t.Teams[team].IsShared {
		return t.waiting[team] > fullSharedQueue*t.Teams[team].Workers
	}
	return len(m.ready) > fullOwnQueue
}

func (s *Simulator) resumeIn(team int32) bool {
	t := s.teams
	for _, m := range t.members[team] {
		task, pause := t.innermost(m)
		job := t.nextJob[task]
		if !m.isFree || job == None || !s.fits(s.system.NeedsOf(job)) {
			continue
		}
		if pause == IfQueueIsFull && t.isFull(team, m) && s.takeOwn(team, m) {
			return true
		}
		t.nextJob[task] = None
		t.engage(team, m, t.Parent[task] != 0)
		s.startOn(m, job)
		return true
	}
	return false
}

func (s *Simulator) takeOwnIn(team int32) bool {
	for _, m := range s.teams.members[team] {
		_, pause := s.teams.innermost(m)
		looksAtOwn := pause != IfQueueIsFull && (pause != ForAny || !s.teams.Teams[team].IsShared)
		if m.isFree && looksAtOwn && s.takeOwn(team, m) {
			return true
		}
	}
	return false
}

func (s *Simulator) takeOwn(team int32, m *member) bool {
	at := s.bestFor(team, m, m.ready, true)
	if at != None {
		s.begin(team, m, m, at)
	}
	return at != None
}

// stealIn gives a free member the best task in any queue.
func (s *Simulator) stealIn(team int32) bool {
	t := s.teams
	for _, thief := range t.members[team] {
		_, pause := t.innermost(thief)
		if !thief.isFree || pause == ForChildren || pause == IfQueueIsFull {
			continue
		}
		var victim *member
		best := None
		for _, other := range t.members[team] {
			at := s.bestFor(team, thief, t.inSight(team, other), false)
			if at != None && (victim == nil || s.isStolenFirst(team, other.ready[at], victim.ready[best])) {
				victim = other
				best = at
			}
		}
		if victim != nil {
			s.begin(team, thief, victim, best)
			return true
		}
	}
	return false
}

// inSight returns the jobs of a member that a thief sees. Where each has its own queue, that is only the oldest.
func (t *teams) inSight(team int32, m *member) []int32 {
	seen := m.ready
	if len(seen) > 0 && t.isKept(seen[len(seen)-1], m) {
		seen = seen[:len(seen)-1]
	}
	if t.Teams[team].IsShared {
		return seen
	}
	return seen[:min(1, len(seen))]
}

func (s *Simulator) isStolenFirst(team, job, other int32) bool {
	if t := s.teams; t.trial != None && !t.Teams[team].IsShared {
		return t.throw(job) < t.throw(other)
	}
	rank := s.system.Claims[job].Rank
	otherRank := s.system.Claims[other].Rank
	if rank != otherRank {
		return rank < otherRank
	}
	return s.isOlder(job, other)
}

// bestFor returns the index of the oldest or the newest job of the lowest rank that a member may begin, or None.
func (s *Simulator) bestFor(team int32, m *member, jobs []int32, wantsNewest bool) int {
	if rules := s.teams.Teams[team]; rules.IsSmaller && !m.isEngaged && s.teams.engaged[team] >= rules.Workers {
		return None
	}
	claims := s.system.Claims
	best := None
	for step := range jobs {
		at := step
		if wantsNewest {
			at = len(jobs) - 1 - step
		}
		if (best == None || claims[jobs[at]].Rank < claims[jobs[best]].Rank) && s.mayBegin(m, jobs[at]) {
			best = at
		}
		if best != None && claims[jobs[best]].Rank == s.teams.Teams[team].BestRank {
			break
		}
	}
	return best
}

func (s *Simulator) mayBegin(m *member, job int32) bool {
	t := s.teams
	waiting, pause := t.innermost(m)
	isInReach := pause == ForAny || t.Parent[t.Task[job]] == waiting || pause == ForDescendants && t.isDescendant(t.Task[job], waiting)
	return isInReach && s.fits(s.system.NeedsOf(job))
}

// begin moves a job from one member's queue to the top of another's stack.
func (s *Simulator) begin(team int32, m, from *member, at int) {
	job := from.ready[at]
	if at == 0 {
		from.ready = from.ready[1:]
	} else {
		from.ready = slices.Delete(from.ready, at, at+1)
	}
	s.teams.waiting[team]--
	s.teams.engage(team, m, true)
	s.teams.memberOf[s.teams.Task[job]] = m
	m.stack = append(m.stack, s.teams.Task[job])
	s.startOn(m, job)
}

func (s *Simulator) startOn(m *member, job int32) {
	m.isFree = false
	s.table.Giver[job] = m.giver
	l := s.lineOf(job)
	s.noteGiver(job, l)
	s.take(l)
	s.start(job, s.now)
}

// isOfTeam reports whether a unit that a job gives is a member of its team, whose giver the member itself knows.
func (t *teams) isOfTeam(job, stock int32) bool {
	return t != nil && t.Team[job] != None && t.Teams[t.Team[job]].Stock == stock
}
