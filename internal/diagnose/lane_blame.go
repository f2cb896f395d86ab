package diagnose

import (
	"cmp"
	"slices"
	"sort"

	"github.com/pathtune/pathtune/internal/graph"
	"github.com/pathtune/pathtune/taskgraph"
)

// This file finds the one function that a program's wait is for:
//
//  1. It is the one that the sender's lane runs longest meanwhile.
//  2. If that lane is mostly waiting too, the blame is that of its longest wait.
//  3. But the waiting lane may have spent as long in the same function, only sooner. Then that is not the cause, and the
//     analysis of delays.go says where the sender fell behind.
//
// Say two ranks run solve and then pack. Both pack for 30 ms, and rank 0 solves for 10 ms longer. Rank 1 waits while rank 0
// packs, but it waits for solve.

// All three are judgements.
const (
	// lookBackBudget is how many tasks may be looked at for all waits together, if each has had the shortestLookBack.
	lookBackBudget   = 100_000_000
	shortestLookBack = 64
	// leastExcess is the part of its time during a wait by which a function must take longer than on the waiting lane.
	leastExcess = 0.5
)

type blamer struct {
	*waitFinder
	lookBack int
	// tracer is nil where the order is not that of the graph.
	tracer    *delayTracer
	meanwhile graph.SparseSums // by function
}

func newBlamer(f *waitFinder) *blamer {
	b := &blamer{waitFinder: f, meanwhile: graph.NewSparseSums(len(f.calls.Functions))}
	b.lookBack = min(longestLookBack, max(shortestLookBack, lookBackBudget/max(len(f.waits), 1)))
	if f.table.KeepsOrder() {
		b.tracer = f.newDelayTracer()
		b.tracer.lookBack = b.lookBack
	}
	return b
}

// blameAll goes in the order of time, since a wait may take its blame from an earlier one.
func (b *blamer) blameAll() {
	type endOfWait struct {
		time float64
		wait *LaneWait
	}
	ends := make([]endOfWait, 0, len(b.waits))
	for i := range b.waits {
		if w := &b.waits[i]; w.Sender != graph.Source {
			ends = append(ends, endOfWait{w.End, w})
		}
	}
	slices.SortFunc(ends, func(x, y endOfWait) int { return cmp.Compare(x.time, y.time) })
	for _, end := range ends {
		end.wait.Blame = b.blameFor(end.wait)
	}
}

func (b *blamer) blameFor(w *LaneWait) Blame {
	busy := b.sumMeanwhile(w)
	if busy == 0 { // all of the wait is a delay
		return Blame{Function: int32(MainFunction(b.graph, w.Sender)), Origin: w.SenderLane}
	}
	if passedOn := b.longestWaitMeanwhile(w); w.SentAt-w.Start-busy > busy && passedOn != noBlame {
		return passedOn
	}

	function := slices.MaxFunc(b.meanwhile.Used, func(x, y int) int { return cmp.Compare(b.meanwhile.Sum[x], b.meanwhile.Sum[y]) })
	if earlier := b.earlierCause(w, function); earlier != noBlame {
		return earlier
	}
	return Blame{Function: int32(function), Origin: w.SenderLane}
}

// sumMeanwhile adds up what the sender's lane runs during a wait, and returns the whole of that.
func (b *blamer) sumMeanwhile(w *LaneWait) (busy float64) {
	b.meanwhile.Clear()
	tasks := b.tasksOn[w.SenderLane]
	end := sort.Search(len(tasks), func(i int) bool { return b.table.Start[tasks[i]] > b.table.Start[w.Sender] })
	for _, task := range slices.Backward(tasks[max(0, end-b.lookBack):end]) {
		left := b.ends[task] - max(w.Start, b.table.Start[task])
		if left <= 0 {
			break
		}
		busy += left
		first, entry := b.work.Entries(task)
		for ; entry > first && left > 0; entry-- {
			time := min(left, b.work.Time[entry-1])
			b.meanwhile.Add(b.calls.Sites[b.work.Key[entry-1].Site()].Function, time)
			left -= time
		}
	}
	return busy
}

// longestWaitMeanwhile returns the blame for that of the sender's lane, or noBlame.
func (b *blamer) longestWaitMeanwhile(w *LaneWait) Blame {
	blame := noBlame
	longest := 0.0
	earlier := b.waitsUntil(w.SenderLane, b.table.Start[w.Sender])
	for i := len(earlier) - 1; i >= max(0, len(earlier)-b.lookBack) && earlier[i].End > w.Start; i-- {
		if overlap := earlier[i].End - max(earlier[i].Start, w.Start); overlap > longest {
			blame = earlier[i].Blame
			longest = overlap
		}
	}
	return blame
}

// waitsUntil returns those of a lane that have ended by some time.
func (b *blamer) waitsUntil(lane int32, time float64) []LaneWait {
	waits := b.waitsOn(lane)
	return waits[:sort.Search(len(waits), func(i int) bool { return waits[i].End > time })]
}

// earlierCause returns noBlame unless the function that runs meanwhile is not what made the sender late.
func (b *blamer) earlierCause(w *LaneWait, meanwhile int) Blame {
	if !b.traceBack(w) || b.tracer.excessOf(meanwhile) >= leastExcess*b.meanwhile.Sum[meanwhile] {
		return noBlame
	}

	blame := noBlame
	most := b.tracer.excessOf(meanwhile)
	for _, function := range b.tracer.late.busy.Used {
		if excess := b.tracer.excessOf(function); excess > most {
			blame = Blame{Function: int32(function), Origin: w.SenderLane}
			most = excess
		}
	}
	for _, waited := range b.tracer.late.waits {
		earlier := b.waitsUntil(w.SenderLane, b.table.Start[waited.task])
		if waited.time > most && len(earlier) > 0 {
			blame = earlier[len(earlier)-1].Blame
			most = waited.time
		}
	}
	return blame
}

// traceBack follows the sender and the waiting processor back to where they last met, and reports whether that says anything.
// It does not for the holder of a lock, which is not late but in the way.
func (b *blamer) traceBack(w *LaneWait) bool {
	if b.tracer == nil || b.edges.Processor[w.Sender] == taskgraph.None || w.Lane == w.SenderLane {
		return false
	}
	waited := b.waitBefore(w.Next, b.tracer.finish)
	return waited.time > 0 && !waited.kind.IsOfLock() && b.tracer.walkBackToMeeting(w.Sender, b.previous(w.Next))
}
