package loops

import (
	"cmp"
	"math"
	"slices"

	"github.com/pathtune/pathtune/trace/internal/mpi/dealing"
	"github.com/pathtune/pathtune/trace/internal/mpi/timeline"
)

// GCC's runtime hands out a loop's chunks from first to last. For schedule(dynamic), LLVM's gives each thread a range of them
// instead, and one that has finished its own steals from the back of another's. That makes a difference: if a loop begins with
// two long chunks, then two threads start them at once under GCC, and one after the other under LLVM.
//
// Which way is taken depends on the version and on the settings, so the record decides.

// job is a chunk, a block of chunks, a section or a single block.
type job struct {
	dealing.Span
	offset uint64
	began  int64
	// isFirst is set for a thread's first in the round. Any other has the time at which the one before it began.
	isFirst       bool
	previousBegan int64
}

func (r *round) jobsByOffset() []job {
	var jobs []job
	for _, m := range r.members {
		for i, ask := range m.asks[:len(m.asks)-1] {
			jobs = append(jobs, job{
				Span:          dealing.Span{Begin: m.point(i), End: m.point(i + 1)},
				offset:        ask.Offset,
				began:         m.time(i),
				isFirst:       i == 0,
				previousBegan: m.time(max(i-1, 0)),
			})
		}
	}
	slices.SortStableFunc(jobs, func(a, b job) int { return cmp.Compare(a.offset, b.offset) })
	return jobs
}

// overtakenShare is the part of the jobs that must have been overtaken to show ranges. With two ranges it is about a half, and
// with more it is more. Without ranges it happens only where a thread loses its core just as it gets a chunk.
const overtakenShare = 0.25

// showRanges takes jobs by their offsets. One was overtaken if a later one began while its thread was far from asking for it.
func showRanges(jobs []job) bool {
	overtaken, candidates := 0, 0
	earliestOfLater := int64(math.MaxInt64)
	for _, j := range slices.Backward(jobs) {
		if !j.isFirst {
			candidates++
		}
		if !j.isFirst && earliestOfLater < j.previousBegan+(j.began-j.previousBegan)/2 {
			overtaken++
		}
		earliestOfLater = min(earliestOfLater, j.began)
	}
	return float64(overtaken) > overtakenShare*float64(candidates)
}

// rangesOf takes jobs by their offsets. A thread begins with the one that it had first, and after any goes on to the next.
func rangesOf(jobs []job) map[timeline.Point]timeline.Point {
	preferred := make(map[timeline.Point]timeline.Point, len(jobs))
	for i, j := range jobs {
		if j.isFirst {
			preferred[j.Begin] = j.Begin
		} else if i > 0 {
			preferred[jobs[i-1].End] = j.Begin
		}
	}
	return preferred
}

// inOrderOfStealing takes jobs by their offsets. Those at which a thread began a run of them go first, as they did in the
// record. The others follow from the latest back, which is from the end of the range that took longest.
func inOrderOfStealing(jobs []job) []job {
	var heads, others []job
	for i, j := range jobs {
		if i > 0 && jobs[i-1].End == j.Begin {
			others = append(others, j)
		} else {
			heads = append(heads, j)
		}
	}
	slices.SortStableFunc(heads, func(a, b job) int { return cmp.Compare(a.began, b.began) })
	slices.SortStableFunc(others, func(a, b job) int { return cmp.Compare(b.began, a.began) })
	return append(heads, others...)
}
