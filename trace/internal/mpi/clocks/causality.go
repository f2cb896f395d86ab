package clocks

import (
	"math"
	"slices"

	"github.com/pathtune/pathtune/trace/internal/mpi/pairing"
	"github.com/pathtune/pathtune/trace/internal/mpi/timeline"
)

// mostRounds ends the search for shifts where none can satisfy all messages, and the clocks would push each other on for ever.
// It is a judgement: a round carries a move along a whole chain of ranks, so shifts that exist are found in a few.
const mostRounds = 100

// makeCausal moves clocks forward until nothing ends before its cause, and reports whether that came to an end.
// Each demand is a least difference of two shifts, so this is the method of Bellman and Ford.
func makeCausal(run *timeline.Run, collectives [][]pairing.Member, corrections []timeline.Correction) bool {
	leads := neededLeads(run, corrections)
	pairs := sortedPairs(leads)

	hasMoved := false
	moveForward := func(rank int32, ticks int64) {
		if ticks > 0 {
			corrections[rank].Shift += ticks
			hasMoved = true
		}
	}

	for range mostRounds {
		hasMoved = false
		for _, pair := range pairs {
			lead := corrections[pair[1]].Shift - corrections[pair[0]].Shift
			moveForward(pair[1], leads[pair]-lead)
		}
		slices.Reverse(pairs) // so that a chain is followed in one round, whichever way it runs

		for _, members := range collectives {
			lastEntry := int64(math.MinInt64)
			for _, member := range members {
				lastEntry = max(lastEntry, corrections[member.Thread].Apply(member.Entry))
			}
			for _, member := range members {
				moveForward(member.Thread, lastEntry-corrections[member.Thread].Apply(member.Exit))
			}
		}
		if !hasMoved {
			return true
		}
	}
	return false
}

// neededLeads returns, by sender and receiver, how far the receiver's Shift must exceed the sender's for no message to arrive
// before it is sent.
func neededLeads(run *timeline.Run, corrections []timeline.Correction) map[rankPair]int64 {
	leads := map[rankPair]int64{}
	for m := range allMessages(run) {
		sender := corrections[m.sender]
		receiver := corrections[m.receiver]
		tooEarly := sender.Apply(m.sent) - receiver.Apply(m.received)
		needed := receiver.Shift - sender.Shift + tooEarly

		pair := rankPair{m.sender, m.receiver}
		if most, isKnown := leads[pair]; !isKnown || needed > most {
			leads[pair] = needed
		}
	}
	return leads
}
