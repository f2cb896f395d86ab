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
// It takes the common records itself, if they are little-endian and far from the chunk's end.
func (r *EventReader) Next() bool {
	const timeSize = 9
	c := r.chunks
	if c == nil || c.bigEndian || len(c.data)-c.pos < len(window{}) || r.err != nil {
		return r.nextOfAnyKind()
	}
	w, at, e := (*window)(c.data[c.pos:]), uint8(0), &r.Event
	if w[0] == markTimestamp {
		time := binary.LittleEndian.Uint64(w[1:])
		if time <= r.clock.after || time > r.clock.until {
			return r.nextOfAnyKind()
		}
		e.Time, at = r.clock.within(time), timeSize
	}
	var value, unusual uint64
	kind, start := Kind(w[at]), at
	switch kind {
	case Enter, Leave:
		value, at, unusual = w.read(at+1, 4)
		e.Region = r.local.Regions.global(uint32(value))
	case IsendComplete, IrecvRequest:
		e.Request, at, unusual = w.read(at+1, 8)
	case Send, Recv, Isend, Irecv:
		var peer, comm, tag, w1, w2, w3, w4 uint64
		end := int(at) + 2 + int(w[at+1])
		peer, at, w1 = w.read(at+2, 4)
		comm, at, w2 = w.read(at, 4)
		tag, at, w3 = w.read(at, 4)
		if e.Bytes, at, w4 = w.read(at, 8); kind == Isend || kind == Irecv {
			e.Request, at, unusual = w.read(at, 8)
		}
		if unusual |= w1 | w2 | w3 | w4; int(at) != end {
			unusual = 1
		}
		e.Peer, e.Comm, e.Tag = uint32(peer), r.local.Comms.global(uint32(comm)), uint32(tag)
	default:
		unusual = 1
	}
	if unusual != 0 {
		return r.nextOfAnyKind()
	}
	e.Kind, r.start, c.pos = kind, c.pos+int(start), c.pos+int(at)
	return true
}

// window is so long that no index of one byte needs a check.
type window [256 + 8]byte

// read returns a compressed value and where it ends. The last result is 0 unless it is wider than allowed.
func (w *window) read(at, maxWidth uint8) (value uint64, end uint8, excess uint64) {
	width := w[at]
	return binary.LittleEndian.Uint64(w[int(at)+1:]) & widthMasks[width&15], at + 1 + width, uint64(int64(maxWidth)-int64(width)) >> 63
}

var widthMasks = [16]uint64{0, 1<<8 - 1, 1<<16 - 1, 1<<24 - 1, 1<<32 - 1, 1<<40 - 1, 1<<48 - 1, 1<<56 - 1, 1<<64 - 1}

func (r *EventReader) nextOfAnyKind() bool {
	c := r.chunks
	if c == nil {
		return false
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
		switch {
		case c.bad:
			r.err = c.badRecord(r.start)
		case r.clock.isWild:
			r.Refuse("a time lies far beyond the length that the archive gives")
		case isEvent:
			r.Event.Kind = Kind(kind)
			return true
		}
	}
	return false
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
