package otf2

import (
	"maps"
	"os"
	"path/filepath"
	"slices"
	"sync"
)

const (
	writtenEventChunkSize      = minChunkSize
	writtenDefinitionChunkSize = 4 << 20 // holds a group of a million ranks
	longestWrittenEvent        = 64
)

// Writer writes an archive of version 3.0 named "traces". Write each location's events, then call Finish.
type Writer struct {
	stem      string
	bigEndian bool

	mutex    sync.Mutex        // guards the fields below, since locations may be written side by side
	events   map[uint64]uint64 // the number of events, by location
	lastTime uint64
}

// Written is what the global definitions must say of a location's event file.
type Written struct {
	Events   uint64
	LastTime uint64
}

func (w *Writer) noteWritten(location uint64, written Written) {
	w.mutex.Lock()
	defer w.mutex.Unlock()
	w.events[location] = written.Events
	w.lastTime = max(w.lastTime, written.LastTime)
}

func newWriter(dir string, bigEndian bool) *Writer {
	return &Writer{stem: filepath.Join(dir, "traces"), bigEndian: bigEndian, events: map[uint64]uint64{}}
}

// Create starts an archive in the folder dir, which must not hold one already.
func Create(dir string, bigEndian bool) (*Writer, error) {
	w := newWriter(dir, bigEndian)
	if err := os.MkdirAll(dir, 0o777); err != nil {
		return nil, err
	}
	return w, os.Mkdir(w.stem, 0o777)
}

// Reopen starts an archive in the folder dir, or goes on with one that was not finished. Its event files stay.
func Reopen(dir string) (*Writer, error) {
	w := newWriter(dir, false)
	return w, os.MkdirAll(w.stem, 0o777)
}

// EventWriter writes the events of one location, whose times must not decrease.
type EventWriter struct {
	archive  *Writer
	location uint64
	out      *chunkWriter
	time     uint64
}

// Location writes a location's local definitions and opens its event file.
func (w *Writer) Location(id uint64, local LocalDefinitions) (*EventWriter, error) {
	if err := w.Define(id, local, Written{}); err != nil {
		return nil, err
	}
	return w.Events(id)
}

// Events opens a location's event file. Define must be called too, before or after.
func (w *Writer) Events(id uint64) (*EventWriter, error) {
	out, err := createChunks(locationPath(w.stem, id, ".evt"), writtenEventChunkSize, w.bigEndian)
	if err != nil {
		return nil, err
	}
	return &EventWriter{archive: w, location: id, out: out}, nil
}

// Define writes a location's local definitions. It takes what is in its event file, which another Writer may have written.
func (w *Writer) Define(id uint64, local LocalDefinitions, written Written) error {
	w.noteWritten(id, written)
	out, err := createChunks(locationPath(w.stem, id, ".def"), writtenDefinitionChunkSize, w.bigEndian)
	if err != nil {
		return err
	}

	defineMapping(out, mappingOfRegions, local.Regions)
	defineMapping(out, mappingOfComms, local.Comms)
	defineMapping(out, mappingOfContexts, local.Contexts)
	defineMapping(out, mappingOfGroups, local.Groups)
	defineMapping(out, mappingOfWindows, local.Windows)
	for _, offset := range local.Offsets {
		defineClockOffset(out, offset)
	}
	return out.close()
}

func defineClockOffset(out *chunkWriter, offset ClockOffset) {
	out.body.fixed(offset.Time, 8)
	out.body.bytes(8) // The width is always full, since a signed value has no short form for all bits set.
	out.body.fixed(uint64(offset.Offset), 8)
	out.body.fixed(0, 8) // standard deviation
	out.define(localClockOffset)
}

func defineMapping(out *chunkWriter, kind byte, m Mapping) {
	if len(m.Dense)+len(m.Sparse) == 0 {
		return
	}
	out.body.bytes(kind)
	if len(m.Dense) > 0 {
		out.body.uint64(uint64(len(m.Dense)))
		out.body.bytes(mappingDense)
		out.body.uint32(m.Dense...)
	} else {
		out.body.uint64(uint64(len(m.Sparse)))
		out.body.bytes(mappingSparse)
		for _, local := range slices.Sorted(maps.Keys(m.Sparse)) {
			out.body.uint32(local, m.Sparse[local])
		}
	}
	out.define(localMapping)
}

// Write appends an event. Close reports any fault.
func (w *EventWriter) Write(e Event) { w.WriteWith(e, References{}) }

// WriteWith is Write for a call to a GPU.
func (w *EventWriter) WriteWith(e Event, references References) {
	w.out.reserve(longestWrittenEvent)
	chunk := &w.out.chunk
	if len(chunk.data) == 0 || e.Time != w.time {
		chunk.bytes(markTimestamp)
		chunk.fixed(e.Time, 8)
		w.time = e.Time
	}
	if references != (References{}) {
		encodeAttributes(&w.out.body, references)
		chunk.record(markAttributes, &w.out.body)
	}
	w.out.lastEvent++
	switch e.Kind {
	case Enter, Leave:
		chunk.bytes(byte(e.Kind))
		chunk.uint32(e.Region)
	case IsendComplete, IrecvRequest, RequestTest, RequestCancelled:
		chunk.bytes(byte(e.Kind))
		chunk.uint64(e.Request)
	default:
		encodeBody(&w.out.body, e)
		chunk.record(byte(e.Kind), &w.out.body)
	}
}

func encodeBody(body *encoder, e Event) {
	if e.Kind.IsOneSided() {
		encodeOneSided(body, e)
		return
	}
	switch e.Kind {
	case Send, Recv, Isend, Irecv:
		body.uint32(e.Peer, e.Comm, e.Tag)
		body.uint64(e.Bytes)
	case CollectiveEnd, CollectiveComplete:
		body.bytes(byte(e.Op))
		body.uint32(e.Comm, e.Peer)
		body.uint64(e.Bytes - e.Received)
		body.uint64(e.Received)
	case ThreadFork:
		body.bytes(byte(e.Paradigm))
		body.uint32(uint32(e.Serial))
	case ThreadJoin:
		body.bytes(byte(e.Paradigm))
	case TeamBegin, TeamEnd:
		body.uint32(e.Comm)
	case AcquireLock, ReleaseLock:
		body.bytes(byte(e.Paradigm))
		body.uint32(e.Lock, uint32(e.Serial))
	case TaskCreate, TaskSwitch, TaskComplete:
		body.uint32(e.Comm, TaskID(e.Serial).creator(), TaskID(e.Serial).generation())
	case ThreadCreate, ThreadBegin, ThreadWait, ThreadEnd:
		body.uint32(e.Comm)
		body.uint64(e.Serial)
	case ContextEnter:
		body.uint32(e.Context, e.Unwound)
	case ContextLeave:
		body.uint32(e.Context)
	case ContextSample:
		body.uint32(e.Context, e.Unwound, 0) // the one timer
	case ParameterValue:
		body.uint32(e.Parameter.writtenID())
		body.uint64(e.Serial)
	case BufferFlush:
		body.fixed(e.Until, 8)
	case MeasurementOnOff:
		if e.Off {
			body.bytes(measurementOff)
		} else {
			body.bytes(measurementOn)
		}
	}
	switch e.Kind {
	case Isend, Irecv, CollectiveRequest, CollectiveComplete:
		body.uint64(e.Request)
	}
}

// Written returns what is in the file so far.
func (w *EventWriter) Written() Written { return Written{Events: w.out.lastEvent, LastTime: w.time} }

// Close ends the location's event file.
func (w *EventWriter) Close() error {
	w.archive.noteWritten(w.location, w.Written())
	return w.out.close()
}
