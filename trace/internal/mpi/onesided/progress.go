package onesided

import (
	"cmp"
	"slices"
	"sort"

	"github.com/pathtune/pathtune/internal/graph"
	"github.com/pathtune/pathtune/trace/internal/mpi/catalog"
	"github.com/pathtune/pathtune/trace/internal/mpi/timeline"
)

// mostTargetsTried is the largest window in which a call for all targets is tried against each. That bounds the time to read
// a trace, and among many more ranks one would fit by chance.
const mostTargetsTried = 64

// leastWaitingShare is the part of the calls on an absent target that must wait for it. It is a judgement. Where the library
// needs the target, every transfer that returns at once is followed by a call that waits. Where it does not, only an origin
// that has lost its core returns just after the target.
const leastWaitingShare = 0.25

// tally has what the calls on one window did while their target was outside MPI.
type tally struct {
	served, waiting int
	waits           []wait
}

// findWaitsForProgress is for the libraries that serve a passive target only while that is inside MPI.
func (f *finder) findWaitsForProgress() {
	tallies := map[*catalog.Communicator]*tally{}
	for _, thread := range f.run.Threads {
		for _, call := range thread.WindowCalls {
			if tallies[call.Window] == nil {
				tallies[call.Window] = &tally{}
			}
			if call.Kind.IsPassive() {
				f.tallyCall(tallies[call.Window], thread.Point(call.Call), call)
			}
		}
	}

	var waits []wait
	for _, found := range tallies {
		if float64(found.waiting) >= leastWaitingShare*float64(found.waiting+found.served) {
			waits = append(waits, found.waits...)
		}
	}
	if !f.plan.IsNoteworthy(ticksOf(waits)) {
		return
	}
	slices.SortStableFunc(waits, func(a, b wait) int { return cmp.Compare(a.call.Call, b.call.Call) })
	for _, waited := range waits {
		f.progress[waited.call.Thread] = append(f.progress[waited.call.Thread], waited)
	}
}

// tallyCall takes a transfer that fetches for one that was served, since the record lacks a flush that was brief.
func (f *finder) tallyCall(found *tally, at timeline.Point, call timeline.WindowCall) {
	waits := f.waitsForTargets(at, targetsOf(call))
	if len(waits) > 0 {
		found.waiting++
		found.waits = append(found.waits, waits...)
		return
	}
	isOnAnother := call.Target != timeline.AllTargets && call.Target != f.run.Threads[at.Thread].Rank
	isAnswered := call.Kind == timeline.Unlock || call.Kind.IsTransfer() && call.Kind != timeline.Write
	if isOnAnother && isAnswered && isInTask(f.run.Threads[call.Target], f.run.Entry(at), f.run.Exit(at)) {
		found.served++
	}
}

// isInTask reports whether a thread is between two calls all through some time.
func isInTask(thread *timeline.Thread, from, to int64) bool {
	next := firstCallAfter(thread, to)
	return next == 0 || thread.Exit(next-1) < from
}

func firstCallAfter(thread *timeline.Thread, time int64) uint32 {
	return uint32(sort.Search(int(thread.Steps()), func(i int) bool { return thread.Entry(uint32(i)) > time }))
}

func targetsOf(call timeline.WindowCall) []int32 {
	if call.Target != timeline.AllTargets {
		return []int32{call.Target}
	}
	if members := call.Window.Groups[0].Members; len(members) <= mostTargetsTried {
		return members
	}
	return nil
}

// waitsForTargets finds the targets that were outside MPI for most of a call, and entered it before that returned.
func (f *finder) waitsForTargets(call timeline.Point, targets []int32) (waits []wait) {
	ready := max(f.run.Entry(call), f.lockedUntil[call])
	exit := f.run.Exit(call)
	if exit-ready <= f.shortestWait {
		return nil
	}
	var counted int64
	for _, rank := range targets {
		if rank == f.run.Threads[call.Thread].Rank {
			continue
		}
		target := f.run.Threads[rank]
		cause, away := returnToMPI(target, ready, exit)
		if away > f.shortestWait && 2*away >= exit-ready {
			ticks := max(0, target.Entry(cause)-ready-counted)
			counted += ticks
			waits = append(waits, wait{call: call, cause: target.Point(cause), ticks: ticks})
		}
	}
	return waits
}

// mostCallsTried bounds the search among a target's calls. With more of them it was not away for long.
const mostCallsTried = 16

// returnToMPI returns the call with which a thread last came back after a long absence, within some time. It also returns for
// how much of that time it had been away until then.
func returnToMPI(thread *timeline.Thread, from, to int64) (call uint32, away int64) {
	first := firstCallAfter(thread, from)
	var longest, sum int64
	for next := first; next < min(thread.Steps(), first+mostCallsTried) && thread.Entry(next) <= to; next++ {
		left := from
		if next > 0 {
			left = max(from, thread.Exit(next-1))
		}
		absence := thread.Entry(next) - left
		sum += absence
		if 2*absence >= longest {
			call = next
			away = sum
		}
		longest = max(longest, absence)
	}
	return call, away
}

// progressWithin returns the waits of some calls of a thread.
func (f *finder) progressWithin(thread int32, calls stretch) []wait {
	waits := f.progress[thread]
	from := sort.Search(len(waits), func(i int) bool { return waits[i].call.Call >= calls.first })
	to := sort.Search(len(waits), func(i int) bool { return waits[i].call.Call > calls.last })
	return waits[from:to]
}

// linkProgress leaves out the waits in or for a job that is dealt anew, since another job would then be running on the target.
func (f *finder) linkProgress() {
	isInJob := func(call timeline.Point) bool { return f.isDealt(call.Thread, stretch{call.Call, call.Call}) }
	for thread, waits := range f.progress {
		f.progress[thread] = slices.DeleteFunc(waits, func(waited wait) bool { return isInJob(waited.call) || isInJob(waited.cause) })
		f.link(f.progress[thread], graph.ProgressEdge)
	}
}
