package decode

import (
	"cmp"
	"slices"

	"github.com/pathtune/pathtune/internal/otf2"
	"github.com/pathtune/pathtune/trace/internal/mpi/catalog"
	"github.com/pathtune/pathtune/trace/internal/mpi/timeline"
)

// communication notes a thread's messages and collectives. It joins the start of each to its completion.
type communication struct {
	thread      *timeline.Thread
	messages    messageLog
	collectives collectiveLog
	requests    requestTable
	sizes       callSizes
	clock       catalog.Clock
	isEZTrace   bool

	// hasCommunicated is set once an MPI call has become a step.
	hasCommunicated bool
	// hasThreads is set if the process has several threads. Then a request may end on another thread than it began on.
	hasThreads bool
	// foreignEnds has the ends of requests that this thread did not start.
	foreignEnds []requestEnd
	// firstReceive is the rank's order for this thread's first receive, once they are merged.
	firstReceive uint32
}

type requestEnd struct {
	event otf2.Event
	call  uint32
}

func newCommunication(thread *timeline.Thread, source *Source, hasThreads bool) *communication {
	thread.Communication = timeline.Communication{
		Channels:         map[timeline.Envelope]*timeline.Channel{},
		Probes:           map[uint32]uint32{},
		Choices:          map[uint32]timeline.Choice{},
		FirstLostReceive: timeline.NoCall,
		Collectives:      map[*catalog.Communicator][]timeline.Participation{},
		Volumes:          map[timeline.Route]*timeline.Volume{},
	}
	comms := commCache{all: source.Catalog.Communicators}
	return &communication{
		thread:      thread,
		messages:    messageLog{thread: thread, comms: comms, eagerLimit: source.EagerLimit, keepsSizes: source.MessageSizes},
		collectives: collectiveLog{thread: thread, comms: comms, eagerLimit: source.EagerLimit},
		requests:    requestTable{older: map[uint64]request{}},
		clock:       source.Catalog.Clock,
		isEZTrace:   source.Catalog.IsEZTrace,
		hasThreads:  hasThreads,
	}
}

// send takes a Send or Isend record.
func (c *communication) send(event *otf2.Event, call uint32, class catalog.Class) {
	channel := c.messages.addSend(event, call, class)
	switch {
	case channel == nil:
	case event.Kind == otf2.Isend:
		c.sizes.moved += float64(event.Bytes)
		c.requests.put(event.Request, request{kind: sendRequest, order: channel.Sends.Len() - 1, channel: channel, bytes: event.Bytes})
	default:
		c.sizes.complete(&c.sizes.sends, event.Bytes)
	}
}

// receive takes a Recv or IrecvRequest record.
func (c *communication) receive(event *otf2.Event, call uint32) {
	posted := c.messages.postReceive(call)
	if event.Kind == otf2.Recv {
		c.sizes.complete(&c.sizes.receives, event.Bytes)
		c.messages.completeReceive(event, posted, call)
		return
	}
	c.requests.put(event.Request, posted)
	if c.isEZTrace { // its completion will be of no use
		c.thread.FirstLostReceive = min(c.thread.FirstLostReceive, posted.order)
	}
}

// collective takes a CollectiveEnd or CollectiveRequest record.
func (c *communication) collective(event *otf2.Event, call uint32) {
	started := c.collectives.start(call)
	if event.Kind == otf2.CollectiveEnd {
		c.addSizeOfEnd(event, started)
		c.collectives.complete(event, started, call)
	} else {
		c.requests.put(event.Request, started)
	}
}

// endRequest takes the record of a completion or a cancellation.
func (c *communication) endRequest(event *otf2.Event, call uint32) {
	if event.Kind == otf2.Irecv && c.isEZTrace { // EZTrace fills this record with garbage, which may look valid
		c.thread.Counts.LostMessages++
		return
	}
	started := c.requests.take(event.Request)
	c.addSizeOfEnd(event, started)
	if started.kind == unknownRequest && c.hasThreads {
		c.foreignEnds = append(c.foreignEnds, requestEnd{*event, call})
	} else {
		c.complete(event, started, call)
	}
}

// addSizeOfEnd is apart from complete, which for another thread's request runs long after the call.
func (c *communication) addSizeOfEnd(event *otf2.Event, started request) {
	switch {
	case event.Kind == otf2.Irecv:
		c.sizes.complete(&c.sizes.receives, event.Bytes)
	case event.Kind == otf2.IsendComplete && started.kind == sendRequest:
		c.sizes.complete(&c.sizes.sends, started.bytes)
	case event.Kind == otf2.CollectiveEnd || event.Kind == otf2.CollectiveComplete:
		c.sizes.completeCollective(event, c.collectives.comms.find(event.Comm), c.thread.Rank)
	}
}

// complete ends a request, which may be unknown.
func (c *communication) complete(event *otf2.Event, started request, call uint32) {
	switch {
	case event.Kind == otf2.Irecv && started.kind == receiveRequest:
		c.messages.completeReceive(event, started, call)
	case event.Kind == otf2.Irecv: // its place among the receives is unknown
		c.thread.Counts.LostMessages++
	case event.Kind == otf2.CollectiveComplete:
		c.collectives.complete(event, started, call)
	case started.kind != sendRequest:
	case event.Kind == otf2.IsendComplete:
		started.channel.Sends.At(started.order).Done = call
	default:
		started.channel.Sends.At(started.order).Mode = timeline.Cancelled
		c.messages.hasCancelled = true
	}
}

// finish puts into the order of its start what was noted at its completion.
func (c *communication) finish() {
	c.thread.FirstLostReceive = min(c.thread.FirstLostReceive, c.requests.firstOpenReceive())
	for channel := range c.messages.outOfOrder {
		channel.Receives.Sort(func(a, b timeline.Receive) int { return cmp.Compare(a.Order, b.Order) })
	}
	for _, list := range c.thread.Collectives {
		slices.SortFunc(list, func(a, b timeline.Participation) int { return cmp.Compare(a.Order, b.Order) })
	}
}

// commCache spares a look-up where a record has the same communicator as the one before.
type commCache struct {
	all  map[uint32]*catalog.Communicator
	last *catalog.Communicator
}

// find returns nil for one that is not defined.
func (c *commCache) find(id uint32) *catalog.Communicator {
	if c.last == nil || c.last.ID != id {
		c.last = c.all[id]
	}
	return c.last
}
