package pools

import (
	"cmp"
	"slices"

	"github.com/pathtune/pathtune/trace/internal/mpi/dealing"
	"github.com/pathtune/pathtune/trace/internal/mpi/timeline"
)

// process is the threads of one rank, and what has been found among them.
type process struct {
	run     *timeline.Run
	plan    *dealing.Plan
	threads []*timeline.Thread
	pauses  pauses
	mutexes []*mutex
	// semaphores has those that are channels.
	semaphores map[timeline.Lock]bool

	channels []*channel
	// dealt has where threads work for a crew, whichever pattern found that.
	dealt  spans
	rounds [][]*job
	jobs   map[int32][]*job // by thread, in order
	isAsk  map[*section]bool
	// work has the tasks of those threads whose code has been looked at.
	work map[int32][][]timeline.SelfTime
}

// Find adds the pools and pipelines of each process to a plan. It leaves their mutexes among the meetings, as plain locks.
func Find(run *timeline.Run, plan *dealing.Plan) {
	dealt := spans{}
	for _, call := range slices.SortedFunc(slices.Values(plan.Detached), byCall) {
		dealt.add(call, call)
	}
	for _, rank := range run.Ranks() {
		if rank.Further == nil {
			continue
		}
		threads := rank.WithFurther()
		p := &process{
			run:        run,
			plan:       plan,
			threads:    threads,
			pauses:     pausesOf(threads),
			mutexes:    mutexesOf(threads),
			semaphores: map[timeline.Lock]bool{},
			dealt:      dealt,
			jobs:       map[int32][]*job{},
			work:       map[int32][][]timeline.SelfTime{},
			isAsk:      map[*section]bool{},
		}
		if !slices.ContainsFunc(p.mutexes, p.isInterpreterLock) {
			p.recognise()
			for _, thread := range threads {
				p.skipTimeouts(thread)
			}
			p.state()
			p.skipWatching()
			p.linkPolling()
		}
	}
}

func byCall(a, b timeline.Point) int { return cmp.Compare(a.Call, b.Call) }

// isInterpreterLock reports whether threads, and one that starts others too, take turns at a mutex in no fixed round, as they
// do at Python's global lock. None of them can then change its order by itself.
func (p *process) isInterpreterLock(m *mutex) bool {
	isOfStarter := func(s *section) bool { return len(p.run.Threads[s.ask.Thread].Meetings.Creates) > 0 }
	isLock := m.isLockLike() || m.isMerged() && m.isTakenAndGivenBack(isOfStarter)
	return isLock && slices.ContainsFunc(m.sections(), isOfStarter) && !isEven(m.sections())
}

// recognise goes from the surest signs to the weakest. A thread works for one crew at a time, so the first one found holds.
func (p *process) recognise() {
	for _, m := range p.mutexes {
		p.joinOpenings(m)
		m.grantAtEnds()
	}
	for _, s := range semaphoresOf(p.threads) {
		if c := p.channelOf(s); c != nil {
			p.adopt(c)
			p.semaphores[s.lock] = true
		}
	}
	p.forOperations(true, p.findCounted)
	p.forOperations(true, p.findLoan)
	p.forOperations(true, p.findBulk)
	p.forOperations(false, p.findCounted)

	// Threads that all take equally often may only be told to start, and then share an index.
	p.dealChannels(func(c *channel) bool { return !isEven(c.takes) })
	p.forOperations(false, p.dealIndex)
	p.dealChannels(func(c *channel) bool { return len(countsOf(c.takes)) > 1 })

	p.forOperations(true, p.findOrdered)
	p.forOperations(true, p.findLoneTaker)
	p.forOperations(false, p.findLoneTaker)
	p.dealChannels(p.isCollected)
	p.dealChannels(func(c *channel) bool { return c.initial == 0 && c.mutex != nil && c.mutex.isMerged() })
	p.forOperations(true, p.doubtSharedWait)
	p.doubtMailboxes()
}

// forOperations visits the operations that have waited, or those that have not, unless they are explained.
func (p *process) forOperations(hasWaited bool, visit func(*mutex, *operation)) {
	for _, m := range p.mutexes {
		if m.isLockLike() {
			continue
		}
		for _, o := range m.operations[:min(len(m.operations), mostOperations)] {
			mayTake := hasWaited || !o.isPerObject && len(o.sections) >= fewestTakes && (!o.isGiver() || p.onlyFreesPlaces(o))
			if o.hasWaited == hasWaited && mayTake && !o.isTaker() {
				visit(m, o)
			}
		}
	}
}

// onlyFreesPlaces reports whether an operation makes room in a bounded queue, and its threads take from no known one. It is then
// the get of a queue that was never empty.
func (p *process) onlyFreesPlaces(o *operation) bool {
	threads := countsOf(o.sections)
	isOfThreads := func(s *section) bool { return threads[s.ask.Thread] > 0 }
	isOwn := func(h *hold) bool { return h.section.operation == o }
	return o.isGiver() && !slices.ContainsFunc(p.channels, func(c *channel) bool {
		return c.hasItems() && (slices.ContainsFunc(c.takes, isOfThreads) || slices.ContainsFunc(c.gives, isOwn))
	})
}

func (p *process) dealChannels(isWanted func(*channel) bool) {
	for _, c := range p.channels {
		if isWanted(c) {
			p.dealChannel(c)
		}
	}
}

// findCounted asks more of an operation that never waited, since a count may fit by chance: its threads must have no other
// source of work.
func (p *process) findCounted(m *mutex, o *operation) {
	if m.isMerged() || !o.hasWaited && !o.isGiver() && p.hasSource(o) {
		return
	}
	if c := countedChannel(m, o); c != nil && (o.hasWaited || c.isMainTraffic()) {
		p.adopt(c)
	}
}

// isMainTraffic reports whether no other channel has the same gives, and no operation of its mutex is far busier.
func (c *channel) isMainTraffic() bool {
	isBusier := func(o *operation) bool { return len(o.sections) > 2*len(c.takes) }
	return !slices.ContainsFunc(c.mutex.operations, isBusier) && !slices.ContainsFunc(c.givers(), func(s *section) bool { return s.isGive })
}

// hasSource reports whether an operation's threads wait for something else about as often, which then brings their work.
func (p *process) hasSource(o *operation) bool {
	threads := countsOf(o.sections)
	return slices.ContainsFunc(p.waits(), func(waits []*section) bool {
		count := 0
		for thread, own := range countsOf(waits) {
			if threads[thread] > 0 && waits[0].operation != o {
				count += own
			}
		}
		return 2*count >= totalOf(o.sections)
	})
}

// findBulk looks for a queue with several workers. Threads that take one turn each for every give are in step, as at a barrier.
func (p *process) findBulk(m *mutex, o *operation) {
	workers := countsOf(o.sections)
	if len(workers) < 2 {
		return
	}
	for _, asks := range p.askers(m, o) {
		known := p.pausesAmong(asks, o)
		var stints []stint
		for _, own := range byThread(asks) {
			if workers[own[0].ask.Thread] > 0 {
				stints = append(stints, own)
			} else if helping := split(own, known.lieBetween); len(helping) < len(own) {
				p.addOpenings(m, helping, known)
				stints = append(stints, helping...)
			}
		}
		c := p.bulkChannel(m, o, stints)
		if c == nil || len(c.served()) < fewestTakes || len(c.gives) == 0 && len(o.signalled) > 0 && isEven(o.sections) {
			continue
		}
		if isInStep := isEven(o.sections) && totalOf(o.sections) <= len(workers)*(totalOf(c.givers())+1); !isInStep {
			p.adopt(c)
			return
		}
	}
}

func (p *process) findLoan(m *mutex, o *operation) {
	if c := loanChannel(m, o); c != nil {
		p.adopt(c)
	}
}

func (p *process) findOrdered(m *mutex, o *operation) {
	if c := p.orderedChannel(m, o); c != nil {
		p.adopt(c)
	}
}

// findLoneTaker looks for one thread that takes what came in bulk, or in sections that are merged. One that
// takes the results of jobs may need them in any order, so it is left to linkConditions.
func (p *process) findLoneTaker(m *mutex, o *operation) {
	if len(countsOf(o.sections)) > 1 || o.isPerObject || len(o.sections) <= fewestTakes || !o.hasWaited && p.hasSource(o) {
		return
	}
	c := p.bulkChannel(m, o, []stint{o.sections})
	if c == nil || len(c.gives) == 0 || !m.isMerged() && p.jobAt(p.changedAt(c.gives[0])) != nil {
		return
	}
	if c.gives[0].order > c.takes[0].order() {
		c.initial = 1 // or more: it takes places
	}
	comesLater := c.initial == 0 && c.gives[len(c.gives)-1].order < stint(c.takes).last().order()
	if totalOf(c.takes)+c.closings() >= totalOf(c.givers()) && (o.hasWaited || comesLater) {
		p.adopt(c)
	}
}

// isCollected reports whether one thread takes the items of several as they come, and hands nothing on. Each item then keeps
// its own time, in whatever order they come.
func (p *process) isCollected(c *channel) bool {
	if len(countsOf(c.takes)) > 1 || !c.isInterchangeable() || c.initial > 0 || !p.mayChangeOrder(c.givers()) {
		return false
	}
	serving := spansOf([]stint{c.takes})
	handsOn := func(other *channel) bool {
		return other.hasItems() && slices.ContainsFunc(other.gives, func(h *hold) bool { return serving.overlap(h.begin, h.begin) })
	}
	return !slices.ContainsFunc(p.channels, handsOn)
}
