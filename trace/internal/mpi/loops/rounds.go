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
	// meeting is the latest call before them that the whole team took part in, or timeline.NoCall.
	meeting uint32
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

// teamMeetings returns, by team and in order, the calls in which a thread joins a team or passes one of its barriers.
func teamMeetings(thread *timeline.Thread) map[uint32][]uint32 {
	meetings := map[uint32][]uint32{}
	if len(thread.Meetings.Asks) == 0 {
		return meetings
	}
	for _, joined := range slices.Concat(thread.Meetings.Forks, thread.Meetings.Memberships) {
		meetings[joined.Team] = append(meetings[joined.Team], joined.First)
	}
	for team := range meetings {
		meetings[team] = append(meetings[team], thread.Meetings.Barriers[team]...)
		slices.Sort(meetings[team])
	}
	return meetings
}

func latestBefore(calls []uint32, call uint32) uint32 {
	earlier, _ := slices.BinarySearch(calls, call)
	if earlier == 0 {
		return timeline.NoCall
	}
	return calls[earlier-1]
}
