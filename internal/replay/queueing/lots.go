package queueing

import (
	"cmp"
	"slices"

	"github.com/pathtune/pathtune/internal/base/priority"
)

// Fit says which of the free units a job takes, after those of the job that it waited for.
type Fit bool

const (
	// Loose takes those that have been idle longest, which ties the job to as little as can be.
	Loose Fit = false
	// Snug takes the last that were idle when the job was ready. That leaves the others to jobs that have waited longer,
	// so that a recorded wait is not put down to a lack of cores while some were idle.
	Snug Fit = true
)

// lot is some units of a stock, with the job that had them last and when that ends. A core is a lot of its own.
type lot struct {
	timedJob
	processor int // for a core
	amount    int
}

func byEnd(a, b lot) int { return cmp.Or(byTime(a.timedJob, b.timedJob), a.processor-b.processor) }

// lots follows who holds which units of one stock, along a timetable.
type lots struct {
	idle       []lot // in the order of byEnd
	idleAmount int
	busy       *priority.Queue[lot]
}

func newCores(firstProcessor, count int) *lots {
	cores := &lots{idle: make([]lot, count), idleAmount: count, busy: priority.NewQueue(byEnd)}
	for i := range cores.idle {
		cores.idle[i] = lot{timedJob: timedJob{job: None}, processor: firstProcessor + i, amount: 1}
	}
	return cores
}

func newUnits(amount int) *lots {
	whole := lot{timedJob: timedJob{job: None}, amount: amount}
	return &lots{idle: []lot{whole}, idleAmount: amount, busy: priority.NewQueue(byEnd)}
}

// holder is a job as it takes its lots.
type holder struct {
	job           int32
	start, finish float64
	// ready is when its edges let it start, with the job that it waited for last.
	ready timedJob
	fit   Fit
}

// take appends the lots that a job gets, as they were before it. The first is the one that came free last.
func (l *lots) take(taken []lot, amount int, h holder) []lot {
	// Rounding in a record may let a job start just before the end of the one whose place it takes.
	for l.busy.Len() > 0 && (l.busy.First().time <= h.start || l.idleAmount < amount) {
		freed := l.busy.Next()
		at, _ := slices.BinarySearchFunc(l.idle, freed, byEnd)
		l.idle = slices.Insert(l.idle, at, freed)
		l.idleAmount += freed.amount
	}

	first := len(taken)
	for amount > 0 {
		part := l.remove(l.choose(h), amount)
		taken = append(taken, part)
		amount -= part.amount
		part.timedJob = timedJob{h.finish, h.job}
		l.busy.Add(part)
	}
	slices.SortStableFunc(taken[first:], func(a, b lot) int { return byTime(b.timedJob, a.timedJob) })
	return taken
}

// choose returns the index of the idle lot that a job takes next.
func (l *lots) choose(h holder) int {
	at, isInherited := slices.BinarySearchFunc(l.idle, h.ready, func(a lot, b timedJob) int { return byTime(a.timedJob, b) })
	switch {
	case isInherited:
		return at
	case h.fit == Snug:
		return max(at-1, 0)
	}
	return 0
}

// remove takes at most so much of an idle lot.
func (l *lots) remove(at, most int) lot {
	part := l.idle[at]
	part.amount = min(part.amount, most)
	l.idleAmount -= part.amount
	switch {
	case part.amount < l.idle[at].amount:
		l.idle[at].amount -= part.amount
	case at == 0: // the usual case, which need not move the others
		l.idle = l.idle[1:]
	default:
		l.idle = slices.Delete(l.idle, at, at+1)
	}
	return part
}
