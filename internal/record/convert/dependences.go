package convert

import (
	"cmp"
	"maps"
	"slices"

	"github.com/pathtune/pathtune/internal/record/spool"
)

// OpenMP orders the children of one task by the addresses that they name. Consecutive ones with the same access need no
// order among themselves, unless that is plain writing. They form a set, which follows the set before it:
//
//	out   in in   inout   mutexinoutset mutexinoutset
//	 A  <  B C  <   D   <       E            F

// accesses has the latest sets of the children of one task.
type accesses struct {
	byAddress map[uint64]*accessSets
	// lastToWriteAll comes before every address's first set. It is nil unless a task has named omp_all_memory.
	lastToWriteAll []*task
}

// accessSets has the latest two sets of one address.
type accessSets struct {
	access         spool.Access // of the latest
	latest, before []*task
	mutex          *mutexSet
}

// mutexSet is some tasks that run one at a time, in any order.
type mutexSet struct {
	number     uint64
	lastHolder *task
}

func (s *accessSets) isJoinedBy(access spool.Access) bool {
	return access == s.access && access != spool.Writes
}

// followedBy returns the tasks that an access must wait for. The result holds until the next change.
func (a *accesses) followedBy(address uint64, access spool.Access) []*task {
	sets := a.byAddress[address]
	switch {
	case address == spool.AllMemory && access == spool.Writes:
		return a.allLatest()
	case sets == nil:
		return a.lastToWriteAll
	case sets.isJoinedBy(access):
		return sets.before
	}
	return sets.latest
}

func (a *accesses) allLatest() []*task {
	all := slices.Clone(a.lastToWriteAll)
	for sets := range maps.Values(a.byAddress) {
		all = append(all, sets.latest...)
	}
	slices.SortFunc(all, func(a, b *task) int { return cmp.Compare(a.createdAt, b.createdAt) })
	return all
}

// add returns the sets that the task is now in, or nil.
func (a *accesses) add(address uint64, access spool.Access, added *task) *accessSets {
	if address == spool.AllMemory && access == spool.Writes {
		*a = accesses{lastToWriteAll: []*task{added}}
		return nil
	}
	sets := a.byAddress[address]
	switch {
	case sets == nil:
		sets = &accessSets{access: access, before: slices.Clone(a.lastToWriteAll)}
		if a.byAddress == nil {
			a.byAddress = map[uint64]*accessSets{}
		}
		a.byAddress[address] = sets
	case !sets.isJoinedBy(access):
		sets.access = access
		emptied := sets.before[:0]
		sets.before = sets.latest
		sets.latest = emptied
	}
	sets.latest = append(sets.latest, added)
	return sets
}

// handleDependences takes those of the task that was made last, or of the wait that has begun.
func (t *thread) handleDependences(words []uint64) {
	known := &t.currentTask().offspring().accesses
	depending := t.tasks.depending
	var follows []*task
	for _, word := range words {
		follows = append(follows, known.followedBy(spool.SplitDependence(word))...)
	}
	if depending == nil {
		t.currentTask().awaited = follows
		return
	}

	depending.follows = follows
	for _, word := range words {
		address, access := spool.SplitDependence(word)
		sets := known.add(address, access, depending)
		if access != spool.WritesInAnyOrder {
			continue
		}
		if sets.mutex == nil {
			t.process.tasks.mutexSets++
			sets.mutex = &mutexSet{number: t.process.tasks.mutexSets}
		}
		if !slices.Contains(depending.mutexes, sets.mutex) {
			depending.mutexes = append(depending.mutexes, sets.mutex)
		}
	}
}
