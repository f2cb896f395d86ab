package onesided

import (
	"slices"

	"github.com/pathtune/pathtune/trace/internal/mpi/catalog"
	"github.com/pathtune/pathtune/trace/internal/mpi/timeline"
)

// signs tells a counter that deals jobs from one that only counts them, or hands out offsets, in a fixed split.
type signs struct {
	*finder
	// These are by thread, and filled in as they are needed.
	work     map[int32][][]timeline.SelfTime
	meetings map[int32][]uint32
}

func newSigns(f *finder) *signs {
	return &signs{finder: f, work: map[int32][][]timeline.SelfTime{}, meetings: map[int32][]uint32{}}
}

// mostProgressShare is the part of a round that may be waiting for a target. It is the share from which a verdict warns of
// unmodelled time, which those waits are once the jobs are dealt anew.
const mostProgressShare = 0.1

// judge gives a reason if a round keeps its order and may yet deal its jobs.
func (s *signs) judge(r *round) (isDealt bool, doubt string) {
	spread, isMerged := r.spreadOfJobs()
	isEven := spread <= 1 && !isMerged
	switch {
	case !s.endsTogether(r):
		if !isEven && !s.hasJobOutside(r) && r.counter.isAtomic {
			return false, "they take unequal numbers of turns at a shared counter, and some leave it before others"
		}
		return false, ""
	case isEven && s.hasJobOutside(r):
		if r.counter.isAtomic {
			return false, "they add to a shared counter equally often, which may deal their jobs or only count them"
		}
		return false, ""
	case slices.ContainsFunc(r.stints, s.meetsOthers):
		return false, "they take jobs from a shared counter, and wait for other ranks within those"
	case float64(s.progressIn(r)) > mostProgressShare*float64(r.ticks):
		return false, "they take jobs from a shared counter, and wait for ranks that answer only from inside MPI"
	}
	return true, ""
}

// spreadOfJobs returns how many more one worker had than another. That says nothing if the recorder has merged some.
func (r *round) spreadOfJobs() (spread int, isMerged bool) {
	fewest := len(r.stints[0].asks)
	most := fewest
	for _, s := range r.stints {
		fewest = min(fewest, len(s.asks))
		most = max(most, len(s.asks))
		isMerged = isMerged || slices.ContainsFunc(s.asks, func(use ask) bool { return use.isMerged })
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
func (s *signs) endsTogether(r *round) bool {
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
	block := min(clock.Ticks(longestBlockSeconds), longestPhase/blocksInPhase)
	return lastJob-firstToEnd <= block+clock.Ticks(mostSkewSeconds)
}

// hasJobOutside reports whether each worker runs the jobs' functions before its first ask or after its last as well, for half
// of the shortest job. With as many asks as jobs that must be so, while a counter that deals them is asked once more.
func (s *signs) hasJobOutside(r *round) bool {
	inJobs := map[*catalog.Function]int64{}
	shortest := r.ticks
	for _, worker := range r.stints {
		calls := worker.calls()
		s.addCode(inJobs, worker.thread, calls.first+1, calls.last+1)
		for i, next := range worker.asks[1:] {
			shortest = min(shortest, next.entry-worker.asks[i].exit)
		}
	}
	var total int64
	for _, ticks := range inJobs {
		total += ticks
	}

	return !slices.ContainsFunc(r.stints, func(worker stint) bool {
		var ticks int64
		for function, own := range s.codeOutside(worker) {
			if float64(inJobs[function]) >= leastJobShare*float64(total) {
				ticks += own
			}
		}
		return 2*ticks < shortest
	})
}

// leastJobShare is the part of the jobs' code that makes a function one of theirs, and not just the loop around them.
// It is a judgement.
const leastJobShare = 0.01

// codeOutside returns a worker's time in each function, between the collectives around its asks and those.
func (s *signs) codeOutside(worker stint) map[*catalog.Function]int64 {
	thread := worker.thread
	calls := worker.calls()
	code := map[*catalog.Function]int64{}
	s.addCode(code, thread, firstCallAfter(thread, worker.phaseBegin), calls.first+1)
	s.addCode(code, thread, calls.last+1, firstCallAfter(thread, worker.phaseEnd))
	return code
}

// addCode adds the user's own time in a thread's tasks, from one up to another.
func (s *signs) addCode(code map[*catalog.Function]int64, thread *timeline.Thread, from, to uint32) {
	if s.work[thread.Index] == nil {
		s.work[thread.Index] = thread.Work.ByStep(thread.Steps())
	}
	for task := from; task < to; task++ {
		for _, own := range s.work[thread.Index][task] {
			if function := thread.Sites[own.Key.Site()].Function; function.IsCode() {
				code[function] += own.Ticks
			}
		}
	}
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
