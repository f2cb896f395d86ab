package loops

import (
	"slices"

	"github.com/pathtune/pathtune/trace/internal/mpi/timeline"
)

// opens returns the calls after which the round's jobs are ready.
//
// A round begins when any thread reaches it, and a graph has no edge for "any". So where a faster run may have another thread
// come first, the jobs are ready from the team's meeting before. That is exact for the recorded threads, since no job starts
// without one of them. Only further threads would start too early.
func (r *round) opens() []timeline.Point {
	hasNoMeeting := func(m member) bool { return m.meeting.call == timeline.NoCall }
	if len(r.members) == 1 || r.isFirstSettled() || slices.ContainsFunc(r.members, hasNoMeeting) {
		return []timeline.Point{r.members[0].point(0)}
	}
	var calls []timeline.Point
	for _, m := range r.members {
		if !m.meeting.isWaking { // It has entered that call at the end of its team before, which the fork need not follow.
			calls = append(calls, m.thread.Point(m.meeting.call))
		}
	}
	return calls
}

// isFirstSettled reports whether the thread that came first would do so in any faster run. It would if it had nothing to do
// since the team met, or the same as all others.
func (r *round) isFirstSettled() bool {
	first := &r.members[0]
	if len(r.members) == 1 || first.comesFromMeeting() && first.asks[0].LeadIn == nil {
		return true
	}
	return !slices.ContainsFunc(r.members, func(m member) bool {
		return !m.comesFromMeeting() || m.asks[0].LeadIn != first.asks[0].LeadIn
	})
}

func (m *member) comesFromMeeting() bool {
	return m.meeting.call != timeline.NoCall && m.meeting.call+1 == m.asks[0].Call
}

// runsOn reports whether all threads go straight on to the next round.
func (r *round) runsOn() bool {
	if r.next == nil || len(r.next.members) != len(r.members) {
		return false
	}
	lastAsks := map[*timeline.Thread]uint32{}
	for _, m := range r.members {
		lastAsks[m.thread] = m.asks[len(m.asks)-1].Call
	}
	return !slices.ContainsFunc(r.next.members, func(m member) bool {
		return m.asks[0].Call != lastAsks[m.thread]+1 || m.asks[0].LeadIn != nil
	})
}
