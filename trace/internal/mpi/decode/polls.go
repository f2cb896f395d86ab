package decode

import (
	"slices"

	"github.com/pathtune/pathtune/trace/internal/mpi/catalog"
	"github.com/pathtune/pathtune/trace/internal/mpi/timeline"
)

// A program may wait by polling, and then its waiting must not count as work. So a run of failed MPI_Test* or MPI_Iprobe
// calls that ends in a success is one wait, with the loop's own time between the polls. A function that the loop calls stays
// work, and is moved before the wait:
//
//	recorded:  Test(fails)  loop  compute  Test(fails)  loop  Test(succeeds)
//	decoded:   compute  Test(------------------ one wait ------------------)

// wrapperSeconds tells a function that only wraps the poll from one that computes, by its own time in one round.
// It is a judgement: a wrapper costs little more than its own Enter and Leave. The recorder joins polls by the same limit.
const wrapperSeconds = 2e-6

// longGapSeconds is the pause between two polls that may be computation and not sleep. It decides only a warning.
// It is a judgement, which lets a loop that sleeps for a millisecond pass.
const longGapSeconds = 2e-3

// shortestPieceSeconds is how much a thread must compute between failed polls for that to be a task of its own. Shorter pieces
// are joined until they have that much. It is a judgement: it keeps the graph small, and delays a request by no more than this.
const shortestPieceSeconds = 200e-6

// pollTracker follows a run of failed polls. Only its end shows whether it was a wait.
type pollTracker struct {
	tasks              *taskBuilder
	wrapperTicks       int64
	longGapTicks       int64
	shortestPieceTicks int64
	isSampled          bool

	isActive bool
	// hasFound is set once a probe of the run is known to have found a message.
	hasFound bool
	// busy and idle divide the time from the first poll up to the latest.
	busy, idle int64
	// work is the task up to the exit of the latest poll.
	work     timeline.SelfTimeByPath
	longGaps timeline.Pauses

	lastExit  int64
	lastSite  timeline.SiteID
	lastClass catalog.Class
	// loopDepth is the lowest that the stack has been since the latest poll. The function there holds the loop.
	loopDepth int
}

func newPollTracker(tasks *taskBuilder, definitions *catalog.Catalog) pollTracker {
	return pollTracker{
		tasks:              tasks,
		wrapperTicks:       definitions.Clock.Ticks(wrapperSeconds),
		longGapTicks:       definitions.Clock.Ticks(longGapSeconds),
		shortestPieceTicks: definitions.Clock.Ticks(shortestPieceSeconds),
		isSampled:          len(definitions.Contexts) > 0,
	}
}

// addFailure takes a poll that has just returned without a record.
func (p *pollTracker) addFailure(poll *call) {
	if p.isActive {
		p.markGapIdle()
		busy := p.busyInGap()
		p.busy += busy
		p.idle += p.tasks.now - p.lastExit - busy
	} else {
		p.longGaps = timeline.Pauses{}
		p.busy = 0
		p.idle = 0
	}

	length := p.tasks.now - poll.entry
	entry := p.tasks.work.At(poll.site.Key())
	entry.Ticks += length
	entry.Idle += length
	p.work.TakeOver(&p.tasks.work)

	p.isActive = true
	p.lastExit = p.tasks.now
	p.lastSite = poll.site
	p.lastClass = poll.function.Class
	p.loopDepth = p.tasks.stack.top()
}

// markGapIdle marks the time since the latest poll that belongs to the loop, and to the wrappers between it and the poll.
func (p *pollTracker) markGapIdle() {
	gap := &p.tasks.work
	if p.isSampled {
		// Samples also fall into the libraries that the loop waits in.
		for i, entry := range gap.Times {
			if entry.Ticks < p.wrapperTicks || !p.tasks.stack.isCode(entry.Key) {
				gap.Times[i].Idle = entry.Ticks
			}
		}
	}

	for depth := p.loopDepth; depth <= p.tasks.stack.top(); depth++ {
		if !p.isSampled {
			p.markOwnTime(gap.Find(p.tasks.keyAt(depth)), depth)
			continue
		}
		// A function has a site for each of its lines.
		for i, entry := range gap.Times {
			if depth > 0 && p.tasks.stack.isOpen(timeline.SiteID(entry.Key.Site()), depth) || entry.Key == p.tasks.keyAt(depth) {
				p.markOwnTime(&gap.Times[i], depth)
			}
		}
	}
}

// markOwnTime takes the time of the open function at a depth, or nil.
func (p *pollTracker) markOwnTime(entry *timeline.SelfTime, depth int) {
	if entry == nil || depth > p.loopDepth && entry.Ticks >= p.wrapperTicks {
		return
	}
	entry.Idle = entry.Ticks
	if entry.Ticks > p.longGapTicks {
		p.longGaps.Add(timeline.Pauses{Count: 1, Ticks: entry.Ticks})
	}
}

// busyInGap returns the code since the latest poll that is not marked as idle.
func (p *pollTracker) busyInGap() (ticks int64) {
	for _, entry := range p.tasks.work.Times {
		if p.tasks.stack.isCode(entry.Key) {
			ticks += entry.Ticks - entry.Idle
		}
	}
	return ticks
}

// hasComputed reports whether the run, up to the given time, is mostly work and not waiting.
func (p *pollTracker) hasComputed(until int64) bool {
	if p.hasFound || p.busy+until-p.lastExit < max(p.shortestPieceTicks, p.idle) {
		return false
	}
	gap := slices.Clone(p.tasks.work.Times)
	longGaps := p.longGaps
	p.markGapIdle()
	busy := p.busy + p.busyInGap()

	// The marks were only a trial.
	copy(p.tasks.work.Times, gap)
	p.longGaps = longGaps
	return busy >= p.shortestPieceTicks && busy > p.idle
}

// endInSuccess joins the run to the call under way, and returns how much earlier that call's wait began.
func (p *pollTracker) endInSuccess() int64 {
	p.markGapIdle()
	p.endAsWork()
	return p.takeOutWaiting(&p.tasks.work)
}

// endAsWork gives the run back to the task in hand.
func (p *pollTracker) endAsWork() {
	p.work.TakeOver(&p.tasks.work)
	p.tasks.work, p.work = p.work, p.tasks.work
	p.isActive = false
	p.hasFound = false
}

// endAsStep makes the run a call of its own, because its latest poll was a success that left no record. It returns that call.
func (p *pollTracker) endAsStep() uint32 {
	p.isActive = false
	p.hasFound = false
	p.tasks.work.MarkResumed(p.tasks.keyAt(p.loopDepth))

	waited := p.takeOutWaiting(&p.work)
	p.tasks.addStep(&p.work, p.lastExit-waited, p.lastSite)
	*p.tasks.thread.Exits.Last() = p.lastExit
	return p.tasks.thread.Steps() - 1
}

// takeOutWaiting removes the waiting from the task that the next step ends, and returns how much it was.
func (p *pollTracker) takeOutWaiting(work *timeline.SelfTimeByPath) int64 {
	var code []timeline.SelfTime
	for _, entry := range work.Times {
		if entry.Idle > 0 && p.tasks.stack.isCode(entry.Key) {
			code = append(code, timeline.SelfTime{Key: entry.Key, Ticks: entry.Idle})
		}
	}
	if code != nil {
		thread := p.tasks.thread
		thread.PollRuns = append(thread.PollRuns, timeline.PollRun{Call: thread.Steps(), Code: code, LongGaps: p.longGaps})
	}
	return work.DropIdle()
}
