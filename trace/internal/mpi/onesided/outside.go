package onesided

import (
	"github.com/pathtune/pathtune/trace/internal/mpi/catalog"
	"github.com/pathtune/pathtune/trace/internal/mpi/timeline"
)

// outsideJobs says where workers run the jobs' functions before their first ask, or after their last. A counter that deals
// jobs has none there, except for a first one that goes by rank, or a last one that was asked for ahead.
type outsideJobs struct {
	// isOnAll is set if each worker has half of the shortest job there, as it must have with one ask for each job.
	isOnAll bool
	// isOnBothSides is set if half of the workers have some before, and half have some after.
	isOnBothSides bool
}

// leastJobShare is the part of the jobs' code that makes a function one of theirs, and not just the loop around them.
// It is a judgement.
const leastJobShare = 0.01

// partsOfJob is the part of the mean job that counts as some. Where asks come at random, nine in ten pauses are longer.
const partsOfJob = 10

// ticksByFunction has the user's own time.
type ticksByFunction map[*catalog.Function]int64

func (s *signs) jobsOutside(r *round) outsideJobs {
	inJobs := ticksByFunction{}
	shortest := r.ticks
	for _, worker := range r.stints {
		s.addCode(inJobs, worker.thread, stretch{worker.calls().first + 1, worker.calls().last})
		for i, next := range worker.asks[1:] {
			shortest = min(shortest, next.entry-worker.asks[i].exit)
		}
	}

	some := r.ticks / int64(r.jobs()*partsOfJob)
	var withJob, withLead, withTail int
	for _, worker := range r.stints {
		lead, tail := s.tasksAround(worker)
		before := s.timeIn(inJobs, worker.thread, lead)
		after := s.timeIn(inJobs, worker.thread, tail)
		if 2*(before+after) >= shortest {
			withJob++
		}
		if before > some {
			withLead++
		}
		if after > some {
			withTail++
		}
	}
	return outsideJobs{isOnAll: withJob == len(r.stints), isOnBothSides: 2*min(withLead, withTail) >= len(r.stints)}
}

// tasksAround returns those between a stint and the nearest collective or ask of another counter.
func (s *signs) tasksAround(worker stint) (lead, tail stretch) {
	lead = stretch{worker.phase.first, worker.calls().first}
	tail = stretch{worker.calls().last + 1, worker.phase.last}
	before, _, after := s.usesAround(worker)
	if len(before) > 0 {
		lead.first = before[len(before)-1].call + 1
	}
	if len(after) > 0 {
		tail.last = after[0].call
	}
	return lead, tail
}

// timeIn returns that of the jobs' functions in some tasks.
func (s *signs) timeIn(inJobs ticksByFunction, thread *timeline.Thread, tasks stretch) (ticks int64) {
	var total int64
	for _, own := range inJobs {
		total += own
	}
	code := ticksByFunction{}
	s.addCode(code, thread, tasks)
	for function, own := range code {
		if float64(inJobs[function]) >= leastJobShare*float64(total) {
			ticks += own
		}
	}
	return ticks
}

// addCode adds that of some tasks.
func (s *signs) addCode(code ticksByFunction, thread *timeline.Thread, tasks stretch) {
	if s.work[thread.Index] == nil {
		s.work[thread.Index] = thread.Work.ByStep(thread.Steps())
	}
	for task := tasks.first; task <= tasks.last; task++ {
		for _, own := range s.work[thread.Index][task] {
			if function := thread.Sites[own.Key.Site()].Function; function.IsCode() {
				code[function] += own.Ticks
			}
		}
	}
}
