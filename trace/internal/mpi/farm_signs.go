package mpi

import (
	"maps"
	"math"
	"slices"
)

// The signs that tell a task farm from a fixed exchange.

func (f farm) counts() map[int32]int {
	counts := map[int32]int{}
	for _, request := range f {
		counts[request.rank]++
	}
	return counts
}

// leavesRounds reports whether some worker is served again before all others were.
func (f farm) leavesRounds() bool {
	workers, turns := len(f.counts()), map[int32]int{}
	for i, request := range f {
		if turns[request.rank]++; turns[request.rank] != i/workers+1 {
			return true
		}
	}
	return false
}

func (f farm) changesOrder() bool {
	workers := len(f.counts())
	for i := 2 * workers; i < len(f); i++ { // twice round, as in sweeps up and down
		if f[i].rank != f[i-2*workers].rank {
			return true
		}
	}
	return false
}

// briefTime is too short to have been a job.
func (f farm) briefTime() (ticks int64) {
	for _, request := range f {
		ticks += request.before
	}
	return ticks / int64(10*len(f))
}

// asksForEveryJob reports whether each worker asks before it does anything, and does nothing after its last reply.
// That shows a farm even where equal jobs keep the workers in rounds: an exchange has work at one end or the other.
func (f farm) asksForEveryJob() bool {
	brief, left, counts := f.briefTime(), f.counts(), f.counts()
	for _, request := range f {
		isFirst := left[request.rank] == counts[request.rank]
		if left[request.rank]--; isFirst && (request.cause != 0 || request.before >= brief) || left[request.rank] == 0 && request.after >= brief {
			return false
		}
	}
	return true
}

// retiresEarly reports whether a worker ends while others are sent more to do. Then each has work of its own.
// One more may be a farm's last word, unless it is a job and makes all counts equal.
func (f farm) retiresEarly() bool {
	counts, left := slices.Collect(maps.Values(f.counts())), f.counts()
	retired := slices.IndexFunc(f, func(request workRequest) bool { left[request.rank]--; return left[request.rank] == 0 })
	areEqual, brief, further := slices.Min(counts) == slices.Max(counts), f.briefTime(), map[int32]int{}
	for _, request := range f[retired:] {
		if request.cause > f[retired].taken {
			if further[request.rank]++; further[request.rank] > 1 || areEqual && request.before > brief {
				return true
			}
		}
	}
	return false
}

// takesFirstComers reports whether the master hardly ever waits for one worker while another's request lies there.
func (r *run) takesFirstComers(phases []farm) bool {
	const tolerated = 0.05
	var waited, needlessly int64
	for _, f := range phases {
		earliestLater := int64(math.MaxInt64)
		for _, request := range slices.Backward(f) {
			waited, needlessly = waited+max(0, request.sent-request.awaited), needlessly+max(0, request.sent-max(request.awaited, min(earliestLater, request.sent)))
			earliestLater = min(earliestLater, request.sent)
		}
	}
	return float64(needlessly) <= tolerated*float64(waited) || float64(needlessly) < tolerated*tolerated*float64(r.end-r.start)
}

// repliesAtOnce reports whether the master mostly sends to a worker before it takes the next request.
func (r *run) repliesAtOnce(master int32, requests []workRequest) bool {
	sends, count := map[int32][]uint32{}, 0
	for key, c := range r.ranks[master].channels {
		for i := range c.sends.size {
			sends[key.peer] = append(sends[key.peer], c.sends.at(i).start)
		}
	}
	for _, list := range sends {
		slices.Sort(list)
	}
	for i, request := range requests[:max(len(requests)-1, 0)] {
		if list := sends[request.rank]; fencesBefore(list, requests[i+1].taken) > fencesBefore(list, request.taken) {
			count++
		}
	}
	return 2*count > len(requests)
}
