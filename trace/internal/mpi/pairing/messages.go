package pairing

import (
	"github.com/pathtune/pathtune/internal/graph"
	"github.com/pathtune/pathtune/trace/internal/mpi/timeline"
)

// Messages has the sends of one envelope, each with its receive. The zero value has none.
type Messages struct {
	sent, received *timeline.Channel
	count          uint32
	// After the first so many messages, some sends and some receives are skipped.
	front                         uint32
	skippedSends, skippedReceives uint32
}

// Between pairs what one rank sends another, on the communicator and with the tag of an envelope.
func Between(run *timeline.Run, sender, receiver int32, like timeline.Envelope) Messages {
	from := run.Threads[sender]
	to := run.Threads[receiver]
	sent := from.Channels[timeline.Envelope{Peer: receiver, Comm: like.Comm, Tag: like.Tag}]
	received := to.Channels[timeline.Envelope{Peer: sender, Comm: like.Comm, Tag: like.Tag}]
	if sent == nil || received == nil {
		return Messages{}
	}

	sends := sent.Sends.Len()
	receives := received.Receives.Len()
	front, back := certainEnds(run,
		series{count: sends, gap: from.Gap, callAt: func(i uint32) uint32 { return sent.Sends.At(i).Start }},
		series{count: receives, gap: to.Gap, callAt: func(i uint32) uint32 { return received.Receives.At(i).Posted }})

	// A receive that never completes has no envelope, and may have taken one of the sends that are too many.
	// But where a record just ends early, it was still waiting.
	endsEarly := run.Loss.IsCut() || to.Ending.LacksFinalize
	if to.FirstLostReceive != timeline.NoCall && sends > receives && !endsEarly {
		orderAt := func(i uint32) uint32 { return received.Receives.At(i).Order }
		front = min(front, countBelow(receives, orderAt, to.FirstLostReceive))
	}

	count := front + back
	return Messages{
		sent:            sent,
		received:        received,
		count:           count,
		front:           front,
		skippedSends:    sends - count,
		skippedReceives: receives - count,
	}
}

// Len returns the number of messages.
func (m *Messages) Len() uint32 { return m.count }

// Send returns the send of the k-th message.
func (m *Messages) Send(k uint32) *timeline.Send {
	return m.sent.Sends.At(m.position(k, m.skippedSends))
}

// Receive returns the receive of the k-th message.
func (m *Messages) Receive(k uint32) *timeline.Receive {
	return m.received.Receives.At(m.position(k, m.skippedReceives))
}

// Reorder notes that a replay pairs the messages anew. There must be some.
func (m *Messages) Reorder() { m.sent.IsReordered = true }

// KindOf returns the kind for an edge between two calls of a message: the usual one, unless that only shows the recorded order.
func (m *Messages) KindOf(usual graph.EdgeKind) graph.EdgeKind {
	if m.sent != nil && m.sent.IsReordered {
		return graph.QueueEdge
	}
	return usual
}

// HasSizes reports whether the sizes of the messages were kept.
func (m *Messages) HasSizes() bool { return m.sent != nil && m.sent.Sizes.Len() > 0 }

// Size returns the bytes of the k-th message, if they were kept.
func (m *Messages) Size(k uint32) uint64 { return *m.sent.Sizes.At(m.position(k, m.skippedSends)) }

func (m *Messages) position(k, skipped uint32) uint32 {
	if k < m.front {
		return k
	}
	return k + skipped
}
