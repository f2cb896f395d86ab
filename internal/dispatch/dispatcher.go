package dispatch

import (
	"math"

	"github.com/pathtune/pathtune/internal/base/priority"
)

// sameInstant is the share of the time so far within which two events come together, so that rounding decides no order.
const sameInstant = 1e-11

// Dispatcher plays an engine again and again. It is not safe for concurrent use.
type Dispatcher struct {
	*Engine
	room
	table     Timetable
	durations []float64
	now       float64

	missing []int32 // by job: dependencies that have not ended
	// events has the end of each running job and, as the complement of a pool's index, when a job there may lose patience.
	events  *priority.Queue[timedJob]
	alarms  []float64 // by pool: the earliest such event, or 0
	changed []int32   // pools with a new job or free core
}

// NewDispatcher sets aside all that a run needs.
func (e *Engine) NewDispatcher() *Dispatcher {
	n := len(e.Held)
	return &Dispatcher{
		Engine: e, room: e.newRoom(), table: Timetable{Start: make([]float64, n), Finish: make([]float64, n), Order: make([]int32, 0, n)},
		missing: make([]int32, n), events: priority.NewQueue(byTime), alarms: make([]float64, len(e.Pools)),
	}
}

// Run dispatches jobs of the given durations. The result holds until the next call.
// A job that does not fit is passed over, and keeps its turn.
func (d *Dispatcher) Run(durations []float64) *Timetable {
	d.durations, d.now, d.table.Order, d.table.Makespan = durations, 0, d.table.Order[:0], 0
	for p := range d.pools {
		d.pools[p].since = 0
		for _, l := range d.pools[p].lines {
			l.clock = 0
		}
	}
	for job := range d.missing {
		if d.missing[job] = int32(len(d.Before.Of(job))); d.missing[job] == 0 {
			d.offer(int32(job))
		}
	}
	for {
		for horizon := d.now * (1 + sameInstant); d.events.Len() > 0 && d.events.First().time <= horizon; {
			d.handle(d.events.Next())
		}
		switch last := len(d.changed) - 1; {
		case last >= 0:
			if p := d.changed[last]; !d.startNext(p) {
				d.pools[p].isChanged, d.changed = false, d.changed[:last]
			}
		case d.events.Len() == 0:
			return &d.table
		default:
			d.now = d.events.First().time
		}
	}
}

func (d *Dispatcher) offer(job int32) {
	l := d.lineOf[job]
	if l == nil {
		d.start(job)
		return
	}
	if d.touch(l.pool); d.Claims[job].Patience > 0 {
		l.patient.Add(timedJob{l.clock + d.Claims[job].Patience, job})
	} else {
		l.waiting.Add(waitingJob{d.now, d.Claims[job].Rank, job})
	}
}

func (d *Dispatcher) touch(p int32) {
	pool := &d.pools[p]
	if d.advance(pool, d.now); !pool.isChanged {
		pool.isChanged, d.changed = true, append(d.changed, p)
	}
}

func (d *Dispatcher) start(job int32) {
	finish := d.now + max(d.durations[job]-d.Claims[job].Unheld, 0)
	d.table.Start[job], d.table.Finish[job], d.table.Order = d.now, finish, append(d.table.Order, job)
	d.table.Makespan = max(d.table.Makespan, finish)
	d.events.Add(timedJob{finish, job})
}

func (d *Dispatcher) handle(event timedJob) {
	if d.now = max(d.now, event.time); event.job < 0 {
		d.alarms[^event.job] = 0
		d.touch(^event.job)
		return
	}
	if l := d.lineOf[event.job]; l != nil {
		d.touch(l.pool)
		d.book(l, -1)
	}
	for _, next := range d.After.Of(int(event.job)) {
		if d.missing[next]--; d.missing[next] == 0 {
			d.offer(next)
		}
	}
}

// startNext starts the job whose turn it is in a pool. If there is none, it sets the pool's alarm.
func (d *Dispatcher) startNext(p int32) bool {
	var next *line
	alarm := math.Inf(1)
	for _, l := range d.pools[p].lines {
		if !d.fits(l) {
			continue
		}
		for l.patient.Len() > 0 {
			if left := l.patient.First().time - l.clock; left > sameInstant*d.now {
				alarm = min(alarm, d.now+left)
				break
			}
			job := l.patient.Next().job
			l.waiting.Add(waitingJob{d.now, d.Claims[job].Rank, job})
		}
		if l.waiting.Len() > 0 && (next == nil || byTurn(l.waiting.First(), next.waiting.First()) < 0) {
			next = l
		}
	}
	if next != nil {
		d.book(next, 1)
		d.start(next.waiting.Next().job)
	} else if !math.IsInf(alarm, 1) && (d.alarms[p] == 0 || alarm < d.alarms[p]) {
		d.alarms[p] = alarm
		d.events.Add(timedJob{alarm, ^p})
	}
	return next != nil
}
