package workflow

import (
	"cmp"
	"math"
	"slices"

	"github.com/pathtune/pathtune/internal/base/priority"
	"github.com/pathtune/pathtune/internal/replay/queueing"
)

const (
	// negligible is a time in seconds that is only the rounding of sums. It is a judgement, far below any engine's clock.
	negligible = 1e-9
	// clockStep is about the precision of a float64 that holds the seconds since 1970.
	clockStep = 1e-6
)

// recordedTimetable returns the tasks' times, counted from the start of the run. It sets Measured if the input has not.
//
// Engines round their times, so a task may seem to end just after the one that it made room for has started. That would
// look like one more core, or like a broken edge. So each end is moved back to such a start, as far as its rounding allows.
func (r *record) recordedTimetable(topologicalOrder []int) *queueing.Timetable {
	table := &queueing.Timetable{Start: make([]float64, len(r.tasks)), Finish: make([]float64, len(r.tasks))}
	origin := r.startOfRun()
	for job := range r.tasks {
		if t := &r.tasks[job]; !t.isJoin {
			table.Start[job] = sinceOrigin(t.start, origin)
			table.Finish[job] = table.Start[job] + t.length
			table.Makespan = max(table.Makespan, table.Finish[job])
		}
	}
	r.Measured = cmp.Or(r.Measured, table.Makespan)

	dependencies := queueing.OfWorkload(r.Workload, queueing.Unlimited(len(r.tasks), nil))
	r.endBeforeNearbyStarts(table)
	r.endBeforeSuccessors(table, dependencies, topologicalOrder)

	// A join has no recorded time. It happens as soon as all before it have ended.
	for _, job := range topologicalOrder {
		if r.tasks[job].isJoin {
			table.Start[job] = dependencies.ReadyTime(table, int32(job))
			table.Finish[job] = table.Start[job]
		}
	}

	table.Order = orderOfStarts(table, topologicalOrder)
	return table
}

func (r *record) startOfRun() float64 {
	origin := math.Inf(1)
	if r.origin != nil {
		origin = *r.origin
	}
	for job := range r.tasks {
		if t := &r.tasks[job]; !t.isJoin {
			origin = min(origin, t.start)
		}
	}
	return origin
}

// sinceOrigin subtracts two moments. Where they are dates, the last digits of the difference are noise, and are rounded off.
func sinceOrigin(moment, origin float64) float64 {
	const (
		stepsInASecond = 1 / clockStep
		leastDate      = 1e6 // seconds; a run that starts later than this counts from a date, and not from 0
	)
	if math.Abs(origin) > leastDate {
		return math.Round((moment-origin)/clockStep) / stepsInASecond
	}
	return moment - origin
}

// earliestEnd returns when a task may really have ended, given its rounding.
func (r *record) earliestEnd(table *queueing.Timetable, job int) float64 {
	return table.Finish[job] - r.tasks[job].rounding - clockStep
}

// endBeforeNearbyStarts moves each end back to the first start of another task that lies within its rounding.
func (r *record) endBeforeNearbyStarts(table *queueing.Timetable) {
	var starts []float64
	for job := range r.tasks {
		if !r.tasks[job].isJoin {
			starts = append(starts, table.Start[job])
		}
	}
	slices.Sort(starts)

	for job := range r.tasks {
		justAfterOwnStart := math.Nextafter(table.Start[job], math.Inf(1))
		next, _ := slices.BinarySearch(starts, max(r.earliestEnd(table, job), justAfterOwnStart))
		if next < len(starts) && !r.tasks[job].isJoin {
			table.Finish[job] = min(table.Finish[job], starts[next])
		}
	}
}

// endBeforeSuccessors moves each end back to the first start of a task that depends on it, if that lies within its rounding.
func (r *record) endBeforeSuccessors(table *queueing.Timetable, dependencies *queueing.System, topologicalOrder []int) {
	neededAt := slices.Repeat([]float64{math.Inf(1)}, len(r.tasks))

	for _, job := range slices.Backward(topologicalOrder) {
		// A join has no start of its own, and passes on that of its successors.
		start := neededAt[job]
		if !r.tasks[job].isJoin {
			start = table.Start[job]
			if neededAt[job] >= max(start, r.earliestEnd(table, job)) {
				table.Finish[job] = min(table.Finish[job], neededAt[job])
			}
		}
		for edge := range dependencies.EdgesInto(int32(job)) {
			neededAt[edge.From] = min(neededAt[edge.From], start)
		}
	}
}

// orderOfStarts sorts the jobs by start. Of those that start together, the ones without length come first, since their
// cores are free again at once. Otherwise the topological order holds.
func orderOfStarts(table *queueing.Timetable, topologicalOrder []int) []int32 {
	order := make([]int32, len(topologicalOrder))
	for i, job := range topologicalOrder {
		order[i] = int32(job)
	}

	cappedLength := func(job int32) float64 { return min(table.Finish[job]-table.Start[job], negligible) }
	slices.SortStableFunc(order, func(a, b int32) int {
		return cmp.Or(cmp.Compare(table.Start[a], table.Start[b]), cmp.Compare(cappedLength(a), cappedLength(b)))
	})
	return order
}

// peakUse returns, for each of so many groups, the largest amount that its jobs use at once.
// The function usesOf calls its second argument for each group that a job has a part in.
func peakUse(table *queueing.Timetable, groups int, usesOf func(job int32, use func(group, amount int))) []int {
	current := make([]int, groups)
	peak := make([]int, groups)
	release := func(group, amount int) { current[group] -= amount }
	take := func(group, amount int) {
		current[group] += amount
		peak[group] = max(peak[group], current[group])
	}

	running := priority.NewQueue(func(a, b int32) int { return cmp.Compare(table.Finish[a], table.Finish[b]) })
	for _, job := range table.Order {
		for running.Len() > 0 && table.Finish[running.First()] <= table.Start[job] {
			usesOf(running.Next(), release)
		}
		usesOf(job, take)
		running.Add(job)
	}
	return peak
}
