package pairing

import (
	"sort"

	"github.com/pathtune/pathtune/trace/internal/mpi/timeline"
)

// A rank that was not measured for a while may have communicated unseen. If the counts then differ, the k-th of one rank
// need not be the k-th of another. Calls before every gap can still be counted from the front, and those after every gap
// from the back:
//
//	sends:     s1  s2  s3  s4
//	receives:  r1  (gap)   r2      s1 meets r1, and s4 meets r2

// series is some calls of one rank, in order.
type series struct {
	count  uint32
	callAt func(i uint32) uint32
	gap    timeline.Gap
}

// certainEnds returns how many calls of each series can be paired from the front, and how many from the back.
func certainEnds(run *timeline.Run, all ...series) (front, back uint32) {
	fewest := all[0].count
	hasGap, countsDiffer := false, false
	for _, calls := range all {
		fewest = min(fewest, calls.count)
		hasGap = hasGap || calls.gap.Exists
		countsDiffer = countsDiffer || calls.count != all[0].count
	}
	if !hasGap || !countsDiffer {
		return fewest, 0
	}

	front, back = fewest, fewest
	for _, calls := range all {
		if calls.gap.Exists {
			front = min(front, countBelow(calls.count, calls.callAt, calls.gap.First))
			back = min(back, calls.count-countBelow(calls.count, calls.callAt, calls.gap.Last))
		}
	}
	if run.Loss.IsCut() { // the true ends of the series are lost
		return front, 0
	}
	return front, min(back, fewest-front)
}

// countBelow returns how many of some rising values lie below a limit.
func countBelow(count uint32, valueAt func(i uint32) uint32, limit uint32) uint32 {
	return uint32(sort.Search(int(count), func(i int) bool { return valueAt(uint32(i)) >= limit }))
}
