package otf2

import "math"

// Position is where an event lies in its file, with what it takes to start reading there.
type Position struct {
	Offset int64
	// Time is the event's own. A record repeats no time that has not changed.
	Time uint64
}

// EndOfFile lies after every event. The zero Position lies before them all.
var EndOfFile = Position{Offset: math.MaxInt64}

// Position returns that of the current event.
func (r *EventReader) Position() Position {
	return Position{Offset: r.chunks.start + int64(r.starts[r.current]), Time: r.Event().Time}
}

// Confine makes the reader begin with the event at one position, and end before that at another. It must come before all else.
func (r *EventReader) Confine(from, to Position) {
	chunks := r.chunks
	if chunks == nil {
		return
	}
	chunks.end = to.Offset
	if from.Offset >= to.Offset {
		chunks.end = 0
	}
	if from.Offset == 0 || chunks.end == 0 {
		return
	}

	inChunk := from.Offset % chunks.chunkSize
	chunks.start = from.Offset - inChunk - chunks.chunkSize
	r.err = chunks.nextChunk()
	if r.err == nil && inChunk > int64(len(chunks.data)) {
		r.err = chunks.errorAt(0, "the file has become shorter while it was read")
	}
	chunks.pos = int(inChunk)
	r.time = from.Time
}
