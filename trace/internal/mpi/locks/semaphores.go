package locks

import (
	"cmp"
	"slices"

	"github.com/pathtune/pathtune/internal/graph"
	"github.com/pathtune/pathtune/internal/replay/queueing"
	"github.com/pathtune/pathtune/trace/internal/mpi/dealing"
	"github.com/pathtune/pathtune/trace/internal/mpi/timeline"
)

// semaphoreCall is a wait or a post.
type semaphoreCall struct {
	timeline.LockCall
	thread *timeline.Thread
	isPost bool
}

func (c semaphoreCall) point() timeline.Point { return c.thread.Point(c.Call) }

// semaphore has the calls of each thread in their order, and the threads one after another.
type semaphore struct {
	id    timeline.Lock
	calls []semaphoreCall
	// firstValue is as much of it as was ever used.
	firstValue int
	hasMerged  bool
}

// findLimits takes the semaphores that limit how many may be at work out of the threads' lists of semaphores.
func (p *process) findLimits() {
	explained := map[timeline.Lock]bool{}
	for _, s := range p.semaphores() {
		switch {
		case s.firstValue == 0 || s.hasMerged:
		case s.isGivenBackByTakers():
			p.makeLockOf(s)
			explained[s.id] = true
		default:
			explained[s.id] = p.addThrottle(s)
		}
	}
	if len(explained) == 0 {
		return
	}

	isExplained := func(use timeline.LockCall) bool { return explained[use.Lock] }
	byCall := func(a, b timeline.LockCall) int { return cmp.Compare(a.Call, b.Call) }
	for _, thread := range p.threads {
		meetings := &thread.Meetings
		meetings.Lowered = slices.DeleteFunc(meetings.Lowered, isExplained)
		meetings.Posted = slices.DeleteFunc(meetings.Posted, isExplained)
		slices.SortStableFunc(meetings.Acquired, byCall)
		slices.SortStableFunc(meetings.Released, byCall)
	}
}

func (p *process) semaphores() (all []*semaphore) {
	byID := map[timeline.Lock]*semaphore{}
	for _, thread := range p.threads {
		for _, call := range semaphoreCallsOf(thread) {
			s := byID[call.Lock]
			if s == nil {
				s = &semaphore{id: call.Lock}
				byID[call.Lock] = s
				all = append(all, s)
			}
			s.calls = append(s.calls, call)
			s.hasMerged = s.hasMerged || call.Merged > 0
			if !call.isPost && call.Order <= 1 {
				s.firstValue++
			}
		}
	}
	return all
}

func semaphoreCallsOf(thread *timeline.Thread) (calls []semaphoreCall) {
	for _, wait := range thread.Meetings.Lowered {
		calls = append(calls, semaphoreCall{LockCall: wait, thread: thread})
	}
	for _, post := range thread.Meetings.Posted {
		calls = append(calls, semaphoreCall{LockCall: post, thread: thread, isPost: true})
	}
	slices.SortStableFunc(calls, func(a, b semaphoreCall) int { return cmp.Compare(a.Call, b.Call) })
	return calls
}

// isGivenBackByTakers reports whether every thread waits and posts in turn.
func (s *semaphore) isGivenBackByTakers() bool {
	for pair := range slices.Chunk(s.calls, 2) {
		if len(pair) < 2 || pair[0].isPost || !pair[1].isPost || pair[0].thread != pair[1].thread {
			return false
		}
	}
	return true
}

func (p *process) makeLockOf(s *semaphore) {
	p.lockOf(s.id).size = s.firstValue
	for pair := range slices.Chunk(s.calls, 2) {
		thread := pair[0].thread
		acquisition := pair[0].LockCall
		release := pair[1].LockCall
		acquisition.TakesTurn = false
		release.Held = thread.Entry(release.Call) - thread.Exit(acquisition.Call)
		thread.Meetings.Acquired = append(thread.Meetings.Acquired, acquisition)
		thread.Meetings.Released = append(thread.Meetings.Released, release)
	}
}

// addThrottle is for one thread that waits before it starts each job, while others post as they finish them.
// Whichever ends first then frees it. It reports whether the semaphore is such a one.
func (p *process) addThrottle(s *semaphore) bool {
	waits := slices.DeleteFunc(slices.Clone(s.calls), func(c semaphoreCall) bool { return c.isPost })
	posts := slices.DeleteFunc(slices.Clone(s.calls), func(c semaphoreCall) bool { return !c.isPost })
	if !isThrottle(waits, posts, s.firstValue) {
		return false
	}
	slices.SortStableFunc(posts, func(a, b semaphoreCall) int { return cmp.Compare(a.Order, b.Order) })
	var held int64
	for i, post := range posts[:min(len(posts), len(waits))] {
		held += p.run.Entry(post.point()) - p.run.Exit(waits[i].point())
	}
	if !p.plan.IsNoteworthy(held) {
		return false
	}

	name := "the semaphore in " + callerOf(waits[0].thread, waits[0].Site)
	pool := p.plan.AddPool(queueing.Pool{Name: name, Kind: queueing.Places, Size: s.firstValue})
	for i, wait := range waits {
		p.plan.Take(wait.point(), pool, dealing.Turn{})
		if i >= s.firstValue {
			p.plan.After(wait.point(), posts[i-s.firstValue].point(), graph.QueueEdge)
		}
	}
	posters := map[*timeline.Thread]bool{}
	for _, post := range posts {
		p.plan.Give(post.point(), pool)
		posters[post.thread] = true
	}
	p.detachBegins(posters)
	return true
}

// isThrottle also checks that the calls add up. They do not if the program has set the semaphore up anew.
func isThrottle(waits, posts []semaphoreCall, firstValue int) bool {
	if firstValue < 2 || len(waits) <= firstValue || len(waits) > firstValue+len(posts) {
		return false
	}
	waiter := waits[0].thread
	for i, wait := range waits {
		if wait.thread != waiter || int(wait.Order) != max(i-firstValue+2, 0) {
			return false
		}
	}
	hasSeveralPosters := posts[0].thread != posts[len(posts)-1].thread
	return hasSeveralPosters && !slices.ContainsFunc(posts, func(post semaphoreCall) bool { return post.thread == waiter })
}

// detachBegins lets a new thread begin once it is created. In the record it has the processor of one that had ended by then.
func (p *process) detachBegins(threads map[*timeline.Thread]bool) {
	for _, thread := range p.threads {
		if !threads[thread] {
			continue
		}
		for _, begin := range thread.Meetings.Begins {
			p.plan.Detach(thread.Point(begin.Call))
		}
	}
}
