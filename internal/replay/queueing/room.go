package queueing

import "github.com/pathtune/pathtune/internal/base/priority"

// room keeps count of what is free, and of who waits for it.
type room struct {
	free   []int   // by stock
	lines  []line  // by demand
	queues []queue // by stock, of which only those that a Demand names are used
}

// queue has the jobs that compete with each other, in a line for each demand.
type queue struct {
	lines []*line
	// clocksSetAt is the time up to which its lines' clocks have run.
	clocksSetAt float64
	// alarm is the earliest pending event for the end of a launch delay, or 0.
	alarm     float64
	isChanged bool
}

// line has the waiting jobs of one demand. They all fit or all do not, so only the first must be looked at.
type line struct {
	Demand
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
	for i, demand := range s.Demands {
		r.lines[i] = line{Demand: demand, launching: priority.NewQueue(byTime), waiting: priority.NewMostlyOrdered(byTurn)}
		if demand.Waits {
			r.queues[demand.Queue].lines = append(r.queues[demand.Queue].lines, &r.lines[i])
		}
	}
	return r
}

// reset makes the room as new. A run that ended in a deadlock has left jobs in it.
func (r *room) reset(stocks []int, now float64) {
	copy(r.free, stocks)
	for i := range r.queues {
		r.queues[i] = queue{lines: r.queues[i].lines, clocksSetAt: now}
	}
	for i := range r.lines {
		r.lines[i].clock = 0
		drain(r.lines[i].launching)
		r.lines[i].waiting.Clear()
	}
}

func drain[T any](items *priority.Queue[T]) {
	for items.Len() > 0 {
		items.Next()
	}
}

func (r *room) fits(l *line) bool {
	for _, need := range l.Needs {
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
	for _, l := range q.lines {
		if r.fits(l) {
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
