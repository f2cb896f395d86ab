package loops

import (
	"sort"

	"github.com/pathtune/pathtune/internal/graph"
	"github.com/pathtune/pathtune/trace/internal/mpi/dealing"
	"github.com/pathtune/pathtune/trace/internal/mpi/timeline"
)

// freeNestedTeams lets the workers of a team that a job forks go with that job. Their own order would keep two jobs apart
// only because they had the same workers.
func freeNestedTeams(plan *dealing.Plan, threads []*timeline.Thread) {
	isNested := map[uint32]bool{}
	for _, thread := range threads {
		asks := thread.Meetings.Asks
		for _, led := range thread.Meetings.Forks {
			earlier := sort.Search(len(asks), func(i int) bool { return asks[i].Call > led.First })
			if earlier > 0 && asks[earlier-1].Chunks > 0 {
				isNested[led.Team] = true
			}
		}
	}
	for _, thread := range threads {
		for _, worked := range thread.Meetings.Memberships {
			if isNested[worked.Team] {
				plan.Detach(thread.Point(worked.First))
			}
		}
	}
}

// keepOrderedSections links an ordered section to the one before where both ran on one thread. Matching links the others.
func keepOrderedSections(plan *dealing.Plan, threads []*timeline.Thread) {
	type turn struct {
		lock  timeline.Lock
		order uint32
	}
	for _, thread := range threads {
		if len(thread.Meetings.Asks) == 0 {
			continue
		}
		releases := map[turn]uint32{}
		for _, use := range thread.Meetings.Released {
			releases[turn{use.Lock, use.Order}] = use.Call
		}
		for _, use := range thread.Meetings.Acquired {
			previous, isOwn := releases[turn{use.Lock, use.Order - 1}]
			if isOwn && use.TakesTurn {
				plan.After(thread.Point(use.Call), thread.Point(previous), graph.ThreadEdge)
			}
		}
	}
}
