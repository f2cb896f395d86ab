package dispatch

import (
	"cmp"
	"slices"
)

// Imitate sets each job's Rank and Patience so that dispatching gives the timetable, which must keep within the pools
// and quotas. It returns the mean patience, which is what greed does not explain.
func (e *Engine) Imitate(table *Timetable) float64 {
	type event struct {
		timedJob
		change int8 // in jobs that hold room; 0 if it becomes ready
	}
	order := slices.Clone(table.Order)
	slices.SortStableFunc(order, func(a, b int32) int { return cmp.Compare(table.Start[a], table.Start[b]) })
	r, events := e.newRoom(), make([]event, 0, 3*len(order))
	for rank, job := range order {
		if e.Claims[job].Rank, e.Claims[job].Patience = int32(rank), 0; r.lineOf[job] != nil {
			ready := min(e.readiness(table, job).time, table.Start[job])
			events = append(events, event{timedJob{ready, job}, 0}, event{timedJob{table.Start[job], job}, 1}, event{timedJob{table.Finish[job], job}, -1})
		}
	}
	slices.SortFunc(events, func(a, b event) int { return byTime(a.timedJob, b.timedJob) })
	for _, ev := range events {
		l := r.lineOf[ev.job]
		r.advance(&r.pools[l.pool], ev.time)
		if r.book(l, int(ev.change)); ev.change == 0 {
			e.Claims[ev.job].Patience -= l.clock
		} else if ev.change > 0 {
			e.Claims[ev.job].Patience += l.clock
		}
	}
	sum := 0.0
	for job := range e.Claims {
		if e.Claims[job].Patience <= sameInstant*table.Start[job] {
			e.Claims[job].Patience = 0
		}
		sum += e.Claims[job].Patience
	}
	return sum / float64(len(e.Claims))
}
