package cuts

import (
	"cmp"
	"maps"
	"slices"

	"github.com/pathtune/pathtune/internal/otf2"
	"github.com/pathtune/pathtune/internal/peers"
	"github.com/pathtune/pathtune/trace/internal/mpi/catalog"
)

// envelope is that of a message as one rank's records give it.
type envelope struct {
	Peer, Comm, Tag uint32
	Kind            otf2.Kind
}

// openRequest is a non-blocking send or receive that has not completed.
type openRequest struct {
	envelope
	request, bytes uint64
	order          int64
}

func (o openRequest) event() otf2.Event {
	return otf2.Event{Kind: o.Kind, Peer: o.Peer, Comm: o.Comm, Tag: o.Tag, Bytes: o.bytes, Request: o.request}
}

// messageTally counts one rank's messages.
type messageTally struct {
	// counts has the kinds Send and Recv, for blocking and other calls alike.
	counts   map[envelope]int64
	open     map[uint64]openRequest
	requests int64
}

func newMessageTally() *messageTally {
	return &messageTally{counts: map[envelope]int64{}, open: map[uint64]openRequest{}}
}

func (t *messageTally) take(event *otf2.Event) {
	of := envelope{Peer: event.Peer, Comm: event.Comm, Tag: event.Tag, Kind: event.Kind}
	switch event.Kind {
	case otf2.Isend, otf2.IrecvRequest:
		t.open[event.Request] = openRequest{envelope: of, request: event.Request, bytes: event.Bytes, order: t.requests}
		t.requests++
	case otf2.RequestCancelled:
		if cancelled := t.open[event.Request]; cancelled.Kind == otf2.Isend {
			cancelled.Kind = otf2.Send
			t.counts[cancelled.envelope]--
		}
		delete(t.open, event.Request)
	case otf2.IsendComplete, otf2.Irecv:
		delete(t.open, event.Request)
	}

	switch event.Kind {
	case otf2.Send, otf2.Isend:
		of.Kind = otf2.Send
		t.counts[of]++
	case otf2.Recv, otf2.Irecv:
		of.Kind = otf2.Recv
		t.counts[of]++
	}
}

// takeBalances returns the counts since its last call.
func (t *messageTally) takeBalances(definitions *catalog.Catalog, rank int32) (balances []Balance) {
	for of, count := range t.counts {
		other := definitions.Communicators[of.Comm].WorldRank(rank, of.Peer)
		switch {
		case other == catalog.NoRank:
		case of.Kind == otf2.Send:
			balances = append(balances, Balance{Channel: Channel{rank, other, of.Comm, of.Tag}, Count: count, Peer: of.Peer})
		default:
			balances = append(balances, Balance{Channel: Channel{other, rank, of.Comm, of.Tag}, Count: -count})
		}
	}
	clear(t.counts)
	return balances
}

// summed adds up balances by channel, and leaves out those that are even.
func summed(balances []Balance) []Balance {
	sums := map[Channel]Balance{}
	for _, next := range balances {
		sum := sums[next.Channel]
		sums[next.Channel] = Balance{Channel: next.Channel, Count: sum.Count + next.Count, Peer: max(sum.Peer, next.Peer)}
	}
	maps.DeleteFunc(sums, func(_ Channel, sum Balance) bool { return sum.Count == 0 })
	return slices.SortedFunc(maps.Values(sums), func(a, b Balance) int {
		return cmp.Or(cmp.Compare(a.Sender, b.Sender), cmp.Compare(a.Receiver, b.Receiver),
			cmp.Compare(a.Comm, b.Comm), cmp.Compare(a.Tag, b.Tag))
	})
}

// findCrossings sets Resent and Unreceived. What is under way at a cut is the sum of the balances of all stretches before it.
func (s *Stretch) findCrossings(group peers.Group, definitions *catalog.Catalog) error {
	var own []Balance
	for _, part := range s.Parts {
		own = append(own, part.Balances...)
		part.Balances = nil
	}
	own = summed(own)
	forLater := make([][]Balance, group.Size())
	for process := group.Number() + 1; process < group.Size(); process++ {
		forLater[process] = own
	}
	earlier, err := peers.Deal(group, forLater, nil)
	if err != nil {
		return err
	}

	senderOf := func(balance Balance) *Part { return s.Parts[definitions.Ranks[balance.Sender].ID] }
	atStart := summed(slices.Concat(earlier...))
	for _, balance := range atStart {
		if balance.Count > 0 {
			senderOf(balance).resend(balance)
			s.Crossing += int(balance.Count)
		}
	}
	for _, balance := range summed(append(atStart, own...)) {
		if balance.Count > 0 && !s.IsLast {
			senderOf(balance).Unreceived = append(senderOf(balance).Unreceived, balance)
		}
	}
	return nil
}

// resend takes the latest open sends of a channel for its last messages, so that their completions can still wait for the receiver.
func (p *Part) resend(underWay Balance) {
	isOfOther := func(send otf2.Event) bool {
		return send.Peer != underWay.Peer || send.Comm != underWay.Comm || send.Tag != underWay.Tag
	}
	open := slices.DeleteFunc(slices.Clone(p.OpenSends), isOfOther)
	open = open[max(0, len(open)-int(underWay.Count)):]

	completed := otf2.Event{Kind: otf2.Send, Peer: underWay.Peer, Comm: underWay.Comm, Tag: underWay.Tag}
	p.Resent = append(p.Resent, slices.Repeat([]otf2.Event{completed}, int(underWay.Count)-len(open))...)
	p.Resent = append(p.Resent, open...)
}
