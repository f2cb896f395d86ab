package onesided

import (
	"cmp"
	"slices"
	"sort"

	"github.com/pathtune/pathtune/trace/internal/mpi/timeline"
)

// signs tells a counter that deals jobs from one that only counts them, or hands out offsets, in a fixed split.
type signs struct {
	*finder
	// uses has each thread's asks of all counters, in order.
	uses map[int32][]counterUse
	// These are by thread too, and filled in as they are needed.
	work     map[int32][][]timeline.SelfTime
	meetings map[int32][]uint32
}

type counterUse struct {
	call    uint32
	counter *counter
}

func newSigns(f *finder, candidates []*counter) *signs {
	s := &signs{finder: f, uses: map[int32][]counterUse{}, work: map[int32][][]timeline.SelfTime{}, meetings: map[int32][]uint32{}}
	for _, c := range candidates {
		for thread, asks := range c.asks {
			for _, use := range asks {
				s.uses[thread] = append(s.uses[thread], counterUse{use.call.Call, c})
			}
		}
	}
	for _, uses := range s.uses {
		slices.SortFunc(uses, func(a, b counterUse) int { return cmp.Compare(a.call, b.call) })
	}
	return s
}

// usesAround returns a worker's asks of any counter before, within and after its stint, up to the collectives around that.
func (s *signs) usesAround(worker stint) (before, within, after []counterUse) {
	uses := s.uses[worker.thread.Index]
	from := func(call uint32) int { return sort.Search(len(uses), func(i int) bool { return uses[i].call >= call }) }
	first := from(worker.calls().first)
	end := from(worker.calls().last + 1)
	return uses[min(from(worker.phase.first), first):first], uses[first:end], uses[end:max(from(worker.phase.last), end)]
}

// mostProgressShare is the part of a round that may be waiting for a target. It is the share from which a verdict warns of
// unmodelled time, which those waits are once the jobs are dealt anew.
const mostProgressShare = 0.1

// mostWorkersByChance is how many may end together by chance. The last n asks come from n workers in n!/n^n of all orders,
// which for more is under 1%.
const mostWorkersByChance = 6

// judge gives a reason if a round keeps its order and may yet deal its jobs.
func (s *signs) judge(r *round) (isDealt bool, doubt string) {
	if slices.ContainsFunc(r.stints, func(worker stint) bool { return s.isEntryOfTable(r.counter, worker) }) {
		return false, ""
	}
	spread, isMerged := r.spreadOfJobs()
	isEven := spread <= 1 && !isMerged
	outside := s.jobsOutside(r)
	ifAtomic := func(doubt string) string { // Under a lock, a read and a write are mostly no counter at all.
		if r.counter.isAtomic {
			return doubt
		}
		return ""
	}

	switch isTogether := s.endsTogether(r, isMerged); {
	case !isTogether && (isEven || outside.isOnAll):
		return false, ""
	case !isTogether:
		return false, ifAtomic("they take unequal numbers of turns at a shared counter, and some leave it before others")
	case isEven && outside.isOnAll:
		return false, ifAtomic("they add to a shared counter equally often, which may deal their jobs or only count them")
	case outside.isOnBothSides && len(r.stints) <= mostWorkersByChance:
		return false, ifAtomic("they add to a shared counter in the midst of their work, which may deal that or only count it")
	case slices.ContainsFunc(r.stints, s.meetsOthers):
		r.countAsKept()
		return false, "they take jobs from a shared counter, and wait for other ranks within those"
	case float64(s.progressIn(r)) > mostProgressShare*float64(r.ticks):
		r.countAsKept()
		return false, "they take jobs from a shared counter, and wait for ranks that answer only from inside MPI"
	}
	return true, ""
}

func (r *round) countAsKept() {
	for _, s := range r.stints {
		s.thread.Counts.KeptCounterTicks += max(0, s.last().entry-s.asks[0].exit)
	}
}

// mostCountersBeside is how many other variables of its window may be used in a counter's jobs, as for statistics, and in a
// first job that goes by rank. It is a judgement.
const mostCountersBeside = 2

// isEntryOfTable reports whether a variable is one of several in its window that are used in turn, and does not enclose the
// others. Among the many entries of a histogram, some would show every other sign by chance.
func (s *signs) isEntryOfTable(c *counter, worker stint) bool {
	before, within, after := s.usesAround(worker)
	beside := map[*counter]bool{}
	isBeside := func(use counterUse) bool { return beside[use.counter] }
	for _, use := range within {
		if use.counter == c || use.counter.window != c.window || isBeside(use) {
			continue
		}
		beside[use.counter] = true
		if len(after) > 0 && after[0].counter == use.counter { // That spares most entries the whole search.
			return true
		}
	}
	if len(beside) == 0 {
		return false
	}
	return slices.ContainsFunc(after, isBeside) || len(beside) > mostCountersBeside && slices.ContainsFunc(before, isBeside)
}

// spreadOfJobs returns how many more one worker had than another. That says nothing if the recorder has merged some.
func (r *round) spreadOfJobs() (spread int, isMerged bool) {
	fewest := len(r.stints[0].asks)
	most := fewest
	for _, s := range r.stints {
		fewest = min(fewest, len(s.asks))
		most = max(most, len(s.asks))
		isMerged = isMerged || slices.ContainsFunc(s.asks, func(use ask) bool { return use.merged > 0 })
	}
	return most - fewest, isMerged
}

// A worker's last ask may be among those that the recorder merges into a block. These are its limits for one.
const (
	longestBlockSeconds = 1e-3
	blocksInPhase       = 100
)

// endsTogether reports whether nobody got a job after another had asked for the last time. A counter that has told one worker
// that no job is left tells all later ones the same.
func (s *signs) endsTogether(r *round, isMerged bool) bool {
	firstToEnd := r.end
	lastJob := r.begin
	var longestPhase int64
	for _, worker := range r.stints {
		firstToEnd = min(firstToEnd, worker.last().exit)
		if jobs := len(worker.asks) - 1; jobs > 0 {
			lastJob = max(lastJob, worker.asks[jobs-1].entry)
		}
		longestPhase = max(longestPhase, worker.last().exit-worker.phaseBegin)
	}
	clock := s.run.Catalog.Clock
	block := clock.Ticks(longestBlockSeconds)
	if !isMerged {
		block = min(block, longestPhase/blocksInPhase)
	}
	return lastJob-firstToEnd <= block+clock.Ticks(mostSkewSeconds)
}

// meetsOthers reports whether a worker's jobs wait for particular ranks, so that they cannot move to another.
func (s *signs) meetsOthers(worker stint) bool {
	thread := worker.thread
	if _, isKnown := s.meetings[thread.Index]; !isKnown {
		s.meetings[thread.Index] = s.callsThatMeet(thread)
	}
	meetings := s.meetings[thread.Index]
	calls := worker.calls()
	next, _ := slices.BinarySearch(meetings, calls.first)
	return next < len(meetings) && meetings[next] < calls.last
}

// callsThatMeet returns those in which a thread completes a receive or a collective, or is in an epoch with others, in order.
func (s *signs) callsThatMeet(thread *timeline.Thread) (calls []uint32) {
	rank := s.run.Threads[thread.Rank]
	add := func(call uint32) {
		if at := s.run.Locate(rank.Point(call)); at.Thread == thread.Index {
			calls = append(calls, at.Call)
		}
	}
	for _, channel := range rank.Channels {
		for i := range channel.Receives.Len() {
			add(channel.Receives.At(i).Done)
		}
	}
	for comm, parts := range rank.Collectives {
		for _, part := range parts {
			if comm.IsInter() || len(comm.Groups[0].Members) > 1 {
				add(part.Done)
			}
		}
	}
	for _, call := range thread.WindowCalls {
		if !call.Kind.IsPassive() {
			calls = append(calls, call.Call)
		}
	}
	slices.Sort(calls)
	return calls
}

func (s *signs) progressIn(r *round) (ticks int64) {
	for _, worker := range r.stints {
		ticks += ticksOf(s.progressWithin(worker.thread.Index, worker.calls()))
	}
	return ticks
}
