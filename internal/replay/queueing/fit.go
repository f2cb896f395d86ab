package queueing

import (
	"cmp"
	"slices"
)

// moment is a point in the life of a job.
type moment uint8

const (
	becomesReady moment = iota
	starts
	ends
)

type recordedEvent struct {
	timedJob
	moment moment
}

// FitToRecord sets the Rank and LaunchDelay of the system's claims so that the simulator gives a recorded timetable,
// which must keep within the stocks. It returns the mean launch delay, which is the waiting that the stocks do not explain.
//
// Jobs rank as they started. A job's launch delay is the time for which it was ready, and would have fitted, and did not start.
func (s *System) FitToRecord(table *Timetable) float64 {
	order := slices.Clone(table.Order)
	slices.SortStableFunc(order, func(a, b int32) int { return cmp.Compare(table.Start[a], table.Start[b]) })
	for rank, job := range order {
		s.Claims[job].Rank = int32(rank)
		s.Claims[job].LaunchDelay = 0
	}

	r := s.newRoom()
	for _, event := range s.recordedEvents(table, order) {
		l := &r.lines[s.demandOf[event.job]]
		r.advanceClocks(&r.queues[l.Queue], event.time)
		switch event.moment {
		case becomesReady:
			s.Claims[event.job].LaunchDelay -= l.clock
		case starts:
			s.Claims[event.job].LaunchDelay += l.clock
			r.take(l)
		case ends:
			r.give(l)
		}
	}

	sum := 0.0
	for job := range s.Claims {
		claim := &s.Claims[job]
		if claim.LaunchDelay <= sameInstant*table.Start[job] {
			claim.LaunchDelay = 0
		}
		sum += claim.LaunchDelay
	}
	return sum / float64(len(s.Claims))
}

// recordedEvents returns those of the jobs that need something, in the order of time.
func (s *System) recordedEvents(table *Timetable, order []int32) []recordedEvent {
	events := make([]recordedEvent, 0, 3*len(order))
	for _, job := range order {
		if s.demandOf[job] == None {
			continue
		}
		ready := min(s.ReadyTime(table, job), table.Start[job])
		events = append(events,
			recordedEvent{timedJob{ready, job}, becomesReady},
			recordedEvent{timedJob{table.Start[job], job}, starts},
			recordedEvent{timedJob{table.Finish[job], job}, ends},
		)
	}
	slices.SortFunc(events, func(a, b recordedEvent) int { return byTime(a.timedJob, b.timedJob) })
	return events
}
