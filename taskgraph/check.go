package taskgraph

import (
	"errors"
	"fmt"
	"math"
	"slices"
)

// check finds what would make a sweep crash or give nonsense: an index out of range, or a time that is none.
func (w *Workload) check() error {
	for i, site := range w.Calls.Sites {
		hasEarlierCaller := site.Caller == None || isIndex(site.Caller, i)
		if !isIndex(site.Function, len(w.Calls.Functions)) || !hasEarlierCaller {
			return fmt.Errorf("call path %d needs a known function, and a caller that comes before it", i)
		}
	}

	total := 0.0
	for i := range w.Jobs {
		job := &w.Jobs[i]
		if err := w.checkJob(job); err != nil {
			return err
		}
		total += job.Time()
		for _, time := range job.Durations {
			total += time
		}
	}

	for i, dependency := range w.Dependencies {
		if !isIndex(dependency.From, len(w.Jobs)) || !isIndex(dependency.To, len(w.Jobs)) {
			return fmt.Errorf("dependency %d refers to a task that does not exist", i)
		}
		if !isTime(dependency.Delay) {
			return fmt.Errorf("the edge from %q to %q has delay %v: a time must be 0 or more",
				w.Jobs[dependency.From].ID, w.Jobs[dependency.To].ID, dependency.Delay)
		}
		total += dependency.Delay
	}

	// No path is longer than all times together, so if that sum is finite, no sweep overflows.
	if math.IsInf(total, 0) {
		return errors.New("the times are too large to add up")
	}
	return nil
}

func (w *Workload) checkJob(job *Job) error {
	for _, work := range job.Work {
		if !isIndex(work.Site, len(w.Calls.Sites)) {
			return fmt.Errorf("task %q refers to call path %d, which does not exist", job.ID, work.Site)
		}
		if !isTime(work.Time) {
			return fmt.Errorf("task %q takes %v: a time must be 0 or more", job.ID, work.Time)
		}
	}

	isNoFile := func(file int) bool { return !isIndex(file, len(w.Files)) }
	if job.Cores < 0 || slices.ContainsFunc(job.Inputs, isNoFile) || slices.ContainsFunc(job.Outputs, isNoFile) {
		return fmt.Errorf("task %q has fewer than 0 cores, or refers to a file that does not exist", job.ID)
	}

	if job.Scaling != nil {
		if err := job.Scaling.Check(); err != nil {
			return fmt.Errorf("task %q: %w", job.ID, err)
		}
		if job.Durations != nil {
			return fmt.Errorf("task %q has both a time model and a time for each processor", job.ID)
		}
	}

	for _, time := range job.Durations {
		if !isTime(time) || time > 0 && len(job.Work) == 0 {
			return fmt.Errorf("task %q takes %v on some processor: a time must be 0 or more, and 0 if it has no work", job.ID, time)
		}
	}
	return nil
}

func isIndex(index, length int) bool { return index >= 0 && index < length }

// isTime is false for a NaN too.
func isTime(time float64) bool { return time >= 0 }
