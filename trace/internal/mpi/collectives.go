package mpi

import (
	"cmp"
	"maps"
	"slices"
	"sort"

	"github.com/pathtune/pathtune/internal/otf2"
)

// bystander is the root as given by the other members of the root's group on an inter-communicator.
const bystander = -2

// participation is one rank's part in one collective.
type participation struct {
	order       uint32
	start, done uint32
	root        int32 // a world rank
	op          otf2.Op
	empty       bool // it moves no data
	large       bool // it moves more than the eager limit
}

type collectiveFaults struct {
	incomplete int // instances with a member missing, or whose members disagree
	guessed    int // calls without records whose partners had to be guessed
}

// member is a participation with its rank and times.
type member struct {
	participation
	rank        int32
	group       int
	entry, exit int64
}

func (r *run) member(rank int32, group int, p participation) member {
	return member{participation: p, rank: rank, group: group, entry: r.stepAt(point{rank, p.start}).entry, exit: r.stepAt(point{rank, p.done}).exit}
}

func (m member) point() point { return point{m.rank, m.start} }

func (r *run) linkCollectives() {
	skipped := r.eachInstance(func(members []member, comm *communicator, isWhole bool) {
		if isSound := r.linkInstance(members, comm.isInter()); !isSound || !isWhole && r.loss.cut == noCut {
			r.faults.incomplete++
		}
	})
	r.faults.incomplete += skipped
	for _, rank := range r.ranks {
		rank.collectives = nil
	}
}

// eachInstance joins the k-th collective of each member of a communicator. It returns how many it had to leave out.
func (r *run) eachInstance(visit func(members []member, comm *communicator, isWhole bool)) (skipped int) {
	used := map[*communicator]bool{}
	for _, rank := range r.ranks {
		for comm := range rank.collectives {
			used[comm] = true
		}
	}
	var members []member
	for _, comm := range slices.SortedFunc(maps.Keys(used), func(a, b *communicator) int { return cmp.Compare(a.id, b.id) }) {
		var queues []queue
		for g, group := range comm.groups {
			for _, rank := range group.members {
				queues = append(queues, queue{rank, g, r.ranks[rank].collectives[comm]})
			}
		}
		size := len(queues)
		skipped += r.skipGaps(queues)
		for k := 0; ; k++ {
			if queues = slices.DeleteFunc(queues, func(q queue) bool { return len(q.calls) == k }); len(queues) == 0 {
				break
			}
			members = members[:0]
			for _, q := range queues {
				members = append(members, r.member(q.rank, q.group, q.calls[k]))
			}
			visit(members, comm, len(members) == size)
		}
	}
	return skipped
}

// queue is one member's collectives on a communicator.
type queue struct {
	rank  int32
	group int
	calls []participation
}

// skipGaps leaves out the calls whose instance is in doubt, because some rank was not measured for a while.
func (r *run) skipGaps(queues []queue) (skipped int) {
	if !slices.ContainsFunc(queues, func(q queue) bool { return r.ranks[q.rank].gap.isThere }) ||
		!slices.ContainsFunc(queues, func(q queue) bool { return len(q.calls) != len(queues[0].calls) }) {
		return 0
	}
	front, back, fewest := noCall, noCall, noCall
	for _, q := range queues {
		s := series{uint32(len(q.calls)), func(i uint32) uint32 { return q.calls[i].start }, r.ranks[q.rank].gap}
		front, back, fewest = min(front, s.before()), min(back, s.after()), min(fewest, s.count)
	}
	if back = min(back, fewest-front); r.loss.cut != noCut {
		back = 0
	}
	for i, q := range queues {
		queues[i].calls = slices.Concat(q.calls[:front], q.calls[len(q.calls)-int(back):])
		skipped = max(skipped, len(q.calls)-len(queues[i].calls))
	}
	return skipped
}

// linkInstance links one collective, whose members come in the order of their ranks in the communicator.
// It reports whether the records made sense together.
func (r *run) linkInstance(members []member, inter bool) bool {
	op := members[0].op
	if slices.ContainsFunc(members, func(m member) bool { return m.op != op }) {
		return false
	}
	// With counts that may be zero, a member need not hear from those it would otherwise wait for.
	strength := certain
	if op == otf2.Gatherv || op == otf2.Scatterv || op != otf2.Barrier && !slices.ContainsFunc(members, func(m member) bool { return !m.empty }) {
		strength = ifNearlyInTime
	}
	switch op {
	case otf2.Bcast, otf2.Scatter, otf2.Scatterv, otf2.Reduce, otf2.Gather, otf2.Gatherv:
		found := r.linkRooted(members, op == otf2.Reduce || op == otf2.Gather || op == otf2.Gatherv, strength)
		r.linkSeenWaits(members)
		return found
	case otf2.Scan, otf2.Exscan:
		r.linkScan(members, strength)
		r.linkSeenWaits(members)
	case otf2.Barrier, otf2.Allgather, otf2.Alltoall, otf2.Allreduce, otf2.ReduceScatterBlock:
		r.linkAll(members, inter, strength)
	case otf2.DestroyHandle:
		r.linkSeenWaits(members)
	default:
		r.linkAll(members, inter, ifNearlyInTime)
	}
	return true
}

func (r *run) linkRooted(members []member, toRoot bool, strength evidence) bool {
	at := slices.IndexFunc(members, func(m member) bool { return m.root == m.rank })
	if at < 0 {
		return false
	}
	root := members[at]
	rootWaited := !toRoot && len(r.awaitedBy(root, byArrival(members))) > 0
	for _, m := range members {
		from, to := root, m
		if toRoot {
			from, to = m, root
		}
		if m.root == bystander {
			continue
		}
		r.link(to.rank, to.done, from.point(), strength)
		if m.large || rootWaited { // the data is handed over as in a large send
			r.link(from.rank, from.done, to.point(), ifInTime)
		}
	}
	return true
}

func (r *run) linkScan(members []member, strength evidence) {
	lower := members[0].point()
	for i, m := range members[1:] {
		r.link(m.rank, m.done, lower, strength)
		if i+2 < len(members) {
			r.hubInputs = append(r.hubInputs, lower, m.point())
			lower = r.addHub(2)
		}
	}
}

// linkAll makes everybody wait for everybody, or on an inter-communicator for the other group.
func (r *run) linkAll(members []member, inter bool, strength evidence) {
	if !inter {
		r.linkThroughHub(members, members, strength)
	} else if split := slices.IndexFunc(members, func(m member) bool { return m.group == 1 }); split > 0 {
		r.linkThroughHub(members[:split], members[split:], strength)
		r.linkThroughHub(members[split:], members[:split], strength)
	}
}

func (r *run) linkThroughHub(waiting, awaited []member, strength evidence) {
	if len(waiting) == 1 && len(awaited) == 1 && waiting[0].rank == awaited[0].rank {
		return
	}
	if strength != certain {
		lastEntry := slices.MaxFunc(awaited, byEntry).entry
		if slices.ContainsFunc(waiting, func(m member) bool { return !r.mayBeSkew(*r.stepAt(point{m.rank, m.done}), lastEntry) }) {
			// Somebody left before the last one came, so it did not synchronise.
			r.linkWaitsFor(waiting, awaited)
			return
		}
	}
	for _, m := range awaited {
		r.hubInputs = append(r.hubInputs, m.point())
	}
	hub := r.addHub(len(awaited))
	for _, m := range waiting {
		r.link(m.rank, m.done, hub, strength)
	}
}

// addHub makes a hub of the latest inputs.
func (r *run) addHub(inputs int) point {
	h := hub{first: len(r.hubInputs) - inputs, last: len(r.hubInputs)}
	h.time = r.timeOf(r.hubInputs[h.first])
	for i, input := range r.hubInputs[h.first:] {
		h.time, r.hubInputs[h.first+i] = max(h.time, r.timeOf(input)), r.locate(input)
	}
	r.hubs = append(r.hubs, h)
	return point{hubRank, uint32(len(r.hubs) - 1)}
}

func byEntry(a, b member) int { return cmp.Compare(a.entry, b.entry) }

// linkSeenWaits covers what an implementation adds to MPI's rules: trees, and roots that wait to hand over large data.
func (r *run) linkSeenWaits(members []member) { r.linkWaitsFor(members, members) }

// linkWaitsFor links each waiting member to those that it was seen to wait for.
func (r *run) linkWaitsFor(waiting, awaited []member) {
	arrivals := byArrival(awaited)
	for _, m := range waiting {
		for _, other := range r.awaitedBy(m, arrivals) {
			r.link(m.rank, m.done, other.point(), ifWaited)
		}
	}
}

func byArrival(members []member) []member {
	return slices.SortedStableFunc(slices.Values(members), byEntry)
}

// awaitedBy returns the last few to arrive before m returned, if the very last explains most of its time in the call.
func (r *run) awaitedBy(m member, arrivals []member) []member {
	const mostAwaited = 8 // keeps the edges linear in the ranks
	end := sort.Search(len(arrivals), func(i int) bool { return arrivals[i].entry > m.exit })
	if end == 0 || !r.holds(ifMainWait, r.stepAt(point{m.rank, m.done}).entry, arrivals[end-1].entry, m.exit) {
		return nil
	}
	return arrivals[max(0, end-mostAwaited):end]
}
