package mpi

import (
	"cmp"
	"maps"
	"math"
	"math/bits"
	"slices"

	"github.com/pathtune/pathtune/internal/otf2"
	"github.com/pathtune/pathtune/trace/internal/ingest"
)

// volume is some messages or collective calls, and their bytes.
type volume struct {
	count int64
	bytes float64
}

// collectiveKey is calls of one rank that send their data the same way.
type collectiveKey struct {
	comm *communicator
	op   otf2.Op
	root int32
}

func (d *decoder) countCollective(comm *communicator, e *otf2.Event, root int32) {
	if key := (collectiveKey{comm, e.Op, root}); d.lastVolume == nil || key != d.lastCollective {
		if d.collectiveVolumes[key] == nil {
			d.collectiveVolumes[key] = &volume{}
		}
		d.lastCollective, d.lastVolume = key, d.collectiveVolumes[key]
	}
	d.lastVolume.count++
	d.lastVolume.bytes += float64(e.Bytes)
}

// countTraffic adds up what each pair of ranks sends. A trace does not show how a collective does that. So a rooted one is a
// message between each member and the root, and any other one to each partner of a recursive doubling.
func (r *run) countTraffic() []ingest.Traffic {
	sums := map[[2]int32]volume{}
	add := func(from, to int32, count int64, bytes float64) {
		if from != to && min(from, to) >= 0 && count > 0 {
			sum := sums[[2]int32{from, to}]
			sums[[2]int32{from, to}] = volume{sum.count + count, sum.bytes + math.Round(bytes)} // whole, so that the order of adding does not show
		}
	}
	for _, rank := range r.ranks {
		self := rank.rank
		for _, c := range rank.channels {
			add(self, c.key.peer, int64(c.sends.size), float64(c.bytes))
		}
		for key, v := range rank.collectiveVolumes {
			members := key.comm.groups[0].members
			if key.comm.isInter() {
				members = slices.Concat(members, key.comm.groups[1].members)
			}
			position, rounds := slices.Index(members, self), bits.Len(uint(len(members)-1))
			each := v.bytes / 2 / float64(len(members)) // a tracer counts what is sent and received, for each member
			switch key.op {
			case otf2.Bcast, otf2.Scatter, otf2.Scatterv:
				add(key.root, self, v.count, v.bytes)
				continue
			case otf2.Reduce, otf2.Gather, otf2.Gatherv:
				add(self, key.root, v.count, v.bytes)
				continue
			case otf2.Allreduce, otf2.Scan, otf2.Exscan:
			default:
				each *= float64(len(members)-1) / float64(rounds)
			}
			for round := 0; round < rounds && position >= 0; round++ {
				if partner := position ^ 1<<round; partner < len(members) {
					add(self, members[partner], v.count, each)
				}
			}
		}
	}
	var list []ingest.Traffic
	for _, pair := range slices.SortedFunc(maps.Keys(sums), func(a, b [2]int32) int { return cmp.Or(int(a[0]-b[0]), int(a[1]-b[1])) }) {
		list = append(list, ingest.Traffic{From: int(pair[0]), To: int(pair[1]), Messages: sums[pair].count, Bytes: sums[pair].bytes})
	}
	return list
}
