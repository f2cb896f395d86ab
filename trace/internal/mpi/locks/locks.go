package locks

import (
	"slices"

	"github.com/pathtune/pathtune/internal/replay/queueing"
	"github.com/pathtune/pathtune/internal/source"
	"github.com/pathtune/pathtune/trace/internal/mpi/dealing"
	"github.com/pathtune/pathtune/trace/internal/mpi/timeline"
)

// These bound how many may share a read-write lock in a replay. The first leaves room for a prediction with more threads
// than the record has. The second is what a graph file allows.
const (
	fewestReaders = 64
	mostReaders   = 4096
)

// lock is all that the threads of a process did with one.
type lock struct {
	id       timeline.Lock
	size     int // how many may hold it at once, not counting readers
	sections []section
	threads  int
	// handsOnTurn is set if it goes with a condition or an ordered loop, so that its order matters to the program.
	handsOnTurn bool
	verdict     verdict
	// isUnseen has, by their order, the turns whose start is not in the record.
	isUnseen map[uint32]bool
}

// process has the locks of one rank's threads.
type process struct {
	run     *timeline.Run
	plan    *dealing.Plan
	threads []*timeline.Thread
	locks   []*lock // in the order in which they turn up
	byID    map[timeline.Lock]*lock
	waits   *waits
}

// Find must come after all other patterns, whose calls may wait under a lock.
func Find(run *timeline.Run, plan *dealing.Plan) {
	known := newWaits(run, plan)
	var processes []*process
	for _, rank := range run.Ranks() {
		if rank.Further == nil {
			continue
		}
		p := &process{run: run, plan: plan, threads: rank.WithFurther(), byID: map[timeline.Lock]*lock{}, waits: known}
		p.findLimits()
		for _, thread := range p.threads {
			p.addSections(thread)
		}
		for _, l := range p.locks {
			p.judge(l)
		}
		processes = append(processes, p)
	}

	// Only now, so that no lock is judged by the pools of another.
	for _, p := range processes {
		p.addPools()
		p.keepOrders()
	}
}

func (p *process) lockOf(id timeline.Lock) *lock {
	if p.byID[id] == nil {
		p.byID[id] = &lock{id: id, size: 1, isUnseen: map[uint32]bool{}}
		p.locks = append(p.locks, p.byID[id])
	}
	return p.byID[id]
}

func (p *process) addPools() {
	for _, l := range p.locks {
		if l.verdict == byArrival {
			p.addPool(l)
		}
	}
}

// addPool lets a reader take one unit, and a writer all. Readers go first, as they do with glibc.
func (p *process) addPool(l *lock) {
	size := l.size
	hasReaders := slices.ContainsFunc(l.sections, func(s section) bool { return s.isShared })
	var turnOfWriters dealing.Turn
	if hasReaders {
		size = min(max(l.threads, fewestReaders), mostReaders)
		turnOfWriters.Rank = p.plan.NextRank()
	}
	pool := p.plan.AddPool(queueing.Pool{Name: p.nameOf(l), Kind: queueing.Lock, Size: size})

	for _, s := range l.sections {
		if s.isLeftOut {
			continue
		}
		span := dealing.Span{Begin: s.thread.Point(s.takenAt), End: s.thread.Point(s.released)}
		if hasReaders && !s.isShared {
			p.plan.Hold(span, pool, size, turnOfWriters)
		} else {
			p.plan.Hold(span, pool, 1, dealing.Turn{})
		}
	}
}

// keepOrders marks the handovers that a replay through queues must not drop. A turn whose start is unseen holds no pool,
// so only its handover keeps the next thread waiting.
func (p *process) keepOrders() {
	for _, thread := range p.threads {
		for i := range thread.Meetings.Acquired {
			use := &thread.Meetings.Acquired[i]
			l := p.byID[use.Lock]
			use.KeepsOrder = l.verdict == inRecordedOrder || l.isUnseen[use.Order-1]
		}
	}
}

func (p *process) nameOf(l *lock) string {
	first := l.sections[0]
	return "the lock in " + callerOf(first.thread, first.site)
}

// callerOf passes over the functions of system headers, such as std::mutex::lock.
func callerOf(thread *timeline.Thread, call timeline.SiteID) string {
	for site := call; site != timeline.NoSite; site = thread.Sites[site].Caller {
		if function := thread.Sites[site].Function; function.IsCode() && !source.IsSystemHeader(function.File) {
			return function.Name
		}
	}
	return "a thread"
}
