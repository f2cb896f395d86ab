package match

import (
	"cmp"
	"maps"
	"slices"

	"github.com/pathtune/pathtune/internal/graph"
	"github.com/pathtune/pathtune/trace/internal/mpi/catalog"
	"github.com/pathtune/pathtune/trace/internal/mpi/timeline"
)

// epoch is an origin's calls from MPI_Win_start to MPI_Win_complete, or a target's from MPI_Win_post to MPI_Win_wait.
type epoch struct {
	begin, end timeline.Point
	hasEnded   bool
	// transfers has those of an origin that took long.
	transfers []timeline.Point
}

// partners is an origin and a target on a window. The k-th start that names the one meets the k-th post that names the other.
type partners struct {
	window         *catalog.Communicator
	origin, target int32
}

func comparePartners(a, b partners) int {
	return cmp.Or(cmp.Compare(a.window.ID, b.window.ID), cmp.Compare(a.origin, b.origin), cmp.Compare(a.target, b.target))
}

// epochs has them in order, for each pair.
type epochs struct {
	accesses, exposures map[partners][]*epoch
}

// linkEpochs makes a target wait for its origins to complete, and an origin for its targets to post.
func linkEpochs(links *linker) {
	all := epochs{accesses: map[partners][]*epoch{}, exposures: map[partners][]*epoch{}}
	for _, rank := range links.run.Ranks() {
		all.addRank(links.run, rank)
	}
	pairs := slices.SortedFunc(maps.Keys(all.accesses), comparePartners)
	pairs = slices.DeleteFunc(pairs, func(pair partners) bool { // After a gap in the record, k is not known.
		return links.run.Threads[pair.origin].Gap.Exists || links.run.Threads[pair.target].Gap.Exists
	})

	// MPI lets a library wait for the post at the start, or only once it needs it. One start that has not waited tells which.
	isLazy := map[*catalog.Communicator]bool{}
	all.each(pairs, func(pair partners, access, exposure *epoch) {
		if links.run.Entry(exposure.begin)-links.run.Exit(access.begin) > links.mostSkew {
			isLazy[pair.window] = true
		}
	})
	all.each(pairs, func(pair partners, access, exposure *epoch) { linkEpoch(links, access, exposure, isLazy[pair.window]) })
}

func linkEpoch(links *linker, access, exposure *epoch, isLazy bool) {
	if !isLazy {
		links.link(access.begin, exposure.begin, graph.PostEdge, ifNearlyInTime)
	}
	if !access.hasEnded {
		return
	}
	if isLazy {
		for _, transfer := range access.transfers {
			links.link(transfer, exposure.begin, graph.PostEdge, ifWaited)
		}
		links.link(access.end, exposure.begin, graph.PostEdge, ifNearlyInTime)
	}
	if exposure.hasEnded {
		links.link(exposure.end, access.end, graph.CompleteEdge, certain)
		links.link(access.end, exposure.end, graph.ProgressEdge, ifMainWait)
	}
}

func (e epochs) each(pairs []partners, visit func(pair partners, access, exposure *epoch)) {
	for _, pair := range pairs {
		accesses := e.accesses[pair]
		exposures := e.exposures[pair]
		for k := range min(len(accesses), len(exposures)) {
			visit(pair, accesses[k], exposures[k])
		}
	}
}

// threadCall is a call of one of a rank's threads.
type threadCall struct {
	*timeline.WindowCall
	at timeline.Point
}

// epochCallsOf returns those of all threads of a rank in order, with the transfers. It returns none if the rank has no epoch.
func epochCallsOf(run *timeline.Run, rank *timeline.Thread) (calls []threadCall) {
	threads := rank.WithFurther()
	isOfEpoch := func(call timeline.WindowCall) bool { return !call.Kind.IsPassive() }
	if !slices.ContainsFunc(threads, func(thread *timeline.Thread) bool { return slices.ContainsFunc(thread.WindowCalls, isOfEpoch) }) {
		return nil
	}
	for _, thread := range threads {
		for i, call := range thread.WindowCalls {
			calls = append(calls, threadCall{&thread.WindowCalls[i], thread.Point(call.Call)})
		}
	}
	slices.SortStableFunc(calls, func(a, b threadCall) int { return cmp.Compare(run.Entry(a.at), run.Entry(b.at)) })
	return calls
}

func (e epochs) addRank(run *timeline.Run, rank *timeline.Thread) {
	accessing := map[*catalog.Communicator]*epoch{}
	exposing := map[*catalog.Communicator]*epoch{}
	for _, call := range epochCallsOf(run, rank) {
		switch window := call.Window; {
		case call.Kind == timeline.Start:
			accessing[window] = &epoch{begin: call.at}
			for _, target := range call.Group.Members {
				pair := partners{window: window, origin: rank.Rank, target: target}
				e.accesses[pair] = append(e.accesses[pair], accessing[window])
			}
		case call.Kind == timeline.Post:
			exposing[window] = &epoch{begin: call.at}
			for _, origin := range call.Group.Members {
				pair := partners{window: window, origin: origin, target: rank.Rank}
				e.exposures[pair] = append(e.exposures[pair], exposing[window])
			}
		case call.Kind == timeline.Complete:
			endEpoch(accessing, call)
		case call.Kind == timeline.WaitForComplete:
			endEpoch(exposing, call)
		case call.Kind.IsTransfer() && accessing[window] != nil:
			accessing[window].transfers = append(accessing[window].transfers, call.at)
		}
	}
}

func endEpoch(open map[*catalog.Communicator]*epoch, call threadCall) {
	if ended := open[call.Window]; ended != nil {
		ended.end = call.at
		ended.hasEnded = true
		delete(open, call.Window)
	}
}
