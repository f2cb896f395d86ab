package match

import (
	"cmp"
	"maps"
	"slices"
	"sort"

	"github.com/pathtune/pathtune/internal/graph"
	"github.com/pathtune/pathtune/trace/internal/mpi/catalog"
	"github.com/pathtune/pathtune/trace/internal/mpi/timeline"
)

// release is a thread's release of a lock, its signal of a condition, or its post to a semaphore.
type release struct {
	call     timeline.Point
	order    uint32
	held     int64
	isShared bool
}

// releases has those of one process. Each lock's are in order once they are sorted.
type releases map[timeline.Lock][]release

func (r releases) add(thread *timeline.Thread, use timeline.LockCall) {
	r[use.Lock] = append(r[use.Lock], release{call: thread.Point(use.Call), order: use.Order, held: use.Held, isShared: use.IsShared})
}

func (r releases) sort() {
	for _, ofLock := range r {
		slices.SortStableFunc(ofLock, func(a, b release) int { return cmp.Compare(a.order, b.order) })
	}
}

// before returns the last of a lower order than an acquisition.
func (r releases) before(use timeline.LockCall) (_ release, exists bool) {
	ofLock := r[use.Lock]
	earlier := sort.Search(len(ofLock), func(i int) bool { return ofLock[i].order >= use.Order })
	if earlier == 0 {
		return release{}, false
	}
	return ofLock[earlier-1], true
}

// linkLocks makes a thread follow the holder before it. A faster run may take the lock in another order. So that holds only
// where the lock hands on a turn, or where the two nearly met: the lock had been free for less than it had been held.
// That limit is a judgement.
func linkLocks(links *linker, threads []*timeline.Thread) {
	released := releases{}
	handsOnTurn := map[timeline.Lock]bool{}
	for _, thread := range threads {
		for _, use := range thread.Meetings.Released {
			released.add(thread, use)
		}
		for _, use := range thread.Meetings.Acquired {
			if use.TakesTurn {
				handsOnTurn[use.Lock] = true
			}
		}
	}
	released.sort()
	forReaders, forWriters := released.inTheWay(links.run)

	for _, thread := range threads {
		for _, use := range thread.Meetings.Acquired {
			holders := forWriters
			if use.IsShared {
				holders = forReaders
			}
			previous, exists := holders.before(use)
			switch {
			case !exists:
			case handsOnTurn[use.Lock]:
				links.link(thread.Point(use.Call), previous.call, graph.ThreadEdge, ifInTime)
			case thread.Entry(use.Call)-links.run.Entry(previous.call) < previous.held:
				links.link(thread.Point(use.Call), previous.call, kindOfHandover(thread, use), ifInTime)
			}
		}
	}
}

// inTheWay is for read-write locks. A reader follows the writer before it, and a writer whichever holder let go last.
func (r releases) inTheWay(run *timeline.Run) (forReaders, forWriters releases) {
	forReaders = maps.Clone(r)
	forWriters = maps.Clone(r)
	isOfReader := func(released release) bool { return released.isShared }
	for lock, all := range r {
		if !slices.ContainsFunc(all, isOfReader) {
			continue
		}
		forReaders[lock] = slices.DeleteFunc(slices.Clone(all), isOfReader)
		latest := slices.Clone(all)
		for i := 1; i < len(latest); i++ {
			if run.Entry(latest[i-1].call) > run.Entry(latest[i].call) {
				latest[i] = latest[i-1]
				latest[i].order = all[i].order
			}
		}
		forWriters[lock] = latest
	}
	return forReaders, forWriters
}

// kindOfHandover takes the wait for a condition that a pattern has explained for no wait for the lock.
func kindOfHandover(thread *timeline.Thread, use timeline.LockCall) graph.EdgeKind {
	switch {
	case thread.Sites[use.Site].Function.Trait == catalog.ConditionWait:
		return graph.QueueEdge
	case use.KeepsOrder:
		return graph.OrderedLockEdge
	}
	return graph.LockEdge
}

// linkWakings makes a wait for a semaphore follow the post that it needs, and one for a condition the signal that came
// during it. The latter matters where the recorder has merged the release of the mutex.
func linkWakings(links *linker, threads []*timeline.Thread) {
	wakings := releases{}
	for _, thread := range threads {
		for _, post := range thread.Meetings.Posted {
			wakings.add(thread, post)
		}
		for _, signal := range thread.Meetings.Signals {
			wakings.add(thread, signal.LockCall)
		}
	}
	wakings.sort()

	for _, thread := range threads {
		for _, wait := range thread.Meetings.Lowered {
			if post, exists := wakings.before(wait); exists {
				links.link(thread.Point(wait.Call), post.call, graph.ThreadEdge, ifInTime)
			}
		}
		for _, wait := range thread.Meetings.ConditionWaits {
			signal, exists := wakings.before(wait.LockCall)
			if exists && wait.TakesTurn && links.run.Entry(signal.call) > thread.Entry(wait.Call) {
				links.link(thread.Point(wait.Call), signal.call, graph.ThreadEdge, ifInTime)
			}
		}
	}
}
