package otf2

import (
	"errors"
	"io/fs"
)

// EventReader streams the events of one location in program order, holding one chunk in memory.
type EventReader struct {
	batch        [256]Event // decoded ahead, so that the loop keeps its state in registers
	starts       [256]int32 // of their records, within the chunk
	inHand, last uint8
	time         uint64

	chunks *chunkFile
	local  LocalDefinitions
	clock  clock
	body   fields
	err    error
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
	chunks.loaded = progress
	local, err := a.readLocalDefinitions(location.ID)
	if err != nil {
		return nil, errors.Join(err, chunks.file.Close())
	}
	return &EventReader{chunks: chunks, local: local, clock: clock{offsets: local.Offsets, latest: a.latestTime}}, nil
}

// Next advances to the next event. It returns false at the end, or at a fault that Close then reports.
func (r *EventReader) Next() bool {
	if r.inHand == r.last {
		return r.nextBatch()
	}
	r.inHand++
	return true
}

// Event returns the event that Next found, until its next call.
func (r *EventReader) Event() *Event { return &r.batch[r.inHand] }

func (r *EventReader) nextBatch() bool {
	r.inHand, r.last = 0, 0
	if r.chunks != nil && !r.chunks.bigEndian && r.err == nil {
		if count := r.decodeCommon(); count > 0 {
			r.last = uint8(count - 1)
			return true
		}
	}
	return r.nextOfAnyKind()
}

func (r *EventReader) nextOfAnyKind() bool {
	c, e := r.chunks, r.Event()
	if c == nil {
		return false
	}
	for r.err == nil {
		if !c.more() || c.data[c.pos] == markPadding {
			r.err = c.nextChunk()
			continue
		}
		r.starts[0] = int32(c.pos)
		kind := c.data[c.pos]
		c.pos++
		isEvent := true
		switch Kind(kind) {
		case markTimestamp:
			r.time, isEvent = r.clock.correct(c.fixed(8)), false
		case Enter, Leave:
			e.Region = r.local.Regions.global(c.uint32())
		case IsendComplete, IrecvRequest, RequestTest, RequestCancelled, ompFork, ompTaskCreate, ompTaskSwitch, ompTaskComplete:
			e.Request = c.uint64()
		case markEndOfFile:
			c.pos--
			return false
		default:
			c.record(&r.body)
			r.decodeBody(Kind(kind))
			c.bad, isEvent = r.body.bad || kind < markAttributes, kind != markAttributes
		}
		switch {
		case c.bad:
			r.err = c.badRecord(int(r.starts[0]))
		case r.clock.isWild:
			r.Refuse("a time lies far beyond the length that the archive gives")
		case isEvent:
			e.Kind, e.Time = Kind(kind), r.time
			return true
		}
	}
	return false
}

func (r *EventReader) decodeBody(kind Kind) {
	e, f := r.Event(), &r.body
	switch kind {
	case Send, Recv, Isend, Irecv:
		e.Peer, e.Comm, e.Tag, e.Bytes = f.uint32(), r.local.Comms.global(f.uint32()), f.uint32(), f.uint64()
		if kind == Isend || kind == Irecv {
			e.Request = f.uint64()
		}
	case CollectiveEnd, CollectiveComplete:
		e.Op, e.Comm, e.Peer, e.Bytes = Op(f.byte()), r.local.Comms.global(f.uint32()), f.uint32(), f.uint64()+f.uint64()
		if kind == CollectiveComplete {
			e.Request = f.uint64()
		}
	case ContextEnter, ContextLeave, ContextSample:
		e.Context = r.local.Contexts.global(f.uint32())
	case TeamBegin, TeamEnd:
		e.Comm = r.local.Comms.global(f.uint32())
	case AcquireLock, ReleaseLock:
		e.Paradigm, e.Lock, e.Serial = Paradigm(f.byte()), f.uint32(), uint64(f.uint32())
	case ThreadCreate, ThreadBegin, ThreadWait, ThreadEnd:
		e.Comm, e.Serial = r.local.Comms.global(f.uint32()), f.uint64()
	case CollectiveRequest:
		e.Request = f.uint64()
	case BufferFlush:
		e.Until = r.clock.correct(f.fixed(8))
	case MeasurementOnOff:
		e.Off = f.byte() == measurementOff
	}
}

// Correct adds to all times a shift, and a drift for each tick after the origin. It must come before Next.
func (r *EventReader) Correct(origin, shift int64, drift float64) {
	r.clock.origin, r.clock.shift, r.clock.drift, r.clock.until, r.clock.heldFor = origin, shift, drift, 0, 0
}

// Refuse ends the reading with an error that points at the event in hand.
func (r *EventReader) Refuse(cause string) {
	r.err, r.last = r.chunks.errorAt(int(r.starts[r.inHand]), "%s", cause), r.inHand
}

// Close releases the file and returns the fault that ended the reading, if any.
func (r *EventReader) Close() error {
	if r.chunks == nil {
		return nil
	}
	return errors.Join(r.err, r.chunks.file.Close())
}
