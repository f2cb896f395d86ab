package pairing

import (
	"cmp"
	"maps"
	"slices"

	"github.com/pathtune/pathtune/trace/internal/mpi/catalog"
	"github.com/pathtune/pathtune/trace/internal/mpi/timeline"
)

// Instance is one collective.
type Instance struct {
	Comm *catalog.Communicator
	// Members are in the order of their ranks in the communicator. The next instance overwrites them.
	Members []Member
	// IsWhole is set if no member's record ends before it.
	IsWhole bool
}

// Member is one thread's part in a collective or a barrier, with its times.
type Member struct {
	timeline.Participation
	Thread int32 // an index into the run's Threads; in MPI, the rank
	Group  int   // 1 for the second group of an inter-communicator
	// Entry is that of the call that starts it, and Exit that of the call that completes it.
	Entry, Exit int64
}

// NewMember looks up the times of a participation.
func NewMember(run *timeline.Run, thread int32, part timeline.Participation) Member {
	member := Member{Participation: part, Thread: thread}
	member.Entry = run.Entry(member.Arrival())
	member.Exit = run.Exit(member.Completion())
	return member
}

// Arrival returns the call that others may wait for.
func (m *Member) Arrival() timeline.Point { return timeline.Point{Thread: m.Thread, Call: m.Start} }

// Completion returns the call that may wait for others.
func (m *Member) Completion() timeline.Point { return timeline.Point{Thread: m.Thread, Call: m.Done} }

// EachInstance visits the collectives that have records, communicator by communicator.
// It returns how many it had to leave out because of gaps in the record.
func EachInstance(run *timeline.Run, visit func(Instance)) (skipped int) {
	var members []Member
	for _, comm := range usedCommunicators(run) {
		histories := historiesOn(run, comm)
		size := len(histories)
		skipped += dropUncertain(run, histories)

		for k := 0; ; k++ {
			histories = slices.DeleteFunc(histories, func(h history) bool { return len(h.calls) == k })
			if len(histories) == 0 {
				break
			}
			members = members[:0]
			for _, h := range histories {
				member := NewMember(run, h.rank, h.calls[k])
				member.Group = h.group
				members = append(members, member)
			}
			visit(Instance{Comm: comm, Members: members, IsWhole: len(members) == size})
		}
	}
	return skipped
}

func usedCommunicators(run *timeline.Run) []*catalog.Communicator {
	isUsed := map[*catalog.Communicator]bool{}
	for _, rank := range run.Ranks() {
		for comm := range rank.Collectives {
			isUsed[comm] = true
		}
	}
	return slices.SortedFunc(maps.Keys(isUsed), func(a, b *catalog.Communicator) int { return cmp.Compare(a.ID, b.ID) })
}

// history is one member's collectives on a communicator.
type history struct {
	rank  int32
	group int
	calls []timeline.Participation
}

func historiesOn(run *timeline.Run, comm *catalog.Communicator) (histories []history) {
	for i, group := range comm.Groups {
		for _, rank := range group.Members {
			histories = append(histories, history{rank: rank, group: i, calls: run.Threads[rank].Collectives[comm]})
		}
	}
	return histories
}

// dropUncertain leaves out the calls whose instance is in doubt, and returns the most that one member lost.
// Without a gap it keeps all, since a shorter history then just ends early.
func dropUncertain(run *timeline.Run, histories []history) (skipped int) {
	if !slices.ContainsFunc(histories, func(h history) bool { return run.Threads[h.rank].Gap.Exists }) {
		return 0
	}
	all := make([]series, len(histories))
	for i, h := range histories {
		startAt := func(k uint32) uint32 { return h.calls[k].Start }
		all[i] = series{count: uint32(len(h.calls)), callAt: startAt, gap: run.Threads[h.rank].Gap}
	}
	front, back := certainEnds(run, all...)

	for i, h := range histories {
		histories[i].calls = slices.Concat(h.calls[:front], h.calls[len(h.calls)-int(back):])
		skipped = max(skipped, len(h.calls)-int(front+back))
	}
	return skipped
}
