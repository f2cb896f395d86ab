package match

import (
	"context"
	"runtime"
	"slices"

	"github.com/pathtune/pathtune/internal/base/parallel"
	"github.com/pathtune/pathtune/internal/graph"
	"github.com/pathtune/pathtune/trace/internal/mpi/paged"
	"github.com/pathtune/pathtune/trace/internal/mpi/timeline"
)

// scratch is memory that the ranks take turns at. The links of all ranks together would be as large as the graph.
type scratch struct {
	links  paged.List[link]
	byCall []uint32
}

// settleRanks links the messages of each rank, and finds its residuals. Of other ranks, one reads only entries and channels.
func settleRanks(ctx context.Context, links *linker) error {
	spare := make(chan *scratch, runtime.GOMAXPROCS(0))
	for range cap(spare) {
		spare <- &scratch{}
	}
	ranks := links.run.Ranks()
	return parallel.ForEach(ctx, len(ranks), nil, func(ctx context.Context, i int) error {
		room := <-spare
		settleRank(links, ranks[i], room)
		spare <- room
		return ctx.Err()
	})
}

func settleRank(links *linker, rank *timeline.Thread, room *scratch) {
	first := &links.threads[rank.Index]
	room.links.AddAll(&first.links)
	first.links = room.links
	linkMessages(links, rank)
	room.links = first.links

	for _, thread := range rank.WithStreams() {
		own := &links.threads[thread.Index]
		room.byCall = own.sortByCall(thread.Steps(), room.byCall)
		own.findResiduals(thread, room.byCall, &links.tolerances)
		own.links = paged.List[link]{}
		own.sizes = nil
		own.delays = nil
	}
	room.links.Truncate(0)
}

// sortByCall returns the positions of the links in the order of their calls, by a counting sort. It sets waits.End to match.
func (t *threadLinks) sortByCall(calls uint32, room []uint32) []uint32 {
	ends := graph.Large[uint32](int(calls))
	for i := range t.links.Len() {
		ends[t.links.At(i).call]++
	}

	// Each call's end starts out as its beginning, and moves on as its links are filled in.
	var total uint32
	for call, count := range ends {
		ends[call] = total
		total += count
	}
	byCall := slices.Grow(room[:0], int(total))[:total]
	for i := range t.links.Len() {
		end := &ends[t.links.At(i).call]
		byCall[*end] = i
		*end++
	}
	t.waits.End = ends
	return byCall
}

// findResiduals keeps the links that hold, and overwrites each call's exit with the time that they leave unexplained.
func (t *threadLinks) findResiduals(thread *timeline.Thread, byCall []uint32, limits *tolerances) {
	causes := graph.Large[timeline.Point](len(byCall))
	kinds := graph.Large[graph.EdgeKind](len(byCall))
	if t.sizes != nil {
		t.waits.Bytes = make([]float64, 0, len(byCall))
	}
	if t.delays != nil {
		t.waits.Delays = make([]int64, 0, len(byCall))
	}
	pollRuns := thread.PollRuns

	var begin, kept uint32
	for call, end := range t.waits.End {
		entry := thread.Entry(uint32(call))
		exit := thread.Exits.At(uint32(call))
		if begin == end { // nothing is linked to most calls that only start a request
			t.waits.End[call] = kept
			*exit = max(0, *exit-entry)
			continue
		}
		candidates := byCall[begin:end]
		begin = end

		// The links that need no wait say when the call could have gone on. The others must show a wait beyond that.
		ready := entry
		for _, i := range candidates {
			if candidate := t.links.At(i); !candidate.needs.needsWait() {
				ready = max(ready, candidate.time)
			}
		}
		latest := ready
		for _, i := range candidates {
			candidate := t.links.At(i)
			if !limits.showsWait(candidate.needs, ready, *exit, candidate.time) {
				continue
			}
			latest = max(latest, candidate.time)
			causes[kept] = candidate.cause
			kinds[kept] = candidate.kind
			kept++
			if t.sizes != nil {
				t.waits.Bytes = append(t.waits.Bytes, t.sizeOf(i))
			}
			if t.delays != nil {
				t.waits.Delays = append(t.waits.Delays, t.delayOf(i))
			}
		}
		t.waits.End[call] = kept
		*exit = max(0, *exit-latest)

		if latest > entry && len(pollRuns) > 0 {
			pollRuns = t.countPollsAsWait(pollRuns, uint32(call))
		}
	}

	for _, call := range thread.Timeouts {
		*thread.Exits.At(call) = 0
	}
	t.waits.Causes = causes[:kept]
	t.waits.Kinds = kinds[:kept]
	t.waits.Residuals = thread.Exits
}

// countPollsAsWait takes a call that has waited. If that was a polling loop, it drops the loop's code. It returns the later loops.
// A loop that waited for nobody computes, and polls only to keep messages moving. That one keeps its code, which counts as work.
func (t *threadLinks) countPollsAsWait(pollRuns []timeline.PollRun, call uint32) []timeline.PollRun {
	for ; len(pollRuns) > 0 && pollRuns[0].Call <= call; pollRuns = pollRuns[1:] {
		if pollRuns[0].Call == call {
			pollRuns[0].Code = nil
			t.counts.LongPollGaps.Add(pollRuns[0].LongGaps)
		}
	}
	return pollRuns
}
