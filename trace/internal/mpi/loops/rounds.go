package loops

import (
	"cmp"
	"maps"
	"slices"

	"github.com/pathtune/pathtune/internal/otf2"
	"github.com/pathtune/pathtune/trace/internal/mpi/timeline"
)

// round is one loop, sections or single construct.
type round struct {
	// members are in the order in which they came.
	members []member
	// next is the round that follows without a barrier, or nil.
	next *round
}

// member is one thread's part in a round.
type member struct {
	thread *timeline.Thread
	// asks has at least one. All but the last have brought a job.
	asks []timeline.Ask
	// meeting is the latest before them.
	meeting meeting
}

// meeting is a call that the whole team takes part in: a fork, a worker's waking, or a barrier.
type meeting struct {
	call     uint32 // or timeline.NoCall
	isWaking bool
}

func (m *member) point(ask int) timeline.Point { return m.thread.Point(m.asks[ask].Call) }

func (m *member) time(ask int) int64 { return m.thread.Entry(m.asks[ask].Call) }

func (r *round) deal() otf2.Deal { return r.members[0].asks[0].Deal }

// ticks returns how long the jobs take together.
func (r *round) ticks() (ticks int64) {
	for _, m := range r.members {
		ticks += m.time(len(m.asks)-1) - m.time(0)
	}
	return ticks
}

// roundsOf takes the threads of one rank, and returns its rounds in the order in which they began.
func roundsOf(threads []*timeline.Thread) []*round {
	byNumber := map[uint64]*round{}
	for _, thread := range threads {
		meetings := teamMeetings(thread)
		for _, asks := range byRound(thread.Meetings.Asks) {
			number := asks[0].Round
			if byNumber[number] == nil {
				byNumber[number] = &round{}
			}
			joined := member{thread: thread, asks: asks, meeting: latestBefore(meetings[asks[0].Team], asks[0].Call)}
			byNumber[number].members = append(byNumber[number].members, joined)
		}
	}

	var rounds []*round
	for _, number := range slices.Sorted(maps.Keys(byNumber)) {
		r := byNumber[number]
		slices.SortStableFunc(r.members, func(a, b member) int { return cmp.Compare(a.time(0), b.time(0)) })
		if previous := byNumber[r.members[0].asks[0].Follows]; previous != nil {
			previous.next = r
		}
		rounds = append(rounds, r)
	}
	return rounds
}

// byRound splits a thread's asks. Those of a nested team lie among the outer team's.
func byRound(asks []timeline.Ask) (groups [][]timeline.Ask) {
	sorted := slices.Clone(asks)
	slices.SortStableFunc(sorted, func(a, b timeline.Ask) int { return cmp.Compare(a.Round, b.Round) })
	first := 0
	for i := range sorted {
		if i+1 == len(sorted) || sorted[i+1].Round != sorted[i].Round {
			groups = append(groups, sorted[first:i+1])
			first = i + 1
		}
	}
	return groups
}

// teamMeetings returns a thread's by team, and in order.
func teamMeetings(thread *timeline.Thread) map[uint32][]meeting {
	byTeam := map[uint32][]meeting{}
	if len(thread.Meetings.Asks) == 0 {
		return byTeam
	}
	for _, led := range thread.Meetings.Forks {
		byTeam[led.Team] = append(byTeam[led.Team], meeting{call: led.First})
	}
	for _, worked := range thread.Meetings.Memberships {
		byTeam[worked.Team] = append(byTeam[worked.Team], meeting{call: worked.First, isWaking: true})
	}
	for team, meetings := range byTeam {
		for _, call := range thread.Meetings.Barriers[team] {
			meetings = append(meetings, meeting{call: call})
		}
		slices.SortFunc(meetings, func(a, b meeting) int { return cmp.Compare(a.call, b.call) })
		byTeam[team] = meetings
	}
	return byTeam
}

func latestBefore(meetings []meeting, call uint32) meeting {
	earlier, _ := slices.BinarySearchFunc(meetings, call, func(m meeting, call uint32) int { return cmp.Compare(m.call, call) })
	if earlier == 0 {
		return meeting{call: timeline.NoCall}
	}
	return meetings[earlier-1]
}
