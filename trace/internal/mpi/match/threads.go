package match

import (
	"cmp"
	"maps"
	"math"
	"slices"
	"sort"

	"github.com/pathtune/pathtune/internal/graph"
	"github.com/pathtune/pathtune/trace/internal/mpi/pairing"
	"github.com/pathtune/pathtune/trace/internal/mpi/timeline"
)

// linkThreads links the threads of one process. They share a clock, so their times can tell which records belong together.
func linkThreads(links *linker, threads []*timeline.Thread) {
	linkTeams(links, threads)
	linkBarriers(groupLinker{linker: links, kind: graph.ThreadEdge}, threads)
	linkLocks(links, threads)
	linkFutexes(groupLinker{linker: links, kind: graph.ThreadEdge}, threads)
	linkWakings(links, threads)
	linkLives(links, threads)
	for _, thread := range threads {
		thread.Meetings = timeline.Meetings{}
	}
}

// fork is a master's start and end of a team.
type fork struct {
	start, join timeline.Point
	time        int64
}

// linkTeams makes each worker follow the latest fork of its team before it woke, and that fork's join follow the worker.
func linkTeams(links *linker, threads []*timeline.Thread) {
	forksByTeam := map[uint32][]fork{}
	for _, master := range threads {
		for _, led := range master.Meetings.Forks {
			forked := fork{start: master.Point(led.First), join: master.Point(led.Last), time: master.Entry(led.First)}
			forksByTeam[led.Team] = append(forksByTeam[led.Team], forked)
		}
	}
	for _, forks := range forksByTeam {
		slices.SortStableFunc(forks, func(a, b fork) int { return cmp.Compare(a.time, b.time) })
	}

	for _, worker := range threads {
		for _, worked := range worker.Meetings.Memberships {
			forks := forksByTeam[worked.Team]
			woke := worker.Exit(worked.First)
			earlier := sort.Search(len(forks), func(i int) bool { return forks[i].time > woke })
			if earlier == 0 {
				continue
			}
			latest := forks[earlier-1]
			links.link(worker.Point(worked.First), latest.start, graph.ForkEdge, ifInTime)
			links.link(latest.join, worker.Point(worked.Last), graph.JoinEdge, ifInTime)
		}
	}
}

// barrierQueue has the barriers of one team that a thread has still to pass.
type barrierQueue struct {
	thread *timeline.Thread
	calls  []uint32
}

func linkBarriers(links groupLinker, threads []*timeline.Thread) {
	queuesByTeam := map[uint32][]barrierQueue{}
	for _, thread := range threads {
		for team, calls := range thread.Meetings.Barriers {
			queuesByTeam[team] = append(queuesByTeam[team], barrierQueue{thread: thread, calls: calls})
		}
	}

	var members []pairing.Member
	for _, team := range slices.Sorted(maps.Keys(queuesByTeam)) {
		queues := queuesByTeam[team]
		for len(queues) > 0 {
			members = takeNextBarrier(links.run, queues, members[:0])
			links.linkToAll(members, members, certain)
			queues = slices.DeleteFunc(queues, func(queue barrierQueue) bool { return len(queue.calls) == 0 })
		}
	}
}

// takeNextBarrier appends its members. It needs no count of them: all of one barrier have entered before the first leaves,
// and none of the next.
func takeNextBarrier(run *timeline.Run, queues []barrierQueue, members []pairing.Member) []pairing.Member {
	firstExit := int64(math.MaxInt64)
	for _, queue := range queues {
		firstExit = min(firstExit, queue.thread.Exit(queue.calls[0]))
	}
	for i, queue := range queues {
		call := queue.calls[0]
		if queue.thread.Entry(call) <= firstExit {
			members = append(members, pairing.NewMember(run, queue.thread.Index, timeline.Participation{Start: call, Done: call}))
			queues[i].calls = queue.calls[1:]
		}
	}
	return members
}

// linkLives makes a thread's begin follow its creation, and a join follow the end of the thread that it waits for.
func linkLives(links *linker, threads []*timeline.Thread) {
	creations := map[timeline.ThreadID]timeline.Point{}
	ends := map[timeline.ThreadID]timeline.Point{}
	for _, thread := range threads {
		for _, created := range thread.Meetings.Creates {
			creations[created.Of] = thread.Point(created.Call)
		}
		for _, ended := range thread.Meetings.Ends {
			ends[ended.Of] = thread.Point(ended.Call)
		}
	}

	follow := func(thread *timeline.Thread, calls []timeline.LifeCall, causes map[timeline.ThreadID]timeline.Point) {
		for _, call := range calls {
			if cause, isKnown := causes[call.Of]; isKnown {
				links.link(thread.Point(call.Call), cause, graph.ThreadEdge, ifInTime)
			}
		}
	}
	for _, thread := range threads {
		follow(thread, thread.Meetings.Begins, creations)
		follow(thread, thread.Meetings.Joins, ends)
	}
}
