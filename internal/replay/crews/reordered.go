package crews

import (
	"slices"

	"github.com/pathtune/pathtune/internal/replay/queueing"
)

// LongestReordered returns the time of the longest job that another team would get in another order, or 0.
// LLVM's runtime cuts a dynamic loop into a range for each thread, and halves a taskloop until it has ten tasks for each.
// A replay keeps the recorded order, so a long job may start far earlier or later than it really would.
func (z *Resizing) LongestReordered(table *queueing.Timetable) (longest float64) {
	isOfLLVM := func(pool int32) bool { return z.roster.system.Pools[pool].Serving == queueing.QueueByWorker }
	for _, change := range z.Changes {
		if change.Size == len(change.Workers) || !z.KeepsRanges && !slices.ContainsFunc(change.pools, isOfLLVM) {
			continue
		}
		for job, end := range z.roster.endsOfJobs(change.Crew, table) {
			longest = max(longest, end-table.Start[job])
		}
	}
	return longest
}
