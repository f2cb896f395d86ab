package clocks

import (
	"iter"
	"maps"
	"slices"

	"github.com/pathtune/pathtune/internal/otf2"
	"github.com/pathtune/pathtune/trace/internal/mpi/pairing"
	"github.com/pathtune/pathtune/trace/internal/mpi/timeline"
)

// reading says that the clock of a pair's higher rank showed a time when that of the lower one was so far ahead of it.
type reading struct {
	time  int64
	ahead int64
}

type rankPair [2]int32

func sortedPairs[T any](byPair map[rankPair]T) []rankPair {
	return slices.SortedFunc(maps.Keys(byPair), func(a, b rankPair) int { return slices.Compare(a[:], b[:]) })
}

// readings goes by pairs that have the lower rank first.
type readings map[rankPair][]reading

// synchronisingCollectives returns the members of those that nobody can leave before all have entered.
func synchronisingCollectives(run *timeline.Run) (collectives [][]pairing.Member) {
	pairing.EachInstance(run, func(instance pairing.Instance) {
		if synchronises(instance) {
			collectives = append(collectives, slices.Clone(instance.Members))
		}
	})
	return collectives
}

func synchronises(instance pairing.Instance) bool {
	op := instance.Members[0].Op
	isAllToAll := op == otf2.Barrier || op == otf2.Allreduce || op == otf2.Allgather || op == otf2.Alltoall
	mayLeaveEarly := func(member pairing.Member) bool {
		return member.Op != op || !member.IsBlocking() || member.IsEmpty && op != otf2.Barrier
	}
	return isAllToAll && !instance.Comm.IsInter() && !slices.ContainsFunc(instance.Members, mayLeaveEarly)
}

// collectiveReadings compares each member's exit with that of the lowest rank.
func collectiveReadings(collectives [][]pairing.Member) readings {
	found := readings{}
	for _, members := range collectives {
		lowest := slices.MinFunc(members, func(a, b pairing.Member) int { return int(a.Thread - b.Thread) })
		for _, member := range members {
			if member.Thread != lowest.Thread {
				pair := rankPair{lowest.Thread, member.Thread}
				found[pair] = append(found[pair], reading{time: member.Exit, ahead: lowest.Exit - member.Exit})
			}
		}
	}
	return found
}

// message has the start of a send and the end of its receive, each by the clock of its rank.
type message struct {
	sender, receiver int32
	sent, received   int64
}

func allMessages(run *timeline.Run) iter.Seq[message] {
	return func(yield func(message) bool) {
		for _, receiver := range run.Ranks() {
			for _, channel := range receiver.SortedChannels() {
				sender := run.Threads[channel.Peer]
				messages := pairing.Between(run, sender.Rank, receiver.Rank, channel.Envelope)
				for k := range messages.Len() {
					sent := run.Entry(sender.Point(messages.Send(k).Start))
					received := run.Exit(receiver.Point(messages.Receive(k).Done))
					if !yield(message{sender: sender.Rank, receiver: receiver.Rank, sent: sent, received: received}) {
						return
					}
				}
			}
		}
	}
}

// partsOfRun is how many readings the messages of a pair give at most. It is a judgement: enough to show a drift, and so few
// that each part is likely to have a message that nothing held up.
const partsOfRun = 8

// bracket encloses how far the lower rank's clock is ahead. No message arrives before it is sent, so each one to the higher
// rank says how much that is at least, and each one back how much at most.
type bracket struct {
	atLeast, atMost *reading
}

func (b *bracket) narrow(seen reading, isLowerBound bool) {
	switch {
	case isLowerBound && (b.atLeast == nil || seen.ahead > b.atLeast.ahead):
		b.atLeast = new(seen)
	case !isLowerBound && (b.atMost == nil || seen.ahead < b.atMost.ahead):
		b.atMost = new(seen)
	}
}

func (b *bracket) middle() reading {
	return reading{
		time:  b.atLeast.time + (b.atMost.time-b.atLeast.time)/2,
		ahead: b.atLeast.ahead + (b.atMost.ahead-b.atLeast.ahead)/2,
	}
}

// messageReadings takes the quickest message each way, in each part of the run, to have been equally quick.
func messageReadings(run *timeline.Run) readings {
	brackets := map[rankPair]*[partsOfRun]bracket{}
	for m := range allMessages(run) {
		if m.sender == m.receiver {
			continue
		}
		isToHigher := m.sender < m.receiver
		pair := rankPair{m.sender, m.receiver}
		seen := reading{time: m.received, ahead: m.sent - m.received}
		if !isToHigher {
			pair = rankPair{m.receiver, m.sender}
			seen = reading{time: m.sent, ahead: m.received - m.sent}
		}

		if brackets[pair] == nil {
			brackets[pair] = &[partsOfRun]bracket{}
		}
		brackets[pair][partAt(run.Threads[pair[1]], seen.time)].narrow(seen, isToHigher)
	}

	found := readings{}
	for pair, parts := range brackets {
		for _, part := range parts {
			if part.atLeast != nil && part.atMost != nil {
				found[pair] = append(found[pair], part.middle())
			}
		}
	}
	return found
}

func partAt(rank *timeline.Thread, time int64) int {
	part := int(partsOfRun * float64(time-rank.Start) / float64(rank.End()-rank.Start+1))
	return min(max(part, 0), partsOfRun-1)
}
