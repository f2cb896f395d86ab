package otf2

import (
	"errors"
	"io/fs"
)

// batchSize events are decoded ahead, so that the decoding loop keeps its state in registers.
// With 256 of them, an index of one byte needs no bounds check.
const batchSize = 256

// EventReader streams the events of one location in program order, holding one chunk in memory.
type EventReader struct {
	batch   [batchSize]Event
	starts  [batchSize]int32 // where each event's record lies in the chunk, for error messages
	current uint8            // the index of the event that Next has found
	last    uint8            // the index of the batch's last event
	time    uint64           // of the latest timestamp, corrected

	chunks     *chunkFile // nil for a location without a file
	local      LocalDefinitions
	parameters map[uint32]Parameter
	attributes map[uint32]attribute
	references References
	clock      clock
	body       fields
	err        error
}

// Events opens a location's events. If progress is not nil, it is told of each batch of bytes read.
func (a *Archive) Events(location Location, progress func(bytes int)) (*EventReader, error) {
	chunks, err := openChunks(locationPath(a.stem, location.ID, ".evt"), a.eventChunkSize)
	if errors.Is(err, fs.ErrNotExist) && location.Events == 0 {
		return &EventReader{}, nil
	}
	if err != nil {
		return nil, err
	}
	chunks.progress = progress

	local, err := a.readLocalDefinitions(location.ID)
	if err != nil {
		return nil, errors.Join(err, chunks.file.Close())
	}
	return &EventReader{
		chunks:     chunks,
		local:      local,
		parameters: a.parameters,
		attributes: a.attributes,
		clock:      clock{offsets: local.Offsets, latestPlausible: a.latestTime},
	}, nil
}

// Correct adds to all times a shift, and a drift for each tick after the origin. It must come before Next.
func (r *EventReader) Correct(origin, shift int64, drift float64) {
	r.clock.origin = origin
	r.clock.shift = shift
	r.clock.drift = drift
	if r.time != 0 { // from Confine
		r.time = uint64(int64(r.time) + shift + int64(drift*float64(int64(r.time)-origin)))
	}

	// The next time then makes the clock seek anew.
	r.clock.until = 0
	r.clock.cachedFor = 0
}

// Next advances to the next event. It returns false at the end, or at a fault that Close then reports.
func (r *EventReader) Next() bool {
	if r.current == r.last {
		return r.nextBatch()
	}
	r.current++
	return true
}

// Event returns the event that Next found, until its next call.
func (r *EventReader) Event() *Event { return &r.batch[r.current] }

// Refuse ends the reading with an error that points at the current event.
func (r *EventReader) Refuse(cause string) {
	r.err = r.chunks.errorAt(int(r.starts[r.current]), "%s", cause)
	r.last = r.current
}

// Close releases the file and returns the fault that ended the reading, if any.
func (r *EventReader) Close() error {
	if r.chunks == nil {
		return nil
	}
	return errors.Join(r.err, r.chunks.file.Close())
}

func (r *EventReader) nextBatch() bool {
	r.current = 0
	r.last = 0
	r.references = References{}
	if r.chunks == nil || r.err != nil {
		return false
	}

	if !r.chunks.bigEndian {
		if count := r.decodeBatch(); count > 0 {
			r.last = uint8(count - 1)
			return true
		}
	}
	return r.nextOfAnyKind()
}

// nextOfAnyKind reads records up to the next event, which then is a batch by itself.
func (r *EventReader) nextOfAnyKind() bool {
	chunks := r.chunks
	event := r.Event()
	for r.err == nil {
		if chunks.atChunkEnd() && chunks.hasLastChunk() {
			return false
		}
		if chunks.atChunkEnd() {
			r.err = chunks.nextChunk()
			continue
		}
		kind := Kind(chunks.data[chunks.pos])
		if kind == markEndOfFile {
			return false
		}
		r.starts[0] = int32(chunks.pos)
		chunks.pos++

		// Records with a single field have no length.
		switch kind {
		case markTimestamp:
			r.time = r.clock.correct(chunks.fixed(8))
		case Enter, Leave:
			event.Region = r.local.Regions.global(chunks.uint32())
		case IsendComplete, IrecvRequest, RequestTest, RequestCancelled, ompFork, ompTaskCreate, ompTaskSwitch, ompTaskComplete:
			event.Request = chunks.uint64()
		default:
			chunks.record(&r.body)
			r.decodeBody(kind)
			isMisplacedMark := kind < markAttributes
			chunks.bad = r.body.bad || isMisplacedMark
		}

		switch {
		case chunks.bad:
			r.err = chunks.badRecord(int(r.starts[0]))
		case r.clock.sawImplausible:
			r.Refuse("a time lies far beyond the length that the archive gives")
		case kind != markTimestamp && kind != markAttributes:
			event.Kind = kind
			event.Time = r.time
			return true
		}
	}
	return false
}

// decodeBody reads the fields of a record that has a length. It is the reverse of encodeBody.
func (r *EventReader) decodeBody(kind Kind) {
	event := r.Event()
	body := &r.body
	if kind.IsOneSided() {
		r.local.decodeOneSided(kind, body, event)
		return
	}
	switch kind {
	case markAttributes:
		r.decodeAttributes()
	case Send, Recv, Isend, Irecv:
		event.Peer = body.uint32()
		event.Comm = r.local.Comms.global(body.uint32())
		event.Tag = body.uint32()
		event.Bytes = body.uint64()
		if kind == Isend || kind == Irecv {
			event.Request = body.uint64()
		}
	case CollectiveEnd, CollectiveComplete:
		event.Op = Op(body.byte())
		event.Comm = r.local.Comms.global(body.uint32())
		event.Peer = body.uint32()
		sent := body.uint64()
		received := body.uint64()
		event.Bytes = sent + received
		if kind == CollectiveComplete {
			event.Request = body.uint64()
		}
	case ContextEnter, ContextLeave, ContextSample:
		event.Context = r.local.Contexts.global(body.uint32())
	case TeamBegin, TeamEnd:
		event.Comm = r.local.Comms.global(body.uint32())
	case AcquireLock, ReleaseLock:
		event.Paradigm = Paradigm(body.byte())
		event.Lock = body.uint32()
		event.Serial = uint64(body.uint32())
	case TaskCreate, TaskSwitch, TaskComplete:
		event.Comm = r.local.Comms.global(body.uint32())
		creator := body.uint32()
		event.Serial = uint64(NewTaskID(creator, body.uint32()))
	case ThreadCreate, ThreadBegin, ThreadWait, ThreadEnd:
		event.Comm = r.local.Comms.global(body.uint32())
		event.Serial = body.uint64()
	case CollectiveRequest:
		event.Request = body.uint64()
	case ParameterValue:
		event.Parameter = r.parameters[r.local.parameters.global(body.uint32())]
		event.Serial = body.uint64()
	case BufferFlush:
		event.Until = r.clock.correct(body.fixed(8))
	case MeasurementOnOff:
		event.Off = body.byte() == measurementOff
	}
}
