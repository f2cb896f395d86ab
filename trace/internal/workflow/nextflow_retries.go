package workflow

import (
	"cmp"
	"math"
	"slices"
)

// mostOpenFailures is how many failures of one name are looked at for each task.
// It is a choice, which keeps many thousands of them from taking quadratic time.
const mostOpenFailures = 1000

// earliestEnd is when a task may have ended at the earliest, given how its times are rounded.
// In a trace without starts, any task may have ended before any other.
func (r *nextflowReader) earliestEnd(task int) float64 {
	if !r.hasStarts {
		return math.Inf(-1)
	}
	t := &r.tasks[task]
	return max(t.start, t.end()-t.rounding-clockStep/2)
}

// linkRetries pairs each failed task with the next of its name that can be its retry.
func (r *nextflowReader) linkRetries() {
	bySubmission := make([]int, len(r.tasks))
	for i := range bySubmission {
		bySubmission[i] = i
	}
	slices.SortStableFunc(bySubmission, func(a, b int) int { return cmp.Compare(r.attempts[a].submit, r.attempts[b].submit) })

	openFailures := map[string][]int{} // by name, the failed tasks that have no retry yet
	for _, task := range bySubmission {
		name := r.attempts[task].name
		failures := openFailures[name]
		candidates := failures[:min(len(failures), mostOpenFailures)]
		at := slices.IndexFunc(candidates, func(failure int) bool { return r.canBeRetry(task, failure) })
		if at >= 0 {
			r.retry(failures[at], task)
			r.attempts[failures[at]].isRetried = true
			r.attempts[task].isRetry = true
			// The first takes its place, so that the others need not move.
			failures[at] = failures[0]
			openFailures[name] = failures[1:]
		}
		if r.attempts[task].status == failed {
			openFailures[name] = append(openFailures[name], task)
		}
	}
}

// canBeRetry asks for more than the same name, since tasks that have nothing to do with each other share names too.
func (r *nextflowReader) canBeRetry(task, failure int) bool {
	attempt := &r.attempts[task]
	hasNextNumber := attempt.number == 0 || attempt.number == r.attempts[failure].number+1
	comesAfter := !r.hasStarts || r.earliestEnd(failure) <= attempt.submit
	return hasNextNumber && comesAfter
}
