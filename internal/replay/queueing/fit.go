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

// RankAsIn sets the Rank of the system's claims to the order in which the jobs of a timetable start.
func (s *System) RankAsIn(table *Timetable) {
	order := slices.Clone(table.Order)
	slices.SortStableFunc(order, func(a, b int32) int { return cmp.Compare(table.Start[a], table.Start[b]) })
	for rank, job := range order {
		s.Claims[job].Rank = int32(rank)
	}
}

// UnexplainedWaiting returns for how long in all the jobs of a recorded timetable were ready, and would have fitted, and
// did not start. The less that is, the better the rules explain the record. Its jobs must only hold, and not take or give.
func (s *System) UnexplainedWaiting(table *Timetable) float64 {
	r := s.newRoom()
	waiting := 0.0
	for _, event := range s.recordedEvents(table) {
		l := &r.lines[s.demandOf[event.job]]
		q := &r.queues[l.Queue]
		if event.time > q.clocksSetAt {
			waiting += (event.time - q.clocksSetAt) * float64(q.tree.readyThatFit(&r))
			q.clocksSetAt = event.time
		}

		switch event.moment {
		case becomesReady:
			l.addReady(1)
		case starts:
			l.addReady(-1)
			r.take(l)
		case ends:
			r.give(l)
		}
	}
	return waiting
}

// recordedEvents returns those of the jobs that need something, in the order of time.
func (s *System) recordedEvents(table *Timetable) []recordedEvent {
	events := make([]recordedEvent, 0, 3*len(table.Order))
	for _, job := range table.Order {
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
