package match

import (
	"cmp"
	"maps"
	"math"
	"math/bits"
	"slices"

	"github.com/pathtune/pathtune/internal/otf2"
	"github.com/pathtune/pathtune/trace/internal/ingest"
	"github.com/pathtune/pathtune/trace/internal/mpi/timeline"
)

// trafficMatrix goes by sender and receiver.
type trafficMatrix map[[2]int32]ingest.Traffic

// countTraffic adds up what each rank sends each other one, in the order of the pairs.
func countTraffic(run *timeline.Run) []ingest.Traffic {
	matrix := trafficMatrix{}
	for _, thread := range run.Threads {
		for _, channel := range thread.Channels {
			matrix.add(thread.Rank, channel.Peer, timeline.Volume{Count: int64(channel.Sends.Len()), Bytes: float64(channel.BytesSent)})
		}
		for route, volume := range thread.Volumes {
			matrix.addCollectives(thread.Rank, route, *volume)
		}
	}
	return slices.SortedFunc(maps.Values(matrix), func(a, b ingest.Traffic) int {
		return cmp.Or(cmp.Compare(a.From, b.From), cmp.Compare(a.To, b.To))
	})
}

func (m trafficMatrix) add(from, to int32, volume timeline.Volume) {
	if from == to || from < 0 || to < 0 || volume.Count == 0 {
		return
	}
	pair := [2]int32{from, to}
	m[pair] = ingest.Traffic{
		From:     int(from),
		To:       int(to),
		Messages: m[pair].Messages + volume.Count,
		Bytes:    m[pair].Bytes + math.Round(volume.Bytes), // whole, so that the order of adding does not show
	}
}

// addCollectives guesses, since a trace does not show how a collective sends its data. A rooted one counts as a message between
// each member and the root, and any other as one to each partner of a recursive doubling.
func (m trafficMatrix) addCollectives(rank int32, route timeline.Route, volume timeline.Volume) {
	switch flowOf(route.Op) {
	case fromRoot:
		m.add(route.Root, rank, volume)
	case toRoot:
		m.add(rank, route.Root, volume)
	default:
		m.addDoubling(rank, route, volume)
	}
}

func (m trafficMatrix) addDoubling(rank int32, route timeline.Route, volume timeline.Volume) {
	members := route.Comm.Groups[0].Members
	if route.Comm.IsInter() {
		members = slices.Concat(members, route.Comm.Groups[1].Members)
	}
	position := slices.Index(members, rank)
	if position < 0 {
		return
	}
	rounds := bits.Len(uint(len(members) - 1))

	// A tracer counts a block sent and a block received for each member. A reduction sends one block in each round.
	// Any other collective must get a block to every other member in those rounds.
	perRound := volume.Bytes / 2 / float64(len(members))
	if route.Op != otf2.Allreduce && flowOf(route.Op) != upTheRanks {
		perRound *= float64(len(members)-1) / float64(rounds)
	}
	for round := range rounds {
		if partner := position ^ (1 << round); partner < len(members) {
			m.add(rank, members[partner], timeline.Volume{Count: volume.Count, Bytes: perRound})
		}
	}
}
