package pools

import (
	"cmp"
	"slices"
	"sort"

	"github.com/pathtune/pathtune/trace/internal/mpi/timeline"
)

// semaphore is the calls of one, each as a section with one hold.
type semaphore struct {
	lock         timeline.Lock
	waits, posts []*hold
}

// semaphoresOf returns those of a process, as they first turn up.
func semaphoresOf(threads []*timeline.Thread) (semaphores []*semaphore) {
	byLock := map[timeline.Lock]*semaphore{}
	semaphoreOf := func(use timeline.LockCall) *semaphore {
		if byLock[use.Lock] == nil {
			byLock[use.Lock] = &semaphore{lock: use.Lock}
			semaphores = append(semaphores, byLock[use.Lock])
		}
		return byLock[use.Lock]
	}
	for _, thread := range threads {
		for _, use := range thread.Meetings.Lowered {
			found := semaphoreOf(use)
			found.waits = append(found.waits, holdOf(thread, use))
		}
		for _, use := range thread.Meetings.Posted {
			found := semaphoreOf(use)
			found.posts = append(found.posts, holdOf(thread, use))
		}
	}
	return semaphores
}

func holdOf(thread *timeline.Thread, use timeline.LockCall) *hold {
	call := thread.Point(use.Call)
	h := &hold{begin: call, release: call, order: use.Order}
	h.section = &section{ask: call, grant: call, leave: call, holds: []*hold{h}, site: use.Site, place: use.Place}
	h.section.count = 1 + int(use.Merged)
	return h
}

// channelOf returns nil for a semaphore that is hardly used, or was set up anew during the run. So it does for a lock, which
// each thread gives back itself, for a limit on the threads that are started, and for a barrier, which the same threads wait
// for and post to in rounds.
func (p *process) channelOf(s *semaphore) *channel {
	slices.SortStableFunc(s.posts, func(a, b *hold) int { return cmp.Compare(a.order, b.order) })
	slices.SortStableFunc(s.waits, func(a, b *hold) int {
		return cmp.Or(cmp.Compare(a.order, b.order), cmp.Compare(p.run.Exit(a.begin), p.run.Exit(b.begin)))
	})

	c := &channel{gives: s.posts}
	for _, wait := range s.waits {
		source := sort.Search(len(s.posts), func(i int) bool { return s.posts[i].order >= wait.order }) - 1
		c.addTakeFrom(wait.section, source)
		if source < 0 {
			c.initial += wait.section.count
		}
	}
	limitsThreads := c.initial > 1 && len(p.run.Threads[s.waits[0].begin.Thread].Meetings.Creates) >= len(c.takes)-c.initial
	if len(c.takes) < fewestTakes || alternate(c.takes, c.givers()) || limitsThreads {
		return nil
	}

	c.isCounted = !isMerged(c.takes) && !isMerged(c.givers())
	for i, take := range c.takes[min(c.initial, len(c.takes)):] {
		if c.isCounted && c.sources[take] != i {
			return nil
		}
	}
	if c.initial == 0 && isEven(c.takes) && areAmong(c.givers(), c.takes) {
		return nil
	}
	return c
}

// areAmong reports whether the threads of some sections all have some of the others too.
func areAmong(sections, others []*section) bool {
	counts := countsOf(others)
	return !slices.ContainsFunc(sections, func(s *section) bool { return counts[s.ask.Thread] == 0 })
}
