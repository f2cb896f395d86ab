package pools

import (
	"cmp"
	"maps"
	"slices"
)

// dealIndex makes a crew of threads that take their jobs under a mutex without ever waiting: from an index, or from a queue
// that was filled before. No count can prove that, so it goes by the shape of their loops.
func (p *process) dealIndex(m *mutex, first *operation) {
	for _, asks := range p.askers(m, first) {
		known := p.pausesAmong(asks, first)
		var stints []stint
		for _, own := range byThread(asks) {
			stints = append(stints, split(own, known.lieBetween)...)
		}
		p.addOpenings(m, stints, known)
		rounds := p.roundsOf(stints)
		if p.dealt.overlapAny(stints) || p.isFed(stints) || !p.leadToWork(stints, first) || !p.areDealt(rounds, known) {
			continue
		}
		if p.isPolled(m, stints) {
			p.plan.Unrecognised(threadsOf(stints), "they poll a queue under a mutex")
			return
		}

		c := p.bulkChannel(m, first, stints)
		if c == nil {
			continue
		}
		p.adopt(c)
		for _, round := range rounds {
			p.deal(round, c)
			for _, asks := range round {
				asks.last().isTake = true
			}
		}
		return
	}
}

// askers returns the sections that may be the asks of an operation's threads: with those of other threads that seem to
// work along, and without.
func (p *process) askers(m *mutex, first *operation) [][]*section {
	workers := countsOf(first.sections)
	helpers := map[int32]*operation{}
	for _, o := range m.operations {
		thread := o.sections[0].ask.Thread
		isAlone := len(countsOf(o.sections)) == 1 && workers[thread] == 0
		if !isAlone || o.isTaker() || o.isGiver() || first.hasWaited && o.mayWake(first) {
			continue
		}
		if busiest := helpers[thread]; busiest == nil || len(o.sections) > len(busiest.sections) {
			helpers[thread] = o
		}
	}
	maps.DeleteFunc(helpers, func(_ int32, o *operation) bool {
		return !p.isSameCode(o.sections[0], first.sections[0]) && !p.worksLike(o.sections, first.sections)
	})
	if len(helpers) == 0 {
		return [][]*section{first.sections}
	}
	all := append(slices.Collect(maps.Values(helpers)), first)
	return [][]*section{m.sectionsOf(func(o *operation) bool { return slices.Contains(all, o) }), first.sections}
}

// pausesAmong adds to the barriers the waits that come between some asks only now and then, as that for the next batch does,
// and the puts of a thread that helps out. What comes after most asks is part of the jobs.
func (p *process) pausesAmong(asks []*section, first *operation) pauses {
	counts := countsOf(asks)
	known := pauses{}
	for thread := range counts {
		known[thread] = slices.Clone(p.pauses[thread])
	}
	isAsk := map[*section]bool{}
	for _, s := range asks {
		isAsk[s] = true
	}
	candidates := p.waits()
	for _, o := range first.mutex.operations {
		if o.mayWake(first) && !areAmong(o.sections, first.sections) {
			candidates = append(candidates, o.sections)
		}
	}
	for _, waits := range candidates {
		among := slices.DeleteFunc(slices.Clone(waits), func(s *section) bool { return counts[s.ask.Thread] == 0 || isAsk[s] })
		if 2*totalOf(among) > totalOf(asks) {
			continue
		}
		for _, s := range among {
			known[s.ask.Thread] = append(known[s.ask.Thread], s.ask.Call, s.grant.Call)
		}
	}
	known.sort()
	return known
}

// waits returns the sections of each operation or semaphore that may wait for something other than a place.
func (p *process) waits() (waits [][]*section) {
	takesPlaces := map[*operation]bool{}
	for _, c := range p.channels {
		switch {
		case !c.hasItems():
			takesPlaces[c.takes[0].operation] = true
		case c.mutex == nil:
			waits = append(waits, c.takes)
		}
	}
	for _, m := range p.mutexes {
		for _, o := range m.operations {
			if o.mayWait && !takesPlaces[o] {
				waits = append(waits, o.sections)
			}
		}
	}
	return waits
}

// roundsOf groups the stints that ran side by side. It leaves out a group in which nobody got a job.
func (p *process) roundsOf(stints []stint) (rounds [][]stint) {
	slices.SortStableFunc(stints, func(a, b stint) int { return cmp.Compare(a[0].order(), b[0].order()) })
	var lastOrder uint32
	for _, asks := range stints {
		last := len(rounds) - 1
		isBack := func(other stint) bool { return other.thread() == asks.thread() }
		if last < 0 || slices.ContainsFunc(rounds[last], isBack) || asks[0].order() > lastOrder && len(asks) > 1 {
			rounds = append(rounds, nil)
			last++
		}
		rounds[last] = append(rounds[last], asks)
		lastOrder = max(lastOrder, asks.last().order())
	}
	return slices.DeleteFunc(rounds, func(round []stint) bool { return len(sectionsIn(round)) == len(round) })
}

// areDealt tells an index from a lock that threads with a fixed split take now and then. With an index, a thread asks before
// it works, does nothing after its last ask, and does not leave while another is still given a job.
func (p *process) areDealt(rounds [][]stint, known pauses) bool {
	stints := slices.Concat(rounds...)
	sizes := p.sizesOf(stints)
	if len(threadsOf(stints)) < 2 || len(sectionsIn(stints)) < len(stints)+fewestTakes || !p.plan.IsNoteworthy(sizes.total) {
		return false
	}
	areEven := true
	for _, round := range rounds {
		if !p.leaveTogether(round, known) {
			return false
		}
		areEven = areEven && isEven(sectionsIn(round))
	}

	// The first thread has other work too, so it is not asked.
	further := slices.DeleteFunc(slices.Clone(stints), func(asks stint) bool { return asks.thread() == p.threads[0].Index })
	before, after := p.jobsAround(further, known, sizes)
	workBefore := areMostlySet(before)
	workAfter := areMostlySet(after)
	if areEven {
		return !workBefore && !workAfter && !sizes.areTiny
	}
	return !workBefore || !workAfter
}

func areMostlySet(flags []bool) bool {
	set := 0
	for _, isSet := range flags {
		if isSet {
			set++
		}
	}
	return 2*set >= len(flags)
}

// leaveTogether reports whether all jobs were handed out before anybody left. A merged ask lasts until its thread pauses.
func (p *process) leaveTogether(round []stint, known pauses) bool {
	var lastJob int64
	for _, asks := range round {
		if len(asks) > 1 {
			lastJob = max(lastJob, p.run.Exit(asks[len(asks)-2].grant))
		}
	}
	return !slices.ContainsFunc(round, func(asks stint) bool {
		last := asks.last()
		left := p.run.Exit(last.grant)
		if last.count > 1 {
			left += p.ticksAfter(last, known) * int64(last.count)
		}
		return left < lastJob && !last.isEndless
	})
}

// leadToWork reports whether the work comes straight after the asks. If most of it only comes after a further wait, that has
// brought it, and the sections say something else, such as that a job is done.
func (p *process) leadToWork(stints []stint, first *operation) bool {
	waits := pauses{}
	for _, sections := range p.waits() {
		for _, s := range sections {
			if s.operation != first {
				waits[s.ask.Thread] = append(waits[s.ask.Thread], s.ask.Call, s.leave.Call)
			}
		}
	}
	waits.sort()

	var afterAsks, afterWaits int64
	for _, asks := range stints {
		thread := p.run.Threads[asks.thread()]
		for i, next := range asks[1:] {
			_, firstWait := waits.around(asks[i].leave)
			afterAsks += thread.Entry(min(firstWait, next.ask.Call)) - p.run.Exit(asks[i].grant)
			if firstWait < next.ask.Call {
				lastWait, _ := waits.around(next.ask)
				afterWaits += p.run.Entry(next.ask) - thread.Exit(lastWait)
			}
		}
	}
	return afterAsks > afterWaits
}

// isFed reports whether the jobs come from a channel, so that the mutex only guards its buffer.
func (p *process) isFed(stints []stint) bool {
	within := spansOf(stints)
	for _, c := range p.channels {
		fed := 0
		for _, s := range c.takes {
			if c.hasItems() && within.overlap(s.ask, s.ask) {
				fed += s.count
			}
		}
		if 2*fed >= totalOf(sectionsIn(stints))-len(stints) {
			return true
		}
	}
	return false
}

// isPolled reports whether another thread keeps using a mutex that has no condition, while the workers ask. It may be
// putting jobs, and then some asks found none. What it still does after the last ask only looks at their progress.
func (p *process) isPolled(m *mutex, stints []stint) bool {
	if m.hasSignals() {
		return false
	}
	workers := threadsOf(stints)
	begin := stints[0][0].order()
	end := slices.MaxFunc(sectionsIn(stints), func(a, b *section) int { return cmp.Compare(a.order(), b.order()) }).order()
	count := 0
	for _, h := range m.holds {
		onlyLooks := stint(h.section.operation.sections).last().order() > end
		if h.order > begin && !onlyLooks && !slices.Contains(workers, h.begin.Thread) {
			count += h.section.count
		}
	}
	return count >= fewestTakes+len(stints)/len(workers)
}
