package mpi

import (
	"cmp"
	"maps"
	"slices"
	"sort"
)

// linkThreads links the threads of one process, which share a clock.
func (r *run) linkThreads(lanes []*timeline) {
	r.linkTeams(lanes)
	r.linkBarriers(lanes)
	r.linkLocks(lanes)
	creates, ends := map[serial]point{}, map[serial]point{}
	for _, t := range lanes {
		for _, c := range t.creates {
			creates[c.serial] = point{t.index, c.call}
		}
		for _, c := range t.ends {
			ends[c.serial] = point{t.index, c.call}
		}
	}
	for _, t := range lanes {
		follow := func(calls []serialCall, causes map[serial]point) {
			for _, c := range calls {
				if cause, isKnown := causes[c.serial]; isKnown {
					r.link(t.index, c.call, cause, ifInTime)
				}
			}
		}
		follow(t.begins, creates)
		follow(t.joins, ends)
		t.threadLog = threadLog{}
	}
}

// linkTeams gives each worker the latest fork of its team before it woke.
func (r *run) linkTeams(lanes []*timeline) {
	type fork struct {
		point
		join uint32
	}
	forks := map[uint32][]fork{}
	for _, t := range lanes {
		for _, f := range t.forks {
			forks[f.team] = append(forks[f.team], fork{point{t.index, f.first}, f.last})
		}
	}
	for _, list := range forks {
		slices.SortStableFunc(list, func(a, b fork) int { return cmp.Compare(r.timeOf(a.point), r.timeOf(b.point)) })
	}
	for _, t := range lanes {
		for _, m := range t.memberships {
			list, woke := forks[m.team], t.steps.at(m.first).exit
			if i := sort.Search(len(list), func(i int) bool { return r.timeOf(list[i].point) > woke }) - 1; i >= 0 {
				r.link(t.index, m.first, list[i].point, ifInTime)
				r.link(list[i].rank, list[i].join, point{t.index, m.last}, ifInTime)
			}
		}
	}
}

// linkBarriers needs no count of members: all of one barrier have entered before the first leaves, and none of the next.
func (r *run) linkBarriers(lanes []*timeline) {
	type queue struct {
		lane  *timeline
		calls []uint32
	}
	byTeam := map[uint32][]queue{}
	for _, t := range lanes {
		for team, calls := range t.barriers {
			byTeam[team] = append(byTeam[team], queue{t, calls})
		}
	}
	var members []member
	for _, team := range slices.Sorted(maps.Keys(byTeam)) {
		for queues := byTeam[team]; len(queues) > 0; queues = slices.DeleteFunc(queues, func(q queue) bool { return len(q.calls) == 0 }) {
			head := func(q queue) *step { return q.lane.steps.at(q.calls[0]) }
			firstExit := head(slices.MinFunc(queues, func(a, b queue) int { return cmp.Compare(head(a).exit, head(b).exit) })).exit
			members = members[:0]
			for i, q := range queues {
				if head(q).entry <= firstExit {
					members, queues[i].calls = append(members, r.member(q.lane.index, 0, participation{start: q.calls[0], done: q.calls[0]})), q.calls[1:]
				}
			}
			r.linkThroughHub(members, members, certain)
		}
	}
}

// linkLocks makes a thread follow the holder before it. A faster run may take the lock in another order, so that holds only
// where the two nearly met, or where the lock hands on a turn.
func (r *run) linkLocks(lanes []*timeline) {
	type release struct {
		lockCall
		lane int32
	}
	releases, isOrdered := map[uint64][]release{}, map[uint64]bool{}
	for _, t := range lanes {
		for _, use := range t.released {
			releases[use.lock] = append(releases[use.lock], release{use, t.index})
		}
		for _, use := range t.acquired {
			isOrdered[use.lock] = isOrdered[use.lock] || use.isOrdered
		}
	}
	for _, list := range releases {
		slices.SortStableFunc(list, func(a, b release) int { return cmp.Compare(a.order, b.order) })
	}
	for _, t := range lanes {
		for _, use := range t.acquired {
			list := releases[use.lock]
			if i := sort.Search(len(list), func(i int) bool { return list[i].order >= use.order }) - 1; i >= 0 {
				if from := (point{list[i].lane, list[i].call}); isOrdered[use.lock] || t.steps.at(use.call).entry-r.timeOf(from) < list[i].held {
					r.link(t.index, use.call, from, ifInTime)
				}
			}
		}
	}
}
