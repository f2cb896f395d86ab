package convert

import (
	"cmp"
	"slices"

	"github.com/pathtune/pathtune/internal/otf2"
	"github.com/pathtune/pathtune/internal/record/spool"
)

// mpiHandles follows what the MPI handles of a process stand for. The recorder writes them as they are, and MPI reuses them.
type mpiHandles struct {
	comms map[uint64]*comm
	// commsMade counts the communicators that have been made with one parent and the same members.
	commsMade map[string]int
	// probed has the communicator of each message that MPI_Mprobe has matched.
	probed map[uint64]*comm
	// persistent has the event that each start of a persistent request writes.
	persistent map[uint64]otf2.Event
	// pending may have several requests for a handle: MPI gives the same to all sends that are complete at once.
	pending      map[uint64][]request
	requestCount uint64
	windows      map[uint64]*window
}

// request is an operation that has begun and is not complete yet.
type request struct {
	event           otf2.Event // that began it; for a receive, Serial has its otf2.Freedom
	owner           *thread
	cancelWasCalled bool
	// ends takes the place of event, for an operation whose last events do not depend on its status.
	ends []otf2.Event
}

func newMPIHandles(worldHandle uint64) mpiHandles {
	world := &comm{definition: partComm{Paradigm: otf2.ParadigmMPI}}
	return mpiHandles{
		comms:      map[uint64]*comm{worldHandle: world},
		commsMade:  map[string]int{},
		probed:     map[uint64]*comm{},
		persistent: map[uint64]otf2.Event{},
		pending:    map[uint64][]request{},
		windows:    map[uint64]*window{},
	}
}

// handleMPI takes a record that was written as its call returned. What began with the call gets the time of the call's entry,
// which is the previous event.
func (t *thread) handleMPI() {
	values := t.record.Values
	handles := &t.process.mpi
	switch t.record.Kind {
	case spool.Send:
		t.handleSend()
	case spool.Receive:
		t.writeWildcards(t.record.Optional(4))
		t.write(t.record.Time, t.messageEvent(otf2.Recv))
	case spool.Post:
		t.beginRequest(values[1], otf2.Event{Kind: otf2.IrecvRequest, Comm: t.commID(values[0]), Serial: t.record.Optional(2)})
	case spool.Found:
		t.writeMatching(values[0])
	case spool.Collective:
		t.handleCollective()

	case spool.Persist:
		t.nextIsPersistent = true
	case spool.Start:
		t.startPersistent(values[0], cmp.Or(t.record.Optional(1), values[0]))
	case spool.Complete:
		t.handleComplete()
	case spool.Cancel:
		if requests := handles.pending[values[0]]; len(requests) > 0 {
			requests[0].cancelWasCalled = true
		}
	case spool.Free:
		delete(handles.persistent, values[0])
		handles.takeRequest(values[0])

	case spool.Match:
		handles.probed[values[1]] = handles.comms[values[0]]
	case spool.Claim:
		t.nextComm = handles.probed[values[0]]
		delete(handles.probed, values[0])

	case spool.Communicator:
		handles.comms[values[0]] = handles.create(values[1], values[2], values[3:], t.rank.worldSize)
	case spool.Duplicate:
		handles.comms[values[0]] = handles.duplicate(values[1])
	case spool.Discard:
		delete(handles.comms, values[0])

	case spool.Neighbours:
		t.handleNeighbours()
	case spool.Window:
		t.createWindow(values[0], values[1])
	case spool.WindowCollective, spool.EpochBegin, spool.EpochEnd, spool.WindowLock, spool.WindowUnlock, spool.WindowFlush,
		spool.WindowAccess:
		t.handleOneSided()
	}
}

func (t *thread) writeMatching(freedom uint64) {
	t.write(t.record.Time, otf2.Event{Kind: otf2.ParameterValue, Parameter: otf2.Matching, Serial: freedom})
}

// writeWildcards comes just before the record that completes a receive. One from a named rank needs no word.
func (t *thread) writeWildcards(freedom uint64) {
	if otf2.Freedom(freedom)&otf2.AnySource != 0 {
		t.writeMatching(freedom)
	}
}

func (t *thread) messageEvent(kind otf2.Kind) otf2.Event {
	values := t.record.Values
	return otf2.Event{Kind: kind, Comm: t.commID(values[0]), Peer: uint32(values[1]), Tag: uint32(values[2]), Bytes: values[3]}
}

// nonblockingHandle returns the request that a Send or a Collective has as a further value if it does not block.
func (t *thread) nonblockingHandle() (handle uint64, isNonblocking bool) {
	index := t.record.Kind.LeastValues()
	return t.record.Optional(index), index < len(t.record.Values)
}

func (t *thread) handleSend() {
	if handle, isNonblocking := t.nonblockingHandle(); isNonblocking {
		t.beginRequest(handle, t.messageEvent(otf2.Isend))
		return
	}
	t.write(withPrevious, t.messageEvent(otf2.Send))
}

func (t *thread) handleCollective() {
	values := t.record.Values
	sent := values[3]
	received := values[4]
	event := otf2.Event{
		Kind:     otf2.CollectiveEnd,
		Comm:     t.commID(values[0]),
		Op:       otf2.Op(values[1]),
		Peer:     uint32(values[2]),
		Bytes:    sent + received,
		Received: received,
	}

	if handle, isNonblocking := t.nonblockingHandle(); isNonblocking {
		event.Kind = otf2.CollectiveRequest
		t.beginRequest(handle, event)
		return
	}
	t.write(withPrevious, otf2.Event{Kind: otf2.CollectiveBegin})
	t.write(t.record.Time, event)
}

// startPersistent follows a request to the handle that starting it has given it.
func (t *thread) startPersistent(handleBefore, handleAfter uint64) {
	persistent := t.process.mpi.persistent
	event, isKnown := persistent[handleBefore]
	if !isKnown {
		return
	}
	delete(persistent, handleBefore)
	persistent[handleAfter] = event
	t.beginRequest(handleAfter, event)
}

// beginRequest writes the event that begins an operation. For a persistent request, it keeps the event for each start.
func (t *thread) beginRequest(handle uint64, event otf2.Event) {
	handles := &t.process.mpi
	if t.nextIsPersistent {
		t.nextIsPersistent = false
		handles.persistent[handle] = event
		return
	}
	handles.requestCount++
	event.Request = handles.requestCount
	t.write(withPrevious, event)

	// A receive never shares its handle, so an earlier use of it has ended unseen, as by an error.
	earlier := handles.pending[handle]
	if len(earlier) > 0 && (event.Kind == otf2.IrecvRequest || earlier[0].event.Kind == otf2.IrecvRequest) {
		earlier = slices.DeleteFunc(earlier, func(r request) bool { return r.owner == t })
	}
	handles.pending[handle] = append(earlier, request{event: event, owner: t})
}

// takeRequest removes the oldest request of a handle, and returns it.
func (h *mpiHandles) takeRequest(handle uint64) (oldest request, isPending bool) {
	requests := h.pending[handle]
	switch len(requests) {
	case 0:
		return request{}, false
	case 1:
		delete(h.pending, handle)
	default:
		h.pending[handle] = requests[1:]
	}
	return requests[0], true
}

// handleComplete believes only as much of a status as MPI defines for the kind of request.
func (t *thread) handleComplete() {
	values := t.record.Values
	completed, isPending := t.process.mpi.takeRequest(values[0])
	if !isPending {
		return
	}

	if completed.ends != nil {
		for _, end := range completed.ends {
			t.write(t.record.Time, end)
		}
		return
	}

	event := completed.event
	statusSaysCancelled := values[4] != 0
	switch {
	case completed.cancelWasCalled && statusSaysCancelled:
		event.Kind = otf2.RequestCancelled
	case event.Kind == otf2.IrecvRequest:
		t.writeWildcards(event.Serial)
		event.Kind = otf2.Irecv
		event.Peer = uint32(values[1])
		event.Tag = uint32(values[2])
		event.Bytes = values[3]
	case event.Kind == otf2.Isend:
		event.Kind = otf2.IsendComplete
	default:
		event.Kind = otf2.CollectiveComplete
	}
	t.write(t.record.Time, event)
}
