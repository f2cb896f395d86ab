package queueing

import "cmp"

// Timetable says when each job of a system runs, and so holds what it needs.
type Timetable struct {
	Start, Finish []float64 // by job
	// Order has each job after all that it waited for. Those that waited in a queue come as they started.
	Order []int32
	// Giver has for each job that Takes the job that gave it the unit, or None. It is nil if no job takes.
	Giver []int32
	// MastersJob has, for a turn that has waited while the master of its farm did a job, the last task of that job.
	MastersJob map[int32]int32
	// Makespan includes the rules' Unexplained time, so it may differ from the End.
	Makespan float64
}

// NewTimetable returns one in which so many jobs start and end at 0, and have no order yet.
func NewTimetable(jobs int) *Timetable {
	return &Timetable{Start: make([]float64, jobs), Finish: make([]float64, jobs)}
}

// IsComplete is false after a deadlock, in which some jobs waited for units that no job could give.
func (t *Timetable) IsComplete() bool { return len(t.Order) == len(t.Start) }

// End returns when the last job ends.
func (t *Timetable) End() float64 { return t.LatestOf(t.Order) }

// LatestOf returns when the last of some jobs ends, or 0.
func (t *Timetable) LatestOf(jobs []int32) float64 {
	finish := 0.0
	for _, job := range jobs {
		finish = max(finish, t.Finish[job])
	}
	return finish
}

// ReadyTime returns when a job's edges let it start.
func (s *System) ReadyTime(table *Timetable, job int32) float64 { return s.readiness(table, job).time }

// readiness returns the ReadyTime with the job that was waited for last, or None.
func (s *System) readiness(table *Timetable, job int32) timedJob {
	ready := timedJob{job: None}
	for edge := range s.EdgesInto(job) {
		if arrival := table.Finish[edge.From] + edge.Delay; arrival >= ready.time {
			ready = timedJob{arrival, edge.From}
		}
	}
	return ready
}

// WaitedFor returns for each job the one that it waited for last, or None: by an edge, or for what that one had or gave.
func (s *System) WaitedFor(table *Timetable) []int32 {
	inTheWay := s.InTheWay(table)
	waitedFor := make([]int32, s.jobs)
	for job := range waitedFor {
		latest := timedJob{time: -1, job: None}
		for edge := range s.EdgesInto(int32(job)) {
			latest.keepLater(table.Finish[edge.From]+edge.Delay, edge.From)
		}
		for _, other := range inTheWay.Of(job) {
			latest.keepLater(table.Finish[other], other)
		}
		waitedFor[job] = latest.job
	}
	return waitedFor
}

// CriticalJobs returns a chain of jobs from the end of the run back to its start. It takes the result of WaitedFor.
func (t *Timetable) CriticalJobs(waitedFor []int32) []int32 {
	last := timedJob{time: -1, job: None}
	for _, job := range t.Order {
		last.keepLater(t.Finish[job], job)
	}

	var chain []int32
	for job := last.job; job != None; job = waitedFor[job] {
		chain = append(chain, job)
	}
	return chain
}

type timedJob struct {
	time float64
	job  int32
}

func (t *timedJob) keepLater(time float64, job int32) {
	if time > t.time {
		*t = timedJob{time, job}
	}
}

// byTime is written out, since cmp.Compare's care for NaN shows in a profile of the simulator.
func byTime(a, b timedJob) int {
	switch {
	case a.time < b.time:
		return -1
	case a.time > b.time:
		return 1
	}
	return int(a.job - b.job)
}

// waitingJob is a job in a queue, with the time since which it has been there.
type waitingJob struct {
	timedJob
	rank, tie int32
}

func byTurn(a, b waitingJob) int {
	if a.rank != b.rank {
		return cmp.Compare(a.rank, b.rank)
	}
	if a.time == b.time && a.tie != b.tie {
		return cmp.Compare(a.tie, b.tie)
	}
	return byTime(a.timedJob, b.timedJob)
}
