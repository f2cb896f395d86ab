package mpi

import (
	"cmp"
	"maps"
	"math"
	"slices"

	"github.com/pathtune/pathtune/internal/otf2"
)

// correction is what is added to a rank's times: the shift at its origin, and the drift for each tick from there.
type correction struct {
	origin, shift int64
	drift         float64
}

func (c correction) at(time int64) int64 { return c.shift + int64(c.drift*float64(time-c.origin)) }

// reading says that one rank's clock showed a time when another's was so far ahead.
type reading struct{ time, ahead int64 }

// rankPair has the lower rank first.
type rankPair [2]int32

// estimateClocks works on a run that is not linked yet. Ranks leave a synchronising collective together, and messages take
// as long there as back. What that gives is then moved just enough for no message to arrive before it is sent.
func (r *run) estimateClocks() []correction {
	readings, synchronising := r.messageReadings(), [][]member{}
	exits := map[rankPair][]reading{}
	r.eachInstance(func(members []member, comm *communicator, _ bool) {
		switch members[0].op {
		case otf2.Barrier, otf2.Allreduce, otf2.Allgather, otf2.Alltoall:
			if comm.isInter() || slices.ContainsFunc(members, func(m member) bool {
				return m.op != members[0].op || m.start != m.done || m.empty && m.op != otf2.Barrier
			}) {
				return
			}
			synchronising = append(synchronising, slices.Clone(members))
			first := slices.MinFunc(members, func(a, b member) int { return int(a.rank - b.rank) })
			for _, m := range members {
				if pair := (rankPair{first.rank, m.rank}); m.rank != first.rank {
					exits[pair] = append(exits[pair], reading{m.exit, first.exit - m.exit})
				}
			}
		}
	})
	corrections := r.spread(exits, readings)
	if feasible := slices.Clone(corrections); r.makeFeasible(feasible, synchronising) {
		return feasible
	}
	return corrections
}

// eachMessage gives the start of the send and the end of the receive, by the clocks of their ranks.
func (r *run) eachMessage(visit func(from, to int32, sent, received int64)) {
	for to, rank := range r.ranks[:r.processes] {
		for _, c := range sortedChannels(rank) {
			for s, v := range r.pair(c.key.peer, int32(to), c.key).all {
				visit(c.key.peer, int32(to), r.stepAt(point{c.key.peer, s.start}).entry, r.stepAt(point{int32(to), v.done}).exit)
			}
		}
	}
}

// messageReadings takes the quickest message each way, in each eighth of the run.
func (r *run) messageReadings() map[rankPair][]reading {
	const parts = 8
	type bounds struct{ least, most *reading }
	found := map[rankPair]*[parts]bounds{}
	r.eachMessage(func(from, to int32, sent, received int64) {
		pair, seen := rankPair{from, to}, reading{received, sent - received}
		if from > to {
			pair, seen = rankPair{to, from}, reading{sent, received - sent}
		}
		if found[pair] == nil {
			found[pair] = &[parts]bounds{}
		}
		higher := r.ranks[pair[1]]
		b := &found[pair][min(max(int(parts*float64(seen.time-higher.start)/float64(higher.end()-higher.start+1)), 0), parts-1)]
		if from < to && (b.least == nil || seen.ahead > b.least.ahead) {
			b.least = new(seen)
		} else if from > to && (b.most == nil || seen.ahead < b.most.ahead) {
			b.most = new(seen)
		}
	})
	readings := map[rankPair][]reading{}
	for pair, all := range found {
		for _, b := range all {
			if b.least != nil && b.most != nil {
				readings[pair] = append(readings[pair], reading{b.least.time + (b.most.time-b.least.time)/2, b.least.ahead + (b.most.ahead-b.least.ahead)/2})
			}
		}
	}
	return readings
}

// fitLine keeps a drift, and a shift, only if it stands out from the scatter.
func fitLine(readings []reading) correction {
	median := func(list []reading, of func(reading) int64) (middle, scatter int64) {
		values := make([]int64, len(list))
		for i, item := range list {
			values[i] = of(item)
		}
		slices.Sort(values)
		return values[len(values)/2], values[len(values)*3/4] - values[len(values)/4]
	}
	timeOf, c := func(a reading) int64 { return a.time }, correction{origin: readings[0].time}
	left := func(a reading) int64 { return a.ahead - c.at(a.time) }
	slices.SortFunc(readings, func(a, b reading) int { return cmp.Compare(a.time, b.time) })
	if third := len(readings) / 3; third > 0 {
		const mostDrift = 0.1
		first, last := readings[:third], readings[len(readings)-third:]
		from, _ := median(first, timeOf)
		to, _ := median(last, timeOf)
		early, _ := median(first, left)
		late, _ := median(last, left)
		c.drift = float64(late-early) / float64(to-from+1)
		if _, scatter := median(readings, left); math.Abs(float64(late-early)) <= 3*float64(scatter) || math.Abs(c.drift) > mostDrift {
			c.drift = 0
		}
	}
	if shift, scatter := median(readings, left); c.drift != 0 || max(shift, -shift) > scatter {
		c.shift = shift
	}
	return c
}

// spread takes each rank's correction from that of a neighbour, by the first kind of readings wherever that reaches.
func (r *run) spread(kinds ...map[rankPair][]reading) []correction {
	type neighbour struct {
		rank int32
		correction
	}
	neighbours := make([][][]neighbour, len(kinds))
	for kind, readings := range kinds {
		neighbours[kind] = make([][]neighbour, r.processes)
		for _, pair := range slices.SortedFunc(maps.Keys(readings), func(a, b rankPair) int { return slices.Compare(a[:], b[:]) }) {
			c := fitLine(readings[pair])
			neighbours[kind][pair[0]] = append(neighbours[kind][pair[0]], neighbour{pair[1], c})
			neighbours[kind][pair[1]] = append(neighbours[kind][pair[1]], neighbour{pair[0], correction{c.origin + c.shift, -c.shift, -c.drift / (1 + c.drift)}})
		}
	}
	corrections, isDone := make([]correction, r.processes), make([]bool, r.processes)
	for root := range int32(r.processes) {
		if isDone[root] {
			continue
		}
		isDone[root] = true
		for reached, next := []int32{root}, make([]int, len(kinds)); ; {
			kind := slices.IndexFunc(next, func(i int) bool { return i < len(reached) })
			if kind < 0 {
				break
			}
			from := reached[next[kind]]
			next[kind]++
			for _, n := range neighbours[kind][from] {
				if c := corrections[from]; !isDone[n.rank] {
					corrections[n.rank] = correction{n.origin, n.shift + c.at(n.origin+n.shift), (1+n.drift)*(1+c.drift) - 1}
					isDone[n.rank], reached = true, append(reached, n.rank)
				}
			}
		}
	}
	return corrections
}

// makeFeasible moves clocks forward until nothing ends before its cause, and reports whether that came to an end.
func (r *run) makeFeasible(c []correction, synchronising [][]member) bool {
	const mostRounds = 100
	needed, start := map[rankPair]int64{}, slices.Clone(c)
	r.eachMessage(func(from, to int32, sent, received int64) {
		ahead := sent + c[from].at(sent) - received - c[to].at(received)
		if most, isKnown := needed[rankPair{from, to}]; !isKnown || ahead > most {
			needed[rankPair{from, to}] = ahead
		}
	})
	pairs := slices.SortedFunc(maps.Keys(needed), func(a, b rankPair) int { return slices.Compare(a[:], b[:]) })
	for range mostRounds {
		hasMoved := false
		move := func(rank int32, by int64) {
			if by > 0 {
				c[rank].shift, hasMoved = c[rank].shift+by, true
			}
		}
		for _, pair := range pairs {
			move(pair[1], needed[pair]+c[pair[0]].shift-start[pair[0]].shift-c[pair[1]].shift+start[pair[1]].shift)
		}
		slices.Reverse(pairs) // so that a chain is followed in one round, whichever way it runs
		for _, members := range synchronising {
			last := int64(math.MinInt64)
			for _, m := range members {
				last = max(last, m.entry+c[m.rank].at(m.entry))
			}
			for _, m := range members {
				move(m.rank, last-m.exit-c[m.rank].at(m.exit))
			}
		}
		if !hasMoved {
			return true
		}
	}
	return false
}

// needsRepair lets pass the microseconds by which even corrected clocks disagree.
func (r *run) needsRepair() bool {
	const disturbing, normalSeconds = 0.001, 20e-6 // the first is a share of the run's length
	all, _ := r.totalTally()
	length := float64(r.end - r.start)
	isDisturbed := float64(r.disorder()) > disturbing*length && all.worstViolation > min(r.ticks(normalSeconds), int64(disturbing*length))
	return r.processes > 1 && (r.isEZTrace || isDisturbed)
}

// disorder is the most that any rank's calls together end before their causes.
func (r *run) disorder() (ticks int64) {
	for _, t := range r.ranks {
		ticks = max(ticks, t.violationTicks)
	}
	return ticks
}

// largestCorrection is how far two ranks' clocks were apart.
func (r *run) largestCorrection() (ticks int64) {
	for _, time := range [...]int64{r.start, r.end} {
		least, most := int64(math.MaxInt64), int64(math.MinInt64)
		for _, c := range r.corrections {
			by := c.at(time - c.shift)
			least, most = min(least, by), max(most, by)
		}
		if len(r.corrections) > 0 {
			ticks = max(ticks, most-least)
		}
	}
	return ticks
}
