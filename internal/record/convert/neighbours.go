package convert

import "github.com/pathtune/pathtune/internal/otf2"

// handleNeighbours writes a neighbourhood collective as the messages that MPI defines it by: one from each source, and one to
// each destination.
func (t *thread) handleNeighbours() {
	values := t.record.Values
	comm := t.commID(values[0])
	handle := values[1]
	sources := values[2]
	blocks := values[3:]

	var ends []otf2.Event
	for i := 0; 2*i+1 < len(blocks); i++ {
		message := otf2.Event{Comm: comm, Peer: uint32(blocks[2*i]), Tag: otf2.NeighbourTag, Bytes: blocks[2*i+1]}
		if message.Peer == otf2.Undefined { // beyond the edge of a grid
			continue
		}
		if message.Bytes == 0 {
			message.Tag = otf2.EmptyNeighbourTag
		}
		ends = append(ends, t.beginBlock(message, uint64(i) < sources))
	}

	if len(ends) == 0 { // Without any record it would look like a collective whose members are not known.
		t.write(withPrevious, otf2.Event{Kind: otf2.ParameterValue, Parameter: otf2.NoNeighbours})
	}
	if handle != 0 {
		t.awaitCompletion(handle, ends...)
		return
	}
	for _, end := range ends {
		t.write(t.record.Time, end)
	}
}

// beginBlock writes the start of a message, and returns its end.
func (t *thread) beginBlock(message otf2.Event, isReceived bool) (end otf2.Event) {
	t.process.mpi.requestCount++
	message.Request = t.process.mpi.requestCount
	end = message
	message.Kind = otf2.Isend
	end.Kind = otf2.IsendComplete
	if isReceived {
		message.Kind = otf2.IrecvRequest
		end.Kind = otf2.Irecv
	}
	t.write(withPrevious, message)
	return end
}

// awaitCompletion keeps the events that the completion of a request will write.
func (t *thread) awaitCompletion(handle uint64, ends ...otf2.Event) {
	if len(ends) > 0 {
		pending := t.process.mpi.pending
		pending[handle] = append(pending[handle], request{ends: ends, owner: t})
	}
}
