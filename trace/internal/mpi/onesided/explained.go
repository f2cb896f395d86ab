package onesided

import (
	"github.com/pathtune/pathtune/internal/graph"
	"github.com/pathtune/pathtune/trace/internal/mpi/catalog"
	"github.com/pathtune/pathtune/trace/internal/mpi/paged"
	"github.com/pathtune/pathtune/trace/internal/mpi/timeline"
)

// fewestPolls is how often a thread must come back to a variable to be waiting for it to change. It is a judgement: a read and
// a compare-and-swap that succeeds are two.
const fewestPolls = 3

// polls is a thread's looks at one variable.
type polls struct {
	count int
	since int64
}

// countPolling doubts all ranks if one polls for long, since any of them may be what it waits for.
func (f *finder) countPolling() {
	var longest int64
	var ranks []int32
	for _, thread := range f.run.Threads {
		thread.Counts.PollingTicks = f.pollingTime(thread)
		longest = max(longest, thread.Counts.PollingTicks)
		if thread.Index == thread.Rank {
			ranks = append(ranks, thread.Index)
		}
	}
	if float64(longest) > NoteworthyShare*float64(f.run.Length()) {
		f.plan.Unrecognised(ranks, "they may wait for each other by polling a window")
	}
}

// pollingTime returns for how long a thread looks at one variable again and again, and does nothing else that the record shows.
// It may be waiting for a flag, or for a lock of the program's own making, and no record says who sets that.
func (f *finder) pollingTime(thread *timeline.Thread) (ticks int64) {
	looks := map[variable]polls{}
	var next uint32
	var countedUntil int64
	for i := range thread.WindowCalls {
		call := &thread.WindowCalls[i]
		isAfterOtherStep := call.Call > next
		next = call.Call + 1
		if call.EndsExclusive {
			next++
		}
		if isAfterOtherStep || !call.Kind.IsPassive() || call.Kind == timeline.Write || call.Kind == timeline.FetchAndAdd {
			clear(looks)
		}
		mayPoll := call.Kind == timeline.Read || call.Kind == timeline.Swap || call.Kind == timeline.CompareAndSwap
		if !mayPoll || !call.IsSmall || f.isDealt(thread.Index, stretch{call.Call, call.Call + 1}) {
			continue
		}

		seen := looks[variableOf(call)]
		if seen.count == 0 {
			seen.since = thread.Entry(call.Call)
		}
		seen.count++
		looks[variableOf(call)] = seen
		if seen.count >= fewestPolls {
			ticks += thread.Exit(call.Call) - max(seen.since, countedUntil)
			countedUntil = thread.Exit(call.Call)
		}
	}
	return ticks
}

// A call that takes longer than this and than its data need has waited for something. The time is a judgement, of some round
// trips on a slow network. The rate is that below which package replay takes a transfer for a stall.
const (
	longestAccessSeconds  = 200e-6
	slowestBytesPerSecond = 100e6
)

// NoteworthyShare is the part of the run from which waiting in one-sided MPI is not passed over. It is a judgement: so much can
// move a gain by a whole point.
const NoteworthyShare = 0.01

// MarkExplained gives a role to the calls on a passive target, except to those functions in which a thread has waited for
// something that the graph lacks. It takes each thread's residuals.
func MarkExplained(run *timeline.Run, residualsOf func(thread int32) *paged.List[int64]) {
	if len(run.Catalog.Windows) == 0 {
		return
	}
	noteworthy := int64(NoteworthyShare * float64(run.Length()))
	isUnexplained := map[*catalog.Function]bool{}
	for _, thread := range run.Threads {
		if thread.Counts.PollingTicks > noteworthy {
			return
		}
		for function, ticks := range unexplainedWaits(run.Catalog.Clock, thread, residualsOf(thread.Index)) {
			isUnexplained[function] = isUnexplained[function] || ticks > noteworthy
		}
	}

	explained := map[*catalog.Function]*catalog.Function{}
	for _, thread := range run.Threads {
		for i, site := range thread.Sites {
			if site.Function.Trait != catalog.PassiveTarget || !site.Function.IsMPI() || isUnexplained[site.Function] {
				continue
			}
			if explained[site.Function] == nil {
				explained[site.Function] = new(*site.Function)
				explained[site.Function].Role = graph.OneSidedAccess
			}
			thread.Sites[i].Function = explained[site.Function]
		}
	}
}

func unexplainedWaits(clock catalog.Clock, thread *timeline.Thread, residuals *paged.List[int64]) map[*catalog.Function]int64 {
	waits := map[*catalog.Function]int64{}
	for _, call := range thread.WindowCalls {
		residual := *residuals.At(call.Call)
		if clock.Seconds(residual) > longestAccessSeconds+float64(call.Bytes)/slowestBytesPerSecond {
			waits[call.Function] += residual
		}
	}
	return waits
}
