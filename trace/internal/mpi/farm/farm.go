package farm

import (
	"fmt"
	"maps"
	"slices"

	"github.com/pathtune/pathtune/internal/replay/queueing"
	"github.com/pathtune/pathtune/trace/internal/mpi/catalog"
	"github.com/pathtune/pathtune/trace/internal/mpi/dealing"
	"github.com/pathtune/pathtune/trace/internal/mpi/server"
	"github.com/pathtune/pathtune/trace/internal/mpi/timeline"
)

// Mode says when a master's jobs are dealt again.
type Mode uint8

// The modes.
const (
	Detect Mode = iota // if the signs show a farm
	On                 // whatever the signs
	Off                // never
)

// ModeOf returns the mode for trace.Options.Farm.
func ModeOf(isFarm *bool) Mode {
	switch {
	case isFarm == nil:
		return Detect
	case *isFarm:
		return On
	}
	return Off
}

// Found is the farms of a run.
type Found struct {
	// Phases has, for each phase of each master, the calls at which workers ask for a job, in the order in which it took them.
	Phases [][]timeline.Point
	// Doubtful has the masters that answer in changing order, but whose jobs are not dealt again.
	Doubtful []int32
	// Roles has those of the masters, by rank.
	Roles map[int32]server.Role
	// Unshared has the masters that run the workers' code too, in a way that is not dealt again.
	Unshared []int32
	// FetchingFew has the masters that do jobs, and whose polls leave some waiting requests unseen for longer than a replay does.
	FetchingFew []int32
	// DealingAhead has the masters whose jobs lie with a worker while that is still busy.
	DealingAhead []int32
	// IsMissing is set if the mode is On, and yet there is no farm.
	IsMissing bool
}

// fewestWorkers is how many it takes for a job to have anywhere else to go. A master that does jobs is one.
const fewestWorkers = 2

// Find looks for farms, and adds to the plan the jobs that their masters do themselves.
// The run must not have been matched, since that uses up its times.
func Find(run *timeline.Run, mode Mode, plan *dealing.Plan) Found {
	found := Found{Roles: map[int32]server.Role{}}
	workers := workersByMaster(run, mode)
	for _, rank := range slices.Sorted(maps.Keys(workers)) {
		master := run.Threads[rank]
		workers[rank] = append(workers[rank], workersWithin(run, master)...)
		if len(workers[rank]) < fewestWorkers && len(master.Choices) == 0 {
			continue
		}
		phases := phasesOf(run, master, workers[rank])
		own, areShared := ownJobsOf(run, master, phases)
		if len(workers[rank]) < fewestWorkers && !areShared {
			continue
		}

		looksLike := judge(run, master, phases, areShared)
		switch {
		case mode == On || mode == Detect && looksLike == taskFarm:
			found.add(phases)
			found.addMaster(plan, master, phases, own, areShared)
			if ahead := timeDealtAhead(phases); ahead > 0 && plan.IsNoteworthy(ahead) {
				found.DealingAhead = append(found.DealingAhead, rank)
			}
			unshared := jobsOnOtherThreads(run, master, phases)
			if unshared > 0 && plan.IsNoteworthy(unshared) && !slices.Contains(found.Unshared, rank) {
				found.Unshared = append(found.Unshared, rank)
			}
		case looksLike == changingOrder || looksLike == taskFarm:
			found.Doubtful = append(found.Doubtful, rank)
			found.Roles[rank] = server.NoServer
		}
	}
	found.IsMissing = mode == On && found.Phases == nil
	return found
}

func (f *Found) addMaster(plan *dealing.Plan, master *timeline.Thread, phases []phase, own []dealing.Span, areShared bool) {
	f.Roles[master.Rank] = server.Master
	if !areShared {
		if own != nil && plan.IsNoteworthy(plan.Ticks(own)) {
			f.Unshared = append(f.Unshared, master.Rank)
		}
		return
	}

	f.Roles[master.Rank] = server.NoServer
	seen := pollsOf(master, phases, own)
	if seen.fetchFew() {
		f.FetchingFew = append(f.FetchingFew, master.Rank)
	}
	polling := queueing.Polling{IsLate: seen.areLate(), Alternates: seen.alternate()}
	pool := plan.AddPool(queueing.Pool{Name: fmt.Sprintf("rank%d", master.Rank), Kind: queueing.Master, Size: 1, Polling: polling})
	for _, job := range own {
		plan.Take(job.Begin, pool, dealing.Turn{})
		plan.Give(job.End, pool)
	}
}

// timeDealtAhead adds up for how long the median job of each phase lies with its worker. A replay gives such a job to whoever
// is free, so it may end a phase too early by about that.
func timeDealtAhead(phases []phase) (ticks int64) {
	for _, requests := range phases {
		lay := make([]int64, len(requests))
		for i, asked := range requests {
			lay[i] = asked.replyLay
		}
		slices.Sort(lay)
		ticks += lay[(len(lay)-1)/2]
	}
	return ticks
}

// add leaves out a phase with a single request, which has nothing to deal.
func (f *Found) add(phases []phase) {
	for _, requests := range phases {
		if len(requests) == 1 {
			continue
		}
		calls := make([]timeline.Point, len(requests))
		for i, asked := range requests {
			calls[i] = timeline.Point{Thread: asked.worker, Call: asked.call}
		}
		f.Phases = append(f.Phases, calls)
	}
}

func workersByMaster(run *timeline.Run, mode Mode) map[int32][]*timeline.Thread {
	workers := map[int32][]*timeline.Thread{}
	for _, rank := range run.Ranks() {
		master := masterOf(rank, mode)
		if master != catalog.NoRank && master != rank.Rank && talksFromFirstThread(rank) {
			workers[master] = append(workers[master], rank)
		}
	}
	return workers
}

// workersWithin returns the master's threads that ask it for jobs as other ranks do, by messages to the thread that takes theirs.
func workersWithin(run *timeline.Run, master *timeline.Thread) (workers []*timeline.Thread) {
	if master.Further == nil {
		return nil
	}
	threadOf := func(call uint32) int32 { return run.Locate(master.Point(call)).Thread }
	isDealing := map[int32]bool{}
	for _, choice := range master.Choices {
		isDealing[threadOf(choice.Call)] = true
	}
	for _, thread := range master.WithFurther() {
		isTakenByDealer := func(c contact) bool { return !c.isReply && isDealing[threadOf(c.receive.Done)] }
		if !isDealing[thread.Index] && slices.ContainsFunc(newDialogue(run, master, thread).contacts, isTakenByDealer) {
			workers = append(workers, thread)
		}
	}
	return workers
}

// isMost reports whether a part is over half of the whole. Wherever this package asks for "most", that is the limit.
// It is a judgement: the least that only one candidate can reach.
func isMost(part, whole int) bool { return 2*part > whole }

// masterOf returns the rank that most of a rank's messages come from, unless most of its own go elsewhere.
// A rank in a grid has none, since it talks to several neighbours alike.
func masterOf(rank *timeline.Thread, mode Mode) int32 {
	sentTo := map[int32]int{}
	receivedFrom := map[int32]int{}
	sent, received := 0, 0
	for _, channel := range rank.Channels {
		sentTo[channel.Peer] += int(channel.Sends.Len())
		receivedFrom[channel.Peer] += int(channel.Receives.Len())
		sent += int(channel.Sends.Len())
		received += int(channel.Receives.Len())
	}

	for peer, count := range receivedFrom {
		sendsElsewhere := isMost(sent-sentTo[peer], sent)
		if isMost(count, received) && sentTo[peer] > 0 && (!sendsElsewhere || mode == On) {
			return peer
		}
	}
	return catalog.NoRank
}

// talksFromFirstThread goes by the numbers of the calls, since those of further threads follow the first one's.
func talksFromFirstThread(rank *timeline.Thread) bool {
	if rank.Further == nil {
		return true
	}
	var highest uint32
	for _, channel := range rank.Channels {
		for i := range channel.Sends.Len() {
			highest = max(highest, channel.Sends.At(i).Start)
		}
		for i := range channel.Receives.Len() {
			receive := channel.Receives.At(i)
			highest = max(highest, receive.Posted, receive.Done)
		}
	}
	return highest < rank.Steps()
}
