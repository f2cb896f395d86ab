package pools

import (
	"github.com/pathtune/pathtune/trace/internal/mpi/catalog"
	"github.com/pathtune/pathtune/trace/internal/mpi/timeline"
)

// profile has the time of each of the user's functions.
type profile map[*catalog.Function]int64

func (p profile) total() (sum int64) {
	for _, ticks := range p {
		sum += ticks
	}
	return sum
}

// jobFunctionShare is how much of the jobs' time makes a function one of theirs. Less may be a stray sample.
const jobFunctionShare = 0.02

// ticksLike returns the time in those functions that matter in some jobs.
func (p profile) ticksLike(jobs profile) (sum int64) {
	least := jobFunctionShare * float64(jobs.total())
	for function, ticks := range p {
		if float64(jobs[function]) >= least {
			sum += ticks
		}
	}
	return sum
}

// workOf returns what was run in the jobs of some stints, and before and after each as far as the nearest pause.
func (p *process) workOf(stints []stint, known pauses) (jobs profile, before, after []profile) {
	jobs = profile{}
	for _, asks := range stints {
		thread := p.run.Threads[asks.thread()]
		first := asks[0].ask
		last := asks.last().leave
		since, _ := known.around(first)
		_, until := known.around(last)
		if since == timeline.NoCall {
			since = 0
		} else {
			since++
		}
		before = append(before, p.addTasks(profile{}, thread, since, first.Call))
		p.addTasks(jobs, thread, first.Call+1, last.Call)
		after = append(after, p.addTasks(profile{}, thread, last.Call+1, min(until, thread.Steps()-1)))
	}
	return jobs, before, after
}

// addTasks adds a thread's tasks from first to last.
func (p *process) addTasks(times profile, thread *timeline.Thread, first, last uint32) profile {
	if p.work[thread.Index] == nil {
		p.work[thread.Index] = thread.Work.ByStep(thread.Steps())
	}
	for task := first; task <= last; task++ {
		for _, self := range p.work[thread.Index][task] {
			if function := thread.Sites[self.Key.Site()].Function; function.IsCode() {
				times[function] += self.Ticks
			}
		}
	}
	return times
}

// jobsAround says for each stint whether the worker runs what looks like one more job before it, and after it.
// Setting up a thread may take as long, but runs other functions.
func (p *process) jobsAround(stints []stint, known pauses, sizes jobSizes) (hasBefore, hasAfter []bool) {
	jobs, before, after := p.workOf(stints, known)
	for i, asks := range stints {
		last := asks.last()
		hasBefore = append(hasBefore, before[i].ticksLike(jobs) >= sizes.smallest)
		hasAfter = append(hasAfter, !last.isEndless && after[i].ticksLike(jobs) >= sizes.smallest*int64(max(last.count, 1)))
	}
	return hasBefore, hasAfter
}

// sameWorkShare is how much of a thread's time must lie in the functions of others, for it to have the same kind of jobs.
// It is low, since one heavy job may take most of that time.
const sameWorkShare = 0.1

// worksLike reports whether one thread runs the same functions between its sections as some others do between theirs.
func (p *process) worksLike(own stint, others []*section) bool {
	ownJobs, _, _ := p.workOf([]stint{own}, nil)
	otherJobs, _, _ := p.workOf(stintsByThread(others), nil)
	return float64(ownJobs.ticksLike(otherJobs)) > sameWorkShare*float64(ownJobs.total())
}

// isSameCode reports whether two sections lock in one line of one function, whoever called that.
func (p *process) isSameCode(a, b *section) bool {
	directCaller := func(s *section) timeline.Site {
		sites := p.run.Threads[s.ask.Thread].Sites
		if caller := sites[s.site].Caller; caller != timeline.NoSite {
			return sites[caller]
		}
		return sites[s.site]
	}
	isSame := func(one, other timeline.Site) bool { return one.Function == other.Function && one.At == other.At }
	return isSame(directCaller(a), directCaller(b)) && isSame(p.callerOf(a), p.callerOf(b))
}

// callerOf returns the innermost site of the user's own code from which a section was begun, or else the site of its call.
func (p *process) callerOf(s *section) timeline.Site {
	sites := p.run.Threads[s.ask.Thread].Sites
	for site := sites[s.site].Caller; site != timeline.NoSite; site = sites[site].Caller {
		if p.run.Catalog.IsOwn(sites[site].Function) {
			return sites[site]
		}
	}
	return sites[s.site]
}

func (p *process) functionOf(s *section) string { return p.callerOf(s).Function.Name }
