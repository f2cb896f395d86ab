package otf2

import (
	"encoding/binary"
	"errors"
	"io/fs"
)

// EventReader streams the events of one location in program order, holding one chunk in memory.
type EventReader struct {
	// Event is the event found by the last call of Next.
	Event Event

	chunks *chunkFile
	local  LocalDefinitions
	clock  clock
	body   fields
	start  int // of the record in hand, within its chunk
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
	c := r.chunks
	if c == nil {
		return false
	}
	if r.nextIsRegion() {
		return true
	}
	for r.err == nil {
		if !c.more() || c.data[c.pos] == markPadding {
			r.err = c.nextChunk()
			continue
		}
		r.start = c.pos
		kind := c.data[c.pos]
		c.pos++
		isEvent := true
		switch Kind(kind) {
		case markTimestamp:
			r.Event.Time, isEvent = r.clock.correct(c.fixed(8)), false
		case Enter, Leave:
			r.Event.Region = r.local.Regions.global(c.uint32())
		case IsendComplete, IrecvRequest, RequestTest, RequestCancelled, ompFork, ompTaskCreate, ompTaskSwitch, ompTaskComplete:
			r.Event.Request = c.uint64()
		case markEndOfFile:
			c.pos--
			return false
		default:
			c.record(&r.body)
			r.decodeBody(Kind(kind))
			c.bad, isEvent = r.body.bad || kind < markAttributes, kind != markAttributes
		}
		if c.bad {
			r.err = c.badRecord(r.start)
		} else if r.clock.isWild {
			r.Refuse("a time lies far beyond the length that the archive gives")
		} else if isEvent {
			r.Event.Kind = Kind(kind)
			return true
		}
	}
	return false
}

// nextIsRegion is a fast path for most of a trace: a new time, and an Enter or Leave, little-endian and far from the
// chunk's end. It takes what it can of these, and reports whether that was an event.
func (r *EventReader) nextIsRegion() bool {
	const timeSize, longestRegion = 9, 6
	c := r.chunks
	if c.bigEndian || len(c.data)-c.pos < timeSize+longestRegion || r.err != nil {
		return false
	}
	head := c.data[c.pos : c.pos+timeSize+longestRegion]
	if head[0] == markTimestamp {
		r.Event.Time = r.clock.correct(binary.LittleEndian.Uint64(head[1:]))
		c.pos, head = c.pos+timeSize, head[timeSize:]
	}
	kind, width := Kind(head[0]), head[1]
	if kind != Enter && kind != Leave || width > 4 || r.clock.isWild {
		return false
	}
	r.Event.Kind, r.Event.Region = kind, r.local.Regions.global(binary.LittleEndian.Uint32(head[2:])&uint32(uint64(1)<<(8*width)-1))
	r.start, c.pos = c.pos, c.pos+2+int(width)
	return true
}

func (r *EventReader) decodeBody(kind Kind) {
	e, f := &r.Event, &r.body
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

// Correct adds to all further times a shift, and a drift for each tick after the origin.
func (r *EventReader) Correct(origin, shift int64, drift float64) {
	r.clock.origin, r.clock.shift, r.clock.drift, r.clock.until = origin, shift, drift, 0
}

// Refuse ends the reading with an error that points at the event in hand.
func (r *EventReader) Refuse(cause string) {
	r.err = r.chunks.errorAt(r.start, "%s", cause)
}

// Close releases the file and returns the fault that ended the reading, if any.
func (r *EventReader) Close() error {
	if r.chunks == nil {
		return nil
	}
	return errors.Join(r.err, r.chunks.file.Close())
}
