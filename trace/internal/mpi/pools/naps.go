package pools

import (
	"slices"

	"github.com/pathtune/pathtune/trace/internal/mpi/catalog"
	"github.com/pathtune/pathtune/trace/internal/mpi/timeline"
)

// manyNaps is from how many a loop may be polling although another function makes its sleeps. It is a judgement: with fewer, others
// end too often during the last one by chance.
const manyNaps = 20

// pollingLoop is the naps of a thread between which it only looks at something.
type pollingLoop []timeline.Naps

func (l pollingLoop) last() timeline.Naps { return l[len(l)-1] }

func (l pollingLoop) count() (sum int) {
	for _, naps := range l {
		sum += naps.Count
	}
	return sum
}

func (l pollingLoop) ticks() (sum int64) {
	for _, naps := range l {
		sum += naps.Ticks
	}
	return sum
}

// loopsOf leaves out those in which a thread does more than look, such as a producer that sleeps between its puts.
func (p *process) loopsOf(thread *timeline.Thread) (loops []pollingLoop) {
	if len(thread.Meetings.Naps) == 0 {
		return nil
	}
	acts := p.actsOf(thread)
	for _, naps := range thread.Meetings.Naps {
		last := len(loops) - 1
		if last >= 0 && naps.GoesOn {
			if _, next := acts.around(thread.Point(loops[last].last().Call)); next >= naps.Call {
				loops[last] = append(loops[last], naps)
				continue
			}
		}
		loops = append(loops, pollingLoop{naps})
	}
	return slices.DeleteFunc(loops, func(loop pollingLoop) bool {
		return loop.count() < timeline.FewestNaps || loop.last().Call >= thread.Steps()-1
	})
}

// actsOf returns the calls in which a thread does something for others, or waits for them.
func (p *process) actsOf(thread *timeline.Thread) pauses {
	calls := slices.Clone(p.pauses[thread.Index])
	for _, signal := range thread.Meetings.Signals {
		calls = append(calls, signal.Call)
	}
	for _, wait := range thread.Meetings.FutexWaits {
		calls = append(calls, wait.Call)
	}
	for _, c := range p.channels {
		for _, s := range slices.Concat(c.takes, c.givers()) {
			if s.ask.Thread == thread.Index {
				calls = append(calls, s.ask.Call)
			}
		}
	}
	slices.Sort(calls)
	return pauses{thread.Index: calls}
}

// seemsToPoll tells a loop that waits from a thread's share of some jobs that sleep.
func (p *process) seemsToPoll(thread *timeline.Thread, loop pollingLoop) bool {
	own, isDirect := p.loopAround(thread, timeline.SiteID(loop.last().Key.Site()))
	if !isDirect && loop.count() < manyNaps {
		return false
	}
	for _, other := range p.threads {
		for _, site := range other.Sites {
			if other == thread || site.Function.Trait != catalog.Sleep || site.Caller == timeline.NoSite {
				continue
			}
			if theirs, _ := p.loopAround(other, site.Caller); theirs.Function == own.Function && theirs.At == own.At {
				return false
			}
		}
	}
	return true
}

// loopAround returns the nearest place of the user's on a path that lies in a loop, and whether no function of theirs is nearer.
// If no loop is known, it returns the end of the path.
func (p *process) loopAround(thread *timeline.Thread, end timeline.SiteID) (_ timeline.Site, isDirect bool) {
	isDirect = true
	for id := end; id != timeline.NoSite; id = thread.Sites[id].Caller {
		site := thread.Sites[id]
		if !p.run.Catalog.IsOwn(site.Function) {
			continue
		}
		if site.At.Loop.IsKnown() {
			return site, isDirect
		}
		isDirect = false
	}
	return thread.Sites[end], false
}

// skipWatching drops the sleeps of each thread that only looks on until it is told to stop, as one does that shows the progress.
// As work, they would take as long as the run did, however fast the rest became.
func (p *process) skipWatching() {
	for _, thread := range p.threads[1:] {
		for _, loop := range p.loopsOf(thread) {
			join, isJoined := p.joinOf(thread)
			if !isJoined || !p.seemsToPoll(thread, loop) {
				continue
			}
			end := thread.Meetings.Ends[0].Call
			isStopped := loop.last().LastLook <= p.run.Entry(join) && p.run.Entry(join) <= thread.Entry(end)
			if !isStopped || !onlyLocksBetween(thread, loop.last().Call, end) {
				p.plan.SleptTicks += loop.ticks()
				continue
			}
			thread.CutOut(loop, end)
			thread.Work = thread.Work.Without(loop)
			thread.Timeouts = append(thread.Timeouts, end)
		}
	}
}

// joinOf returns the call that has waited for a thread's end.
func (p *process) joinOf(thread *timeline.Thread) (_ timeline.Point, isJoined bool) {
	if len(thread.Meetings.Ends) != 1 {
		return timeline.Point{}, false
	}
	for _, joiner := range p.threads {
		for _, join := range joiner.Meetings.Joins {
			if join.Of == thread.Meetings.Ends[0].Of {
				return joiner.Point(join.Call), true
			}
		}
	}
	return timeline.Point{}, false
}
