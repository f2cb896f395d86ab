package queueing

import (
	"math"
	"slices"

	"github.com/pathtune/pathtune/internal/base/meter"
	"github.com/pathtune/pathtune/internal/base/priority"
)

// These stand for a job's count of missing edges once it waits in a line, and once it runs.
const (
	inLine  = -2
	started = -1
)

// Simulator plays a system again and again. It is not safe for concurrent use.
type Simulator struct {
	system *System
	room
	teams *teams // nil unless tasks nest
	// Jobs take their durations, unless there is a machine.
	durations []float64
	machine   Machine

	now float64
	// table has, as the Start of a job that has not started, the latest arrival of its edges so far.
	table   Timetable
	missing []int32 // by job: its edges whose first job has not ended
	ended   int
	// events has when a job becomes ready or ends, and under the complement of a queue's number that queue's alarm.
	events *priority.Queue[timedJob]
	// unhindered has the jobs that wait in no queue and whose edges are all timed, first come first.
	unhindered []int32
	changed    []int32                     // the queues with a new job or more room
	givers     []*priority.Queue[timedJob] // by stock: who gave the units that are still there
	// standIns has each job that a master is doing, and returned that job of each farm until its next turn.
	standIns map[int32]mastersJob
	returned map[int32]int32
	unseen   map[int32]int  // by farm: the idle workers that a late master does not know of yet
	owesJob  map[int32]bool // by farm: its master alternates, and has just replied
}

// NewSimulator sets aside all that a run needs.
func (s *System) NewSimulator() *Simulator {
	simulator := &Simulator{
		system:  s,
		teams:   s.newTeams(),
		room:    s.newRoom(),
		table:   *NewTimetable(s.jobs),
		missing: make([]int32, s.jobs),
		events:  priority.NewQueue(byTime),
		givers:  make([]*priority.Queue[timedJob], len(s.Stocks)),
	}
	simulator.table.Order = make([]int32, 0, s.jobs)
	for stock := range simulator.givers {
		simulator.givers[stock] = priority.NewQueue(byTime)
	}
	if s.CanDeadlock() {
		simulator.table.Giver = make([]int32, s.jobs)
	}
	return simulator
}

// CanDeadlock reports whether any job takes a unit that it does not give back.
func (s *System) CanDeadlock() bool {
	return slices.ContainsFunc(s.Demands, func(demand Demand) bool {
		return slices.ContainsFunc(demand.Needs, func(need Need) bool { return need.Use == Takes })
	})
}

// Run plays jobs of the given durations. The result holds until the next call.
func (s *Simulator) Run(durations []float64) *Timetable {
	s.durations = durations
	s.Begin(0)
	for s.HasSteps() {
		s.Step()
	}
	s.addUnexplained()
	return &s.table
}

// Makespan plays the system once, and returns how long that takes.
func (s *System) Makespan(durations []float64) float64 {
	return s.NewSimulator().Run(durations).Makespan
}

// Begin starts a run at the given time.
func (s *Simulator) Begin(now float64) {
	meter.Add(len(s.table.Start))
	s.now = now
	s.ended = 0
	s.table.Order = s.table.Order[:0]
	s.table.Makespan = 0
	s.reset(s.system.Stocks, now)
	if s.teams != nil {
		s.teams.reset(s.system.Stocks)
	}
	for _, givers := range s.givers {
		drain(givers)
	}
	if s.system.standInUntil != nil {
		s.standIns = map[int32]mastersJob{}
		s.unseen = map[int32]int{}
		s.owesJob = map[int32]bool{}
		s.returned = map[int32]int32{}
		s.table.MastersJob = map[int32]int32{}
	}
	for job := range s.table.Giver {
		s.table.Giver[job] = None
	}

	for job := range s.missing {
		s.table.Start[job] = now
		s.missing[job] = int32(len(s.system.into.Of(job)))
		if s.missing[job] == 0 {
			s.schedule(int32(job))
		}
	}
	s.startUnhindered()
}

// HasSteps is false once the run has ended, is in a deadlock, or only waits for its machine.
func (s *Simulator) HasSteps() bool { return len(s.changed) > 0 || s.events.Len() > 0 }

// NextTime returns when the next Step takes place.
func (s *Simulator) NextTime() float64 {
	if len(s.changed) > 0 {
		return s.now
	}
	return s.events.First().time
}

// Step handles all events of one instant, and then starts at most one job from a queue.
// So a job that ends at that instant, and all that it frees, count in every choice.
func (s *Simulator) Step() {
	s.now = max(s.now, s.NextTime())
	horizon := s.now * (1 + s.system.tolerance)
	for s.events.Len() > 0 && s.events.First().time <= horizon {
		s.handle(s.events.Next())
		s.startUnhindered()
	}

	last := len(s.changed) - 1
	if last >= 0 && !s.serve(s.changed[last]) {
		s.queues[s.changed[last]].isChanged = false
		s.changed = s.changed[:last]
	}
}

func (s *Simulator) handle(event timedJob) {
	s.now = max(s.now, event.time)
	switch {
	case event.job < 0:
		s.queues[^event.job].alarm = 0
		s.touch(^event.job)
	case s.missing[event.job] == started:
		s.end(event.job)
	case s.waitsInQueue(event.job):
		s.enqueue(event.job)
	default:
		s.start(event.job, s.now)
	}
}

// lineOf returns nil for a job that needs nothing.
func (s *Simulator) lineOf(job int32) *line {
	demand := s.system.demandOf[job]
	if demand == None {
		return nil
	}
	return &s.lines[demand]
}

func (s *Simulator) waitsInQueue(job int32) bool {
	l := s.lineOf(job)
	return l != nil && l.Waits
}

// schedule takes a job whose edges are all timed. A machine must see every start in the order of time.
func (s *Simulator) schedule(job int32) {
	ready := s.table.Start[job]
	switch {
	case s.machine == nil && !s.waitsInQueue(job):
		s.unhindered = append(s.unhindered, job)
	case s.machine == nil && ready <= s.now:
		s.enqueue(job)
	default:
		s.events.Add(timedJob{ready, job})
	}
}

// startUnhindered runs ahead of the clock, since nothing that happens meanwhile can change these jobs' times.
func (s *Simulator) startUnhindered() {
	for next := 0; next < len(s.unhindered); next++ {
		job := s.unhindered[next]
		s.start(job, max(s.table.Start[job], s.now))
	}
	s.unhindered = s.unhindered[:0]
}

func (s *Simulator) enqueue(job int32) {
	l := s.lineOf(job)
	s.touch(l.Queue)
	if s.teams != nil && s.waitInTeam(job) {
		return
	}
	claim := &s.system.Claims[job]
	if claim.LaunchDelay > 0 {
		l.launching.Add(timedJob{l.clock + claim.LaunchDelay, job})
	} else {
		s.wait(l, job)
	}
}

func (s *Simulator) wait(l *line, job int32) {
	claim := &s.system.Claims[job]
	s.missing[job] = inLine
	l.waiting.Add(waitingJob{timedJob: timedJob{s.now, job}, rank: claim.Rank, tie: claim.Tie})
	l.updateTree()
}

// touch must come before any change to a queue or its stocks.
func (s *Simulator) touch(number int32) {
	q := &s.queues[number]
	s.advanceClocks(q, s.now)
	if !q.isChanged {
		q.isChanged = true
		s.changed = append(s.changed, number)
	}
}

// serve starts the job whose turn it is in a queue. If there is none, it sets the queue's alarm and reports false.
func (s *Simulator) serve(number int32) bool {
	if s.teams != nil && s.serveTeams(number) {
		return true
	}
	q := &s.queues[number]
	if q.tree == nil {
		return false
	}
	if q.ofFarms != nil && s.alternate(q) {
		return true
	}
	alarm := math.Inf(1)
	for _, l := range q.delayed {
		if s.fits(l.Needs) {
			alarm = min(alarm, s.launch(l))
		}
	}

	if next := q.tree.firstThatFits(&s.room, nil); next != nil {
		job := next.waiting.Next().job
		s.dropStarted(next, job)
		next.updateTree()
		s.noteGiver(job, next)
		if len(s.returned) > 0 {
			s.noteReturn(job, next.Needs[0].Pool)
		}
		s.noteReply(job, next)
		s.take(next)
		s.start(job, s.now)
		return true
	}
	if q.ofFarms != nil && s.standIn(q) {
		return true
	}
	if !math.IsInf(alarm, 1) && (q.alarm == 0 || alarm < q.alarm) {
		q.alarm = alarm
		s.events.Add(timedJob{alarm, ^number})
	}
	return false
}

// launch lets a line's jobs whose launch delay is over join those that wait. It returns when the next is due, or infinity.
func (s *Simulator) launch(l *line) float64 {
	for l.launching.Len() > 0 {
		left := l.launching.First().time - l.clock
		if left > sameInstant*s.now {
			return s.now + left
		}
		s.wait(l, l.launching.Next().job)
	}
	return math.Inf(1)
}

// noteGiver hands out the units that a pool began with first, and then those that have been there longest.
func (s *Simulator) noteGiver(job int32, l *line) {
	for _, need := range l.Needs {
		givers := s.givers[need.Pool]
		for need.Use == Takes && givers.Len() > s.free[need.Pool]+s.unseen[need.Pool]-need.Amount {
			giver := givers.Next()
			earlier := s.table.Giver[job]
			if earlier == None || giver.time > s.table.Finish[earlier] {
				s.table.Giver[job] = giver.job
			}
		}
	}
}

func (s *Simulator) start(job int32, time float64) {
	s.missing[job] = started
	s.table.Start[job] = time
	s.table.Order = append(s.table.Order, job)

	finish, isKnown := s.finishOf(job, time)
	if !isKnown {
		return
	}
	s.table.Finish[job] = finish
	if s.lineOf(job) != nil || s.machine != nil && finish > s.now {
		s.events.Add(timedJob{finish, job})
	} else {
		s.end(job)
	}
}

func (s *Simulator) finishOf(job int32, start float64) (finish float64, isKnown bool) {
	if s.machine != nil {
		return s.machine.Start(job, start)
	}
	return start + s.system.heldTime(s.durations, job), true
}

func (s *System) heldTime(durations []float64, job int32) float64 {
	return max(durations[job]-s.ClaimOf(job).Unheld, 0)
}

func (s *Simulator) end(job int32) {
	finish := s.table.Finish[job]
	s.table.Makespan = max(s.table.Makespan, finish)
	s.ended++

	if l := s.lineOf(job); l != nil {
		s.touch(l.Queue)
		s.give(l)
		isMasters := len(s.standIns) > 0 && s.endStandIn(job)
		for _, need := range l.Needs {
			isGiven := need.Use == Gives && !isMasters && !s.teams.isOfTeam(job, need.Pool)
			for unit := 0; isGiven && unit < need.Amount; unit++ {
				s.givers[need.Pool].Add(timedJob{finish, job})
			}
		}
		if s.system.preferred != nil {
			s.prefer(job)
		}
		if s.teams != nil {
			s.leaveTeam(job)
		}
	}

	for _, number := range s.system.outOf.Of(int(job)) {
		edge := s.system.Edges[number]
		arrival := finish
		if s.machine != nil {
			arrival = s.machine.Send(edge, finish)
		}
		s.table.Start[edge.To] = max(s.table.Start[edge.To], arrival+edge.Delay)
		s.missing[edge.To]--
		if s.missing[edge.To] == 0 {
			s.teams.noteReady(edge.To, job)
			s.schedule(edge.To)
		}
	}
}
