package mpi

import (
	"cmp"
	"maps"
	"slices"
)

// FarmMode says when a master's jobs are dealt again.
type FarmMode string

// The modes. The zero value goes by the evidence.
const (
	FarmOn  FarmMode = "on"
	FarmOff FarmMode = "off"
)

// workRequest is a worker's first message to the master after a reply. A faster run hands what follows it to another worker.
type workRequest struct {
	point          // where the worker turns to the master
	sent    int64  // when
	taken   uint32 // the master's call that receives it
	awaited int64  // from when the master waited for it
	cause   uint32 // the master's call that sent the reply before it, or 0
	// The worker's time since that reply or its last collective, and from the next reply to its next collective
	before, after int64
}

// farm is a master's requests between two of its collectives, in the order in which it took them.
type farm []workRequest

// farms is what was found.
type farms struct {
	dealt []farm
	// doubtful has the masters whose order changes, but whose jobs are not dealt again.
	doubtful []int32
}

// findFarms must run while the ranks still have their collectives.
func (r *run) findFarms() (found farms) {
	workers := map[int32][]int32{}
	for i, rank := range r.ranks[:r.processes] {
		if master := masterOf(rank, r.Farm == FarmOn); master != noRank && master != int32(i) && rank.talksFromOneThread() {
			workers[master] = append(workers[master], int32(i))
		}
	}
	for _, master := range slices.Sorted(maps.Keys(workers)) {
		if len(workers[master]) < 2 {
			continue
		}
		phases := r.phasesOf(master, workers[master])
		inAnyPhase := func(sign func(farm) bool) bool { return slices.ContainsFunc(phases, sign) }
		takesFirstComers, repliesAtOnce := r.takesFirstComers(phases), r.repliesAtOnce(master, slices.Concat(phases...))
		isDealt := inAnyPhase(farm.leavesRounds) || repliesAtOnce && inAnyPhase(farm.asksForEveryJob)
		isFarm := takesFirstComers && isDealt && !inAnyPhase(farm.retiresEarly)
		switch {
		case r.Farm == FarmOn || isFarm && r.Farm != FarmOff:
			found.dealt = append(found.dealt, phases...)
		case isFarm || takesFirstComers && repliesAtOnce && inAnyPhase(farm.changesOrder):
			found.doubtful = append(found.doubtful, master)
		}
	}
	return found
}

// masterOf returns the rank that most of a rank's messages come from and half go to, unlike those of a neighbour in a grid.
func masterOf(rank *timeline, isLenient bool) int32 {
	type tally struct{ sent, received uint64 }
	var all tally
	peers := map[int32]tally{}
	for key, c := range rank.channels {
		own := tally{uint64(c.sends.size), uint64(c.receives.size)}
		all, peers[key.peer] = tally{all.sent + own.sent, all.received + own.received}, tally{peers[key.peer].sent + own.sent, peers[key.peer].received + own.received}
	}
	for peer, t := range peers {
		if 2*t.received > all.received && t.sent > 0 && (isLenient || 2*t.sent >= all.sent) {
			return peer
		}
	}
	return noRank
}

// talksFromOneThread goes by the numbers of the calls, since those of further threads follow the first one's.
func (t *timeline) talksFromOneThread() bool {
	if t.threads == nil {
		return true
	}
	latest := uint32(0)
	for _, c := range t.channels {
		for i := range c.sends.size {
			latest = max(latest, c.sends.at(i).start)
		}
		for i := range c.receives.size {
			latest = max(latest, c.receives.at(i).posted, c.receives.at(i).done)
		}
	}
	return latest < t.steps.size
}

// fences are the calls at which a rank takes part in a collective, in order.
func (t *timeline) fences() (calls []uint32) {
	for _, list := range t.collectives {
		for _, p := range list {
			if p.start == p.done {
				calls = append(calls, p.start)
			}
		}
	}
	for _, call := range t.unrecorded {
		calls = append(calls, call.start)
	}
	slices.Sort(calls)
	return calls
}

func fencesBefore(fences []uint32, call uint32) int {
	count, _ := slices.BinarySearch(fences, call)
	return count
}

func (r *run) phasesOf(master int32, workers []int32) (phases []farm) {
	var all farm
	for _, worker := range workers {
		all = append(all, r.requestsOf(worker, master)...)
	}
	slices.SortFunc(all, func(a, b workRequest) int {
		return cmp.Or(cmp.Compare(r.stepAt(point{master, a.taken}).exit, r.stepAt(point{master, b.taken}).exit), cmp.Compare(a.taken, b.taken), cmp.Compare(a.sent, b.sent), int(a.rank-b.rank))
	})
	fences := r.ranks[master].fences()
	for first, last := 0, 0; first < len(all); first = last {
		for last < len(all) && fencesBefore(fences, all[last].taken) == fencesBefore(fences, all[first].taken) {
			last++
		}
		phases = append(phases, all[first:last])
	}
	return phases
}

func (r *run) requestsOf(worker, master int32) (requests []workRequest) {
	type contact struct {
		call          uint32
		posted, cause uint32   // for a reply
		request       *receive // on the master, or nil for a reply
	}
	var contacts []contact
	t, probes := r.ranks[worker], r.ranks[master].probes
	var replies []contact
	for _, c := range sortedChannels(t) {
		if c.key.peer != master {
			continue
		}
		for s, v := range r.pair(worker, master, c.key).all {
			contacts = append(contacts, contact{call: s.start, request: v})
		}
		for s, v := range r.pair(master, worker, c.key).all {
			replies = append(replies, contact{call: v.done, posted: v.posted, cause: s.start})
		}
	}
	contacts = append(contacts, replies...) // where one call does both, the request comes first
	slices.SortStableFunc(contacts, func(a, b contact) int { return cmp.Compare(a.call, b.call) })
	fences := t.fences()
	for i, c := range contacts {
		passed := fencesBefore(fences, c.call)
		if c.request == nil && len(requests) > 0 {
			until := t.steps.size - 1
			if passed < len(fences) {
				until = fences[passed]
			}
			requests[len(requests)-1].after = r.stepAt(point{worker, until}).entry - t.steps.at(c.call).exit
		}
		if c.request == nil || i > 0 && contacts[i-1].request != nil && fencesBefore(fences, contacts[i-1].call) == passed {
			continue
		}
		waits, isProbed := probes[c.request.order]
		if !isProbed {
			waits = c.request.done
		}
		request := workRequest{point: point{worker, c.call}, sent: t.steps.at(c.call).entry, taken: c.request.done, awaited: r.stepAt(point{master, waits}).entry}
		since := r.start
		if passed > 0 {
			since = r.stepAt(point{worker, fences[passed-1]}).exit
		}
		if i > 0 && contacts[i-1].request == nil && fencesBefore(fences, contacts[i-1].call) == passed {
			since, request.cause = t.steps.at(contacts[i-1].call).exit, contacts[i-1].cause
		}
		request.before = request.sent - since
		// A receive for the reply that is posted just before belongs to the request.
		if next := slices.IndexFunc(contacts[i:], func(c contact) bool { return c.request == nil }); next > 0 && i > 0 {
			posted, before := contacts[i+next].posted, contacts[i-1].call
			if posted > before && posted < c.call && 10*(request.sent-t.steps.at(posted).entry) < request.sent-t.steps.at(before).exit {
				request.call = posted
			}
		}
		requests = append(requests, request)
	}
	return requests
}

// jobsOf returns the tasks that end in each farm's requests, once the graph has them.
func (r *run) jobsOf(dealt []farm) (jobs [][]int) {
	for _, f := range dealt {
		if len(f) > 1 {
			list := make([]int, len(f))
			for i, request := range f {
				list[i] = int(r.ranks[request.rank].linkEnd[request.call]) - 1
			}
			jobs = append(jobs, list)
		}
	}
	return jobs
}
