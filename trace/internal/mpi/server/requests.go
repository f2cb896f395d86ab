package server

import (
	"cmp"
	"math"
	"slices"

	"github.com/pathtune/pathtune/trace/internal/mpi/pairing"
	"github.com/pathtune/pathtune/trace/internal/mpi/timeline"
)

// request is a message that a rank took because it came first.
type request struct {
	timeline.Choice
	// Envelope has the client as its Peer.
	timeline.Envelope
	send    *timeline.Send
	receive *timeline.Receive
	sentAt  int64
	// completedIn is the call that completed the receive in the record.
	completedIn uint32
}

// Requests has those of each rank, in the order in which it took them.
type Requests struct {
	run    *timeline.Run
	byRank map[int32][]request
}

// Gather lists the requests of a run that has not been matched. It gives each message of an MPI_Waitsome a call of its own.
func Gather(run *timeline.Run) *Requests {
	all := &Requests{run: run, byRank: map[int32][]request{}}
	for _, rank := range run.Ranks() {
		if len(rank.Choices) > 0 {
			all.byRank[rank.Rank] = partBatches(rank, requestsTo(run, rank))
		}
	}
	return all
}

func requestsTo(run *timeline.Run, rank *timeline.Thread) (requests []request) {
	for _, channel := range rank.SortedChannels() {
		messages := pairing.Between(run, channel.Peer, rank.Rank, channel.Envelope)
		for k := range messages.Len() {
			asked := request{Envelope: channel.Envelope, send: messages.Send(k), receive: messages.Receive(k)}
			if choice, isChosen := rank.Choices[asked.receive.Order]; isChosen {
				asked.Choice = choice
				asked.completedIn = asked.receive.Done
				asked.sentAt = run.Entry(timeline.Point{Thread: channel.Peer, Call: asked.send.Start})
				requests = append(requests, asked)
			}
		}
	}
	slices.SortStableFunc(requests, inOrderTaken)
	return requests
}

func inOrderTaken(a, b request) int {
	return cmp.Or(cmp.Compare(a.Call, b.Call), cmp.Compare(a.sentAt, b.sentAt))
}

// partBatches goes through the calls that completed several requests.
func partBatches(rank *timeline.Thread, requests []request) []request {
	var calls []call
	for first, end := 0, 0; first < len(requests); first = end {
		for end < len(requests) && requests[end].Call == requests[first].Call {
			end++
		}
		next := timeline.NoCall
		if end < len(requests) {
			next = requests[end].Call
		}
		if end-first == 1 || requests[first].receive.Done >= next {
			continue
		}
		if calls == nil {
			calls = callsOf(rank, nil)
		}
		partBatch(rank, requests[first:end], calls[:min(next, uint32(len(calls)))])
	}
	return requests
}

// partBatch needs the rank to turn to the clients one after another, by a reply or by posting the next receive.
// Each message is then taken to be received in the last call for the client before.
func partBatch(rank *timeline.Thread, batch []request, calls []call) {
	waiting := map[int32]request{}
	for _, asked := range batch {
		waiting[asked.Peer] = asked
	}
	if len(waiting) < len(batch) {
		return
	}

	var served []request
	var latest uint32 // the last call for the client in hand
	for at := batch[0].receive.Done + 1; int(at) < len(calls); at++ {
		client := calls[at].turnsTo
		asked, isWaiting := waiting[client]
		isInHand := len(served) > 0 && served[len(served)-1].Peer == client
		if !isWaiting && !isInHand {
			continue
		}
		if isWaiting && len(served) > 0 {
			asked.Call = latest
			asked.HasLeadIn = false
		}
		if isWaiting {
			served = append(served, asked)
			delete(waiting, client)
		}
		latest = at
	}
	if len(waiting) > 0 {
		return
	}

	copy(batch, served)
	for _, asked := range served[1:] {
		asked.receive.Done = asked.Call
		rank.Choices[asked.receive.Order] = asked.Choice
	}
}

// timeLeadIns gives each lead-in the time for which its call waited, and makes it the probe for its message.
func timeLeadIns(run *timeline.Run, rank *timeline.Thread, requests []request) {
	for i, asked := range requests {
		isFirstOfCall := i == 0 || requests[i-1].Call != asked.Call
		if !asked.HasLeadIn || !isFirstOfCall {
			continue
		}
		leadIn := run.Locate(rank.Point(asked.Call))
		thread := run.Threads[leadIn.Thread]
		takenUpAt := min(max(asked.sentAt, thread.Entry(leadIn.Call)), thread.Exit(leadIn.Call+1))
		*thread.Exits.At(leadIn.Call) = takenUpAt
		*thread.Entries.At(leadIn.Call + 1) = takenUpAt
		rank.Probes[asked.receive.Order] = asked.Call
	}
}

// Arrival has when a request was sent, and from when its receiver waited for it.
type Arrival struct {
	SentAt, AwaitedSince int64
}

// needlessShareOfWaiting is how much of its waiting a rank that takes the first comer may seem to spend while another request
// lies there. It is a judgement: requests that are sent close together may arrive in the other order.
const needlessShareOfWaiting = 0.05

// needlessShareOfRun lets a busy rank pass, which waits too little for a share of that to mean anything.
// It is a judgement: the same share, of a rank that waits for a twentieth of the run.
const needlessShareOfRun = 0.0025

// TakesFirstComers reports whether a rank hardly ever waits for one request while another of the same list lies there.
// Each list is in the order in which it took them.
func TakesFirstComers(lists [][]Arrival, runLength int64) bool {
	var waited, needlessly int64
	for _, arrivals := range lists {
		firstPending := int64(math.MaxInt64) // when the earliest was sent of those that it took later
		for _, arrival := range slices.Backward(arrivals) {
			waited += max(0, arrival.SentAt-arrival.AwaitedSince)
			firstPending = min(firstPending, arrival.SentAt)
			needlessly += max(0, arrival.SentAt-max(arrival.AwaitedSince, firstPending))
		}
	}
	return float64(needlessly) <= needlessShareOfWaiting*float64(waited) || float64(needlessly) < needlessShareOfRun*float64(runLength)
}
