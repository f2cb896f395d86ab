package summary

import (
	"slices"

	"github.com/pathtune/pathtune/internal/base/units"
	"github.com/pathtune/pathtune/internal/graph"
	"github.com/pathtune/pathtune/internal/otf2"
	"github.com/pathtune/pathtune/internal/warning"
	"github.com/pathtune/pathtune/taskgraph"
	"github.com/pathtune/pathtune/trace/internal/mpi/catalog"
	"github.com/pathtune/pathtune/trace/internal/mpi/onesided"
	"github.com/pathtune/pathtune/trace/internal/mpi/timeline"
)

func warnOfFarms(r *reading) {
	farms := r.matched.Farms
	if len(farms.Doubtful) > 0 {
		r.Warn(warning.DynamicWork, len(farms.Doubtful), "rank %d answers other ranks in changing order, and that order is kept; "+
			"if a faster run would deal its work differently, as a task farm does, predictions may be far off without --farm on",
			farms.Doubtful[0])
	}
	if ranks := farms.DealingAhead; ranks != nil {
		r.Warn(warning.JobsAhead, len(ranks), "rank %d sends its workers jobs while they are still busy, and a prediction lets "+
			"none wait behind a long one; gains may be too high by the jobs that one worker holds", ranks[0])
	}
	if farms.IsMissing {
		r.Warn(warning.NoFarm, 1,
			"no rank has two or more workers that ask it for work from their first threads, so nothing is dealt again")
	}
}

func warnOfServers(r *reading) {
	if ranks := r.matched.Servers.Entangled; ranks != nil {
		r.Warn(warning.ArrivalOrder, len(ranks), "rank %d takes messages as they arrive, but serving them involves other ranks, "+
			"so much of their order is kept; gains that would change it may be too low", ranks[0])
	}
	if ranks := r.matched.Farms.Unshared; ranks != nil {
		r.Warn(warning.WorkBetweenPolls, len(ranks), "rank %d runs its workers' code too, but not job by job as they do, so it "+
			"keeps that work; if a faster run would give it more or less, predictions may be off", ranks[0])
	} else if ranks := r.matched.Servers.Filling; ranks != nil {
		r.Warn(warning.WorkBetweenPolls, len(ranks), "rank %d computes between its polls until its last request, and all of that "+
			"counts as work; if it only fills the time, gains elsewhere are too low, and its own too high", ranks[0])
	} else if ranks := r.matched.Farms.FetchingFew; ranks != nil {
		r.Warn(warning.WorkBetweenPolls, len(ranks), "rank %d does jobs between its polls, and its MPI shows it only some of the "+
			"waiting requests at each, which is not modelled; gains may be off by several points, and with more workers by more", ranks[0])
	}
}

// warnOfThreads names the work that is left out, and the signs that a faster run would share its work among the threads differently.
func warnOfThreads(r *reading) {
	ignored := ignoredThreads(r)
	r.Warn(warning.ThreadsIgnored, ignored, "the work of %s is left out, since the trace shows nobody waiting for it; "+
		"waiting for it looks like fixed time or like work", units.Count(ignored, "thread"))
	r.Warn(warning.OpenMPTasks, r.totals.OpenMPTasks,
		"the trace does not follow its OpenMP tasks one by one, so gains are ranges; 'pathtune record' follows them")
	r.Warn(warning.TaskDependences, r.totals.UnorderedTasks, "this tracer records no dependences of OpenMP tasks, so they are dealt "+
		"as if they had none; if the program has depend clauses, predictions may be far off")
	r.Warn(warning.TaskRaces, r.totals.LostRaces, "by chance, another thread took the last child of %s, which GCC's runtime then left "+
		"idle; other runs differ, and gains by several points; calling the last child directly avoids that",
		units.Count(r.totals.LostRaces, "waiting task"))

	chunks, queues := 0, 0
	for _, thread := range r.run.Threads {
		for _, site := range thread.Sites {
			if site.Function.Trait == catalog.DynamicLoop {
				chunks += int(site.Visits)
			}
		}
		if seemsToUseQueue(thread) && !thread.HasKnownConditions {
			queues++
		}
	}
	r.Warn(warning.DynamicLoops, chunks,
		"an OpenMP loop deals its chunks as threads come free, but the trace does not show them, so gains are ranges")
	r.Warn(warning.ThreadQueues, queues,
		"threads take turns at a condition variable in no known pattern; if it guards a queue or a pool, gains may be too low")
	if slept := r.matched.Plan.SleptTicks; r.isNoteworthy(slept) {
		r.Warn(warning.SleepingLoop, 1, "a thread sleeps again and again for %s, and that counts as work; "+
			"if it waits for other threads in that way, gains in their code are too low", r.show(slept))
	}
	if names := r.matched.Plan.NeverFull; len(names) > 0 {
		r.Warn(warning.UnknownBound, len(names), "%s was never full, so its bound is not known; "+
			"where a change would fill it, the gain may be too high", names[0])
	}
}

func ignoredThreads(r *reading) (count int) {
	for _, ignored := range r.run.Ignored {
		if ignored.RunsCode && ignored.Type == otf2.LocationThread {
			count++
		}
	}
	for _, thread := range r.run.Threads {
		if float64(thread.Counts.Abandoned) > noteworthyShare*float64(max(r.run.Length(), 1)) {
			count++
		}
	}
	return count
}

// fewestQueueTurns is how often a thread must wait for a condition, or take a mutex, at one place to be taking from a queue.
// It is a judgement: fewer turns are a start or an end.
const fewestQueueTurns = 5

func seemsToUseQueue(thread *timeline.Thread) bool {
	waitsForCondition, takesTurns := false, false
	for _, site := range thread.Sites {
		trait := site.Function.Trait
		if trait == catalog.ConditionWait && site.Visits > 0 {
			waitsForCondition = true
		}
		if (trait == catalog.ConditionWait || trait == catalog.MutexLock) && site.Visits >= fewestQueueTurns {
			takesTurns = true
		}
	}
	return waitsForCondition && takesTurns
}

func warnOfOneSided(r *reading) {
	isOneSided := func(function taskgraph.Function) bool {
		return function.Role == graph.OneSided && function.Kind == taskgraph.MPI
	}
	if len(r.run.Catalog.Windows) > 0 {
		warnOfUnseenWaits(r, isOneSided)
		return
	}
	count := r.totals.OneSided
	if count == 0 { // some tracers write no records for it
		count = r.visitsOf(isOneSided)
	}
	r.Warn(warning.OneSidedIgnored, count, "one-sided MPI is not modelled: the ranks spend %s of their time in it, which is fixed",
		r.shareOf(isOneSided))
}

// warnOfUnseenWaits is for an archive in which one-sided MPI is followed. It takes the functions that are still not explained.
func warnOfUnseenWaits(r *reading, isUnexplained func(taskgraph.Function) bool) {
	noteworthy := onesided.NoteworthyShare * float64(r.run.Length())
	polls := func(thread *timeline.Thread) bool { return float64(thread.Counts.PollingTicks) > noteworthy }
	keepsJobs := func(thread *timeline.Thread) bool { return float64(thread.Counts.KeptCounterTicks) > noteworthy }
	switch {
	case slices.ContainsFunc(r.run.Threads, keepsJobs):
		r.Warn(warning.OneSidedIgnored, 1, "ranks take their jobs from a shared counter, but wait for other ranks within those, "+
			"or for a target that answers only from inside MPI; the jobs keep their places, so gains are ranges")
	case slices.ContainsFunc(r.run.Threads, polls):
		r.Warn(warning.OneSidedIgnored, r.visitsOf(isUnexplained), "a rank looks at one place in a window again and again; if it "+
			"waits for a flag or a lock there, that is not modelled, so gains are ranges; the ranks spend %s of their time in those calls",
			r.shareOf(isUnexplained))
	case r.secondsIn(isUnexplained) > r.run.Catalog.Clock.Seconds(int64(noteworthy)):
		r.Warn(warning.OneSidedIgnored, r.visitsOf(isUnexplained), "the ranks spend %s of their time in one-sided MPI that may wait "+
			"for something that the trace does not show, and which is fixed", r.shareOf(isUnexplained))
	}
}

// warnOfUncountedCode names the user's code that the graph does not have as work.
func warnOfUncountedCode(r *reading) {
	ranks := 0
	var mostOutside int64
	for _, thread := range r.run.Threads {
		mostOutside = max(mostOutside, thread.Counts.CodeOutside)
		if float64(thread.Counts.CodeOutside) > noteworthyShare*float64(r.run.WholeLength()) {
			ranks++
		}
	}
	r.Warn(warning.CodeOutsideRun, ranks, "up to %s of user code runs before MPI_Init or after MPI_Finalize, "+
		"outside the %s that are timed; --whole-run includes it", r.show(mostOutside), r.show(r.run.WholeLength()))

	if gaps := r.matched.Counts.LongPollGaps; r.isNoteworthy(gaps.Ticks) {
		r.Warn(warning.LongPollGaps, gaps.Count, "%s between polls count as waiting, in pauses long enough to be computation; "+
			"if they are, move that code into a function of its own", r.show(gaps.Ticks))
	}
}
