package decode

import (
	"github.com/pathtune/pathtune/internal/otf2"
	"github.com/pathtune/pathtune/trace/internal/mpi/catalog"
	"github.com/pathtune/pathtune/trace/internal/mpi/timeline"
)

// procNull is how EZTrace writes MPI_PROC_NULL, with which a message rightly has no other end.
const procNull = otf2.RootIsCaller

// channelCacheSize has room for the neighbours of a rank in a grid of three dimensions.
const channelCacheSize = 32

// messageLog writes a thread's sends and receives into its channels.
type messageLog struct {
	thread     *timeline.Thread
	comms      commCache
	eagerLimit uint64
	keepsSizes bool

	receives uint32 // posted so far
	// completed is the order of the receive that completed last.
	completed    uint32
	hasCancelled bool
	// outOfOrder has the channels whose receives completed in another order than they were posted in.
	outOfOrder map[*timeline.Channel]bool

	// probes has the latest series of successful probes, of which usedProbes have had their receive.
	probes     []uint32
	usedProbes int

	cache [channelCacheSize]cachedChannel // direct-mapped, in front of the thread's Channels
}

// cachedChannel has a channel with its envelope as the records give it.
type cachedChannel struct {
	channel         *timeline.Channel
	peer, comm, tag uint32
}

// channelOf returns nil for a message that can have no other end.
func (m *messageLog) channelOf(event *otf2.Event) *timeline.Channel {
	slot := &m.cache[(event.Peer+5*event.Tag)%channelCacheSize]
	if slot.channel == nil || slot.peer != event.Peer || slot.comm != event.Comm || slot.tag != event.Tag {
		*slot = cachedChannel{channel: m.findChannel(event), peer: event.Peer, comm: event.Comm, tag: event.Tag}
	}
	return slot.channel
}

func (m *messageLog) findChannel(event *otf2.Event) *timeline.Channel {
	peer := m.comms.find(event.Comm).WorldRank(m.thread.Rank, event.Peer)
	if peer == catalog.NoRank {
		if event.Peer != procNull {
			m.thread.Counts.LostMessages++
		}
		return nil
	}
	return ensureChannel(m.thread, timeline.Envelope{Peer: peer, Comm: event.Comm, Tag: event.Tag})
}

func ensureChannel(thread *timeline.Thread, envelope timeline.Envelope) *timeline.Channel {
	channel := thread.Channels[envelope]
	if channel == nil {
		channel = &timeline.Channel{Envelope: envelope}
		thread.Channels[envelope] = channel
	}
	return channel
}

// addSend returns the channel that has the send as its last, or nil.
func (m *messageLog) addSend(event *otf2.Event, call uint32, class catalog.Class) *timeline.Channel {
	channel := m.channelOf(event)
	if channel == nil {
		return nil
	}
	send := channel.Sends.Push()
	send.Start = call
	send.Done = call
	if event.Kind == otf2.Isend {
		send.Done = timeline.NoCall
	}

	// A library copies a small message and returns, but holds a large one back until its receive is posted.
	// No trace says where that limit lies, so it is an option.
	switch {
	case class == catalog.BufferedSend:
		send.Mode = timeline.Buffered
	case class == catalog.SynchronousSend || event.Bytes > m.eagerLimit:
		send.Mode = timeline.Rendezvous
	default:
		send.Mode = timeline.Eager
	}

	channel.BytesSent += event.Bytes
	if m.keepsSizes {
		*channel.Sizes.Push() = event.Bytes
	}
	return channel
}

// addProbe notes a probe that succeeded. No record says what it found, so the next receive is taken to be for that.
func (m *messageLog) addProbe(call uint32) {
	if m.usedProbes > 0 {
		m.probes = m.probes[:0]
		m.usedProbes = 0
	}
	m.probes = append(m.probes, call)
}

func (m *messageLog) postReceive(call uint32) request {
	order := m.receives
	m.receives++
	if m.usedProbes < len(m.probes) {
		m.thread.Probes[order] = m.probes[m.usedProbes]
		m.usedProbes++
	}
	return request{kind: receiveRequest, call: call, order: order}
}

// completeReceive is where a receive gets its channel, since only its completion names the sender of a wildcard.
func (m *messageLog) completeReceive(event *otf2.Event, posted request, call uint32) {
	channel := m.channelOf(event)
	if channel == nil {
		return
	}
	if channel.Receives.Len() > 0 && channel.Receives.Last().Order > posted.order {
		if m.outOfOrder == nil {
			m.outOfOrder = map[*timeline.Channel]bool{}
		}
		m.outOfOrder[channel] = true
	}
	receive := channel.Receives.Push()
	receive.Order = posted.order
	receive.Posted = posted.call
	receive.Done = call
	m.completed = posted.order
}

// dropCancelled leaves only the sends that can meet a receive.
func dropCancelled(rank *timeline.Thread) {
	for _, channel := range rank.Channels {
		var kept []uint32
		for i := range channel.Sends.Len() {
			if channel.Sends.At(i).Mode != timeline.Cancelled {
				kept = append(kept, i)
			}
		}
		channel.KeepSends(kept)
	}
}
