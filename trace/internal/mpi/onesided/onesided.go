package onesided

import (
	"slices"
	"sort"

	"github.com/pathtune/pathtune/internal/graph"
	"github.com/pathtune/pathtune/trace/internal/mpi/dealing"
	"github.com/pathtune/pathtune/trace/internal/mpi/timeline"
)

// shortestWaitSeconds is as in package match: what happens elsewhere within so short a time is no cause of a call's return.
const shortestWaitSeconds = 10e-6

// finder has what the steps find out about one run.
type finder struct {
	run          *timeline.Run
	plan         *dealing.Plan
	shortestWait int64

	locks []*lock
	// lockedUntil has, for a call that has waited for a lock, when that was released.
	lockedUntil map[timeline.Point]int64
	// progress has each thread's waits for a target, in order.
	progress [][]wait
	// dealt has, for each thread, the stretches in which it takes jobs from a counter, in order.
	dealt [][]stretch
}

// wait is a call that has waited for so many ticks, until another was entered.
type wait struct {
	call, cause timeline.Point
	ticks       int64
}

// stretch is the calls or the tasks of a thread, from the first to the last.
type stretch struct {
	first, last uint32
}

// Find adds the locks and the counters of a run to its plan, and the waits for a target. It counts the time that each thread
// polls.
func Find(run *timeline.Run, plan *dealing.Plan) {
	if !slices.ContainsFunc(run.Threads, func(thread *timeline.Thread) bool { return len(thread.WindowCalls) > 0 }) {
		return
	}
	f := &finder{
		run:          run,
		plan:         plan,
		shortestWait: run.Catalog.Clock.Ticks(shortestWaitSeconds),
		lockedUntil:  map[timeline.Point]int64{},
		progress:     make([][]wait, len(run.Threads)),
		dealt:        make([][]stretch, len(run.Threads)),
	}
	f.findLocks()
	f.findWaitsForProgress()
	f.dealCounters()
	f.linkProgress()
	f.addLocks()
	f.countPolling()
}

// isDealt reports whether a thread takes jobs from a counter anywhere within a stretch.
func (f *finder) isDealt(thread int32, within stretch) bool {
	dealt := f.dealt[thread]
	next := sort.Search(len(dealt), func(i int) bool { return dealt[i].last >= within.first })
	return next < len(dealt) && dealt[next].first <= within.last
}

func (f *finder) link(waits []wait, kind graph.EdgeKind) {
	for _, waited := range waits {
		f.plan.After(waited.call, waited.cause, kind)
	}
}

func ticksOf(waits []wait) (ticks int64) {
	for _, waited := range waits {
		ticks += waited.ticks
	}
	return ticks
}
