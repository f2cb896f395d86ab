package summary

import (
	"maps"
	"slices"

	"github.com/pathtune/pathtune/internal/rundata"
	"github.com/pathtune/pathtune/internal/warning"
	"github.com/pathtune/pathtune/trace/internal/mpi/catalog"
	"github.com/pathtune/pathtune/trace/internal/mpi/timeline"
)

// noteUnrecognised lists the threads that a pattern has doubts about, and those whose jobs a warning has said to be missing.
func noteUnrecognised(r *reading) {
	add := func(threads []int32, reason string) {
		r.Unrecognised = append(r.Unrecognised, rundata.Unrecognised{Processors: threads, Reason: reason})
	}
	for _, doubt := range r.matched.Plan.Doubts {
		add(doubt.Threads, doubt.Reason)
	}

	for _, rank := range r.run.Ranks() {
		var threads []int32
		for _, thread := range rank.WithFurther() {
			threads = append(threads, thread.Index)
		}
		if warning.Has(r.Warnings, warning.OpenMPTasks) {
			add(threads, "they run OpenMP tasks that are not recorded in detail")
		}
		if warning.Has(r.Warnings, warning.DynamicLoops) {
			add(threads, "they run a dynamic OpenMP loop that is not recorded in detail")
		}
		if warning.Has(r.Warnings, warning.ThreadQueues) {
			for _, workers := range unequalSiblings(rank.Further) {
				add(append(workers, rank.Index), "they take turns at a condition variable, as at a queue")
			}
		}
	}
}

// unequalSiblings returns each set of threads that take a mutex along the same call path, and not equally often. Those at a
// barrier take it equally often, but for a first turn that the recorder may have missed.
func unequalSiblings(threads []*timeline.Thread) (sets [][]int32) {
	type path struct {
		caller   int
		function *catalog.Function
	}
	numberOf := map[path]int{}
	var turns []map[int32]int64 // by the number of a path, and then by thread
	for _, thread := range threads {
		numbers := map[timeline.SiteID]int{timeline.NoSite: -1}
		for id, site := range thread.Sites {
			own := path{caller: numbers[site.Caller], function: site.Function}
			if _, isKnown := numberOf[own]; !isKnown {
				numberOf[own] = len(turns)
				turns = append(turns, map[int32]int64{})
			}
			numbers[timeline.SiteID(id)] = numberOf[own]
			if site.Function.Trait == catalog.MutexLock {
				turns[numberOf[own]][thread.Index] += site.Visits
			}
		}
	}

	for _, byThread := range turns {
		counts := slices.Sorted(maps.Values(byThread))
		if len(counts) > 1 && counts[len(counts)-1] >= max(counts[0]+2, fewestQueueTurns) {
			sets = append(sets, slices.Sorted(maps.Keys(byThread)))
		}
	}
	return sets
}
