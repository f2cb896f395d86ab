package queueing

import (
	"slices"

	"github.com/pathtune/pathtune/internal/base/priority"
)

// room keeps count of what is free, and of who waits for it.
type room struct {
	free   []int   // by stock
	lines  []line  // by demand
	queues []queue // by stock, of which only those that a Demand names are used
}

// queue has the jobs that compete with each other, in a line for each demand.
type queue struct {
	// tree is nil if its jobs only give.
	tree *lineTree
	// delayed has the lines with a launch delay, whose clocks alone must run.
	delayed []*line
	// ofFarms has the lines of turns, if the master of any farm does jobs.
	ofFarms []*line
	// clocksSetAt is the time up to which its lines' clocks have run.
	clocksSetAt float64
	// alarm is the earliest pending event for the end of a launch delay, or 0.
	alarm     float64
	isChanged bool
}

// line has the waiting jobs of one demand. They all fit or all do not, so only the first must be looked at.
type line struct {
	Demand
	leaf *lineTree
	// head is the first that waits, if any does.
	head waitingJob
	// clock runs while there is room for such a job.
	clock float64
	// launching has the jobs whose launch delay still runs, by what the clock will show at its end.
	launching *priority.Queue[timedJob]
	waiting   *priority.MostlyOrdered[waitingJob]
}

func (s *System) newRoom() room {
	r := room{
		free:   append([]int(nil), s.Stocks...),
		lines:  make([]line, len(s.Demands)),
		queues: make([]queue, len(s.Stocks)),
	}
	linesOf := make([][]*line, len(s.Stocks)) // by queue
	isDelayed := s.delayedDemands()
	for i, demand := range s.Demands {
		r.lines[i] = line{Demand: demand, launching: priority.NewQueue(byTime), waiting: priority.NewMostlyOrdered(byTurn)}
		if demand.Waits {
			linesOf[demand.Queue] = append(linesOf[demand.Queue], &r.lines[i])
		}
		if demand.Waits && isDelayed[i] {
			r.queues[demand.Queue].delayed = append(r.queues[demand.Queue].delayed, &r.lines[i])
		}
	}

	for turn := range int32(len(s.standInUntil)) {
		if s.MasterMayTake(turn) {
			l := &r.lines[s.demandOf[turn]]
			r.queues[l.Queue].addFarm(l)
		}
	}

	for number, lines := range linesOf {
		if lines != nil {
			r.queues[number].tree = newLineTree(lines, s.Stocks)
		}
	}
	return r
}

func (q *queue) addFarm(turns *line) {
	if !slices.Contains(q.ofFarms, turns) {
		q.ofFarms = append(q.ofFarms, turns)
	}
}

// delayedDemands says of each demand whether any of its jobs has a launch delay.
func (s *System) delayedDemands() []bool {
	isDelayed := make([]bool, len(s.Demands))
	for job, claim := range s.Claims {
		if claim.LaunchDelay > 0 && s.demandOf[job] != None {
			isDelayed[s.demandOf[job]] = true
		}
	}
	return isDelayed
}

// reset makes the room as new. A run that ended in a deadlock has left jobs in it.
func (r *room) reset(stocks []int, now float64) {
	copy(r.free, stocks)
	for i := range r.queues {
		r.queues[i] = queue{tree: r.queues[i].tree, delayed: r.queues[i].delayed, ofFarms: r.queues[i].ofFarms, clocksSetAt: now}
	}
	for i := range r.lines {
		r.lines[i].clock = 0
		drain(r.lines[i].launching)
		if r.lines[i].waiting.Len() > 0 {
			r.lines[i].waiting.Clear()
			r.lines[i].updateTree()
		}
	}
}

func drain[T any](items *priority.Queue[T]) {
	for items.Len() > 0 {
		items.Next()
	}
}

func (r *room) fits(needs []Need) bool {
	for _, need := range needs {
		if need.Use != Gives && need.Amount > r.free[need.Pool] {
			return false
		}
	}
	return true
}

// advanceClocks must come before any change to what the queue's jobs need.
func (r *room) advanceClocks(q *queue, now float64) {
	if now <= q.clocksSetAt {
		return
	}
	for _, l := range q.delayed {
		if r.fits(l.Needs) {
			l.clock += now - q.clocksSetAt
		}
	}
	q.clocksSetAt = now
}

// take books the start of one of a line's jobs.
func (r *room) take(l *line) {
	for _, need := range l.Needs {
		if need.Use != Gives {
			r.free[need.Pool] -= need.Amount
		}
	}
}

// give books the end of one of a line's jobs.
func (r *room) give(l *line) {
	for _, need := range l.Needs {
		if need.Use != Takes {
			r.free[need.Pool] += need.Amount
		}
	}
}
