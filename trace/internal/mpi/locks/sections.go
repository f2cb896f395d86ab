package locks

import (
	"slices"

	"github.com/pathtune/pathtune/internal/graph"
	"github.com/pathtune/pathtune/trace/internal/mpi/timeline"
)

// section is the time for which a thread holds a lock.
type section struct {
	thread             *timeline.Thread
	site               timeline.SiteID // of the acquisition
	acquired, released uint32          // calls
	// takenAt is the call after which a replay takes the lock. It is `acquired`, unless several are taken together.
	takenAt  uint32
	merged   uint32
	isShared bool
	// isLeftOut is set if it takes nothing in a replay.
	isLeftOut bool
	// inner has the locks that the thread goes on to wait for while it holds this one.
	inner []*lock
}

func (s *section) ticks() int64 { return s.thread.Entry(s.released) - s.thread.Exit(s.acquired) }

// waited returns how long the acquisition took.
func (s *section) waited() int64 { return s.thread.Exit(s.acquired) - s.thread.Entry(s.acquired) }

// openSection is one whose release is still to come.
type openSection struct {
	section
	lock  *lock
	order uint32 // of its latest acquisition
	depth int    // of a lock that its holder may take again
}

// deepestNest bounds the work for each call. A thread that holds more at once has most likely released some unseen.
const deepestNest = 16

// pairer goes through one thread's calls of locks in their order.
type pairer struct {
	process *process
	thread  *timeline.Thread
	open    []openSection
	used    map[*lock]bool
	// heldAtStart counts the locks that it seems to have taken before the record begins.
	heldAtStart int
}

func (p *process) addSections(thread *timeline.Thread) {
	pairs := pairer{process: p, thread: thread, used: map[*lock]bool{}}
	acquired := thread.Meetings.Acquired
	for _, use := range acquired {
		l := pairs.lockOf(use)
		l.handsOnTurn = l.handsOnTurn || use.TakesTurn
	}

	for _, release := range thread.Meetings.Released {
		// A wait for a condition releases first, and then acquires.
		for ; len(acquired) > 0 && acquired[0].Call < release.Call; acquired = acquired[1:] {
			pairs.acquire(acquired[0])
		}
		// Other tracers put a whole section into one call, which leaves no task to hold the lock.
		if len(acquired) > 0 && areOfOneCallAndTurn(acquired[0], release) {
			acquired = acquired[1:]
			continue
		}
		pairs.release(release)
	}
}

func areOfOneCallAndTurn(a, b timeline.LockCall) bool {
	return a.Call == b.Call && a.Lock == b.Lock && a.Order == b.Order
}

func (p *pairer) lockOf(use timeline.LockCall) *lock {
	l := p.process.lockOf(use.Lock)
	if !p.used[l] {
		p.used[l] = true
		l.threads++
	}
	return l
}

func (p *pairer) find(id timeline.Lock) int {
	return slices.IndexFunc(p.open, func(open openSection) bool { return open.lock.id == id })
}

func (p *pairer) acquire(use timeline.LockCall) {
	l := p.lockOf(use)
	if at := p.find(use.Lock); at >= 0 {
		if use.Order-p.open[at].order <= 1 { // Nobody else had it between.
			p.open[at].order = use.Order
			p.open[at].depth++
			return
		}
		p.open = slices.Delete(p.open, at, at+1)
	}
	if len(p.open) == deepestNest {
		p.open = slices.Delete(p.open, 0, 1)
	}

	begun := section{thread: p.thread, site: use.Site, acquired: use.Call, takenAt: use.Call, merged: use.Merged, isShared: use.IsShared}
	if p.completesSet(use) {
		begun.takenAt = p.open[len(p.open)-1].takenAt
	}
	for i := range p.open {
		if outer := &p.open[i]; outer.takenAt != begun.takenAt && !slices.Contains(outer.inner, l) {
			outer.inner = append(outer.inner, l)
		}
	}
	p.open = append(p.open, openSection{section: begun, lock: l, order: use.Order})
}

// shortestWork is the time, in seconds, from which there may be more than bookkeeping between two calls. It is a judgement:
// the recorder has taken 0.09 ms there, to unwind a stack for the first time.
const shortestWork = 1e-3

// completesSet reports whether a lock was only tried, right after another was taken. That is how std::lock gets several
// in any order: if one is busy it lets go of all. So it takes them together.
func (p *pairer) completesSet(use timeline.LockCall) bool {
	if len(p.open) == 0 || p.open[len(p.open)-1].acquired != use.Call-1 {
		return false
	}
	gap := p.process.run.Catalog.Clock.Seconds(p.thread.Entry(use.Call) - p.thread.Exit(use.Call-1))
	function := p.thread.Sites[use.Site].Function
	return gap < shortestWork && function.MayWait() && function.Role == graph.ThreadRuntime
}

func (p *pairer) release(use timeline.LockCall) {
	at := p.find(use.Lock)
	switch {
	case at < 0 && p.wasHeldAtStart(use):
		p.releaseHeldAtStart(use)
	case at < 0:
		p.process.lockOf(use.Lock).isUnseen[use.Order] = true
	case p.open[at].depth > 0:
		p.open[at].depth--
	default:
		closed := p.open[at]
		closed.released = use.Call
		closed.lock.sections = append(closed.lock.sections, closed.section)
		p.open = slices.Delete(p.open, at, at+1)
	}
}

// wasHeldAtStart takes a release whose acquisition is not in the record. The recorder notes none before a process starts
// its first thread, so the lock's first turn was held from then on. Of any other, nothing is known.
func (p *pairer) wasHeldAtStart(use timeline.LockCall) bool {
	creates := p.thread.Meetings.Creates
	isFirstTurn := use.Order == 1 && p.thread == p.process.threads[0] && len(creates) > 0 && creates[0].Call < use.Call
	return isFirstTurn && p.heldAtStart < deepestNest // Beyond that, it is rather the first user of a lock for each object.
}

func (p *pairer) releaseHeldAtStart(use timeline.LockCall) {
	p.heldAtStart++
	l := p.lockOf(use)
	began := p.thread.Meetings.Creates[0].Call
	held := section{thread: p.thread, site: use.Site, acquired: began, takenAt: began, released: use.Call}
	isInner := map[*lock]bool{}
	for _, other := range p.thread.Meetings.Acquired {
		if other.Call >= use.Call {
			break
		}
		if inner := p.process.lockOf(other.Lock); !isInner[inner] {
			isInner[inner] = true
			held.inner = append(held.inner, inner)
		}
	}
	l.sections = append(l.sections, held)
}
