package otf2

import "encoding/binary"

// This file is the hottest loop of reading a trace. Its helpers are small enough to be inlined, and it has no bounds checks
// within a record. Run BenchmarkEvents before and after any change.

// window is a view of the chunk from the start of a record. It is so long that a word can be loaded at any index of one byte.
type window [256 + 8]byte

// value loads an integer of some width with a single instruction, and masks off the bytes behind it.
func (w *window) value(at, width uint8) uint64 {
	return binary.LittleEndian.Uint64(w[at:]) & widthMasks[width&15]
}

// widthMasks is padded to 16 entries, so that its index needs no check.
var widthMasks = [16]uint64{0, 1<<8 - 1, 1<<16 - 1, 1<<24 - 1, 1<<32 - 1, 1<<40 - 1, 1<<48 - 1, 1<<56 - 1, 1<<64 - 1}

// decodeBatch fills the batch with little-endian records of calls and messages, and returns how many. It stops at any other
// record, at one that is written unusually, and near the chunk's end. Those are left to nextOfAnyKind, as are all errors.
func (r *EventReader) decodeBatch() (count int) {
	const timestampSize = 1 + 8
	data := r.chunks.data
	pos := r.chunks.pos
	// pos is never below 0. Asking tells the compiler so, which spares the window its checks.
	for last := len(data) - len(window{}); count < batchSize && pos >= 0 && pos <= last; count++ {
		w := (*window)(data[pos : pos+len(window{})])
		at := uint8(0) // where the event's record begins
		if w[0] == markTimestamp {
			time := binary.LittleEndian.Uint64(w[1:])
			if !r.clock.isCached(time) {
				if !r.clock.serves(time) {
					break
				}
				r.clock.cache(time)
			}
			r.time = time + r.clock.cached
			at = timestampSize
		}

		kind := Kind(w[at])
		event := &r.batch[count]
		event.Kind = kind
		event.Time = r.time
		r.starts[count] = int32(pos + int(at))

		if kind == Enter || kind == Leave {
			width := w[at+1]
			if width > 4 {
				break
			}
			pos += int(at + 2 + width)
			event.Region = r.local.Regions.global(uint32(w.value(at+2, width)))
			continue
		}
		end := r.decodeMessage(w, at, event)
		if end == 0 {
			break
		}
		pos += int(end)
	}
	r.chunks.pos = pos
	return count
}

// decodeMessage returns where a record about a message ends, or 0 if it is another kind or is written unusually.
// Each field is a byte with its width, and then that many bytes.
func (r *EventReader) decodeMessage(w *window, at uint8, event *Event) (end uint8) {
	var requestAt uint8
	switch event.Kind {
	case IsendComplete, IrecvRequest:
		requestAt = at + 1
	case Send, Recv, Isend, Irecv:
		length := w[at+1]
		peerAt := at + 2
		peerWidth := w[peerAt]
		commAt := peerAt + 1 + peerWidth
		commWidth := w[commAt]
		tagAt := commAt + 1 + commWidth
		tagWidth := w[tagAt]
		bytesAt := tagAt + 1 + tagWidth
		bytesWidth := w[bytesAt]
		if peerWidth > 4 || commWidth > 4 || tagWidth > 4 || bytesWidth > 8 {
			return 0
		}

		event.Peer = uint32(w.value(peerAt+1, peerWidth))
		event.Tag = uint32(w.value(tagAt+1, tagWidth))
		event.Bytes = w.value(bytesAt+1, bytesWidth)
		event.Comm = r.local.Comms.global(uint32(w.value(commAt+1, commWidth)))
		end = bytesAt + 1 + bytesWidth
		if event.Kind == Send || event.Kind == Recv {
			if end-peerAt != length {
				return 0
			}
			return end
		}

		requestAt = end
		end = requestAt + 1 + w[requestAt]
		if end-peerAt != length {
			return 0
		}
	default:
		return 0
	}

	requestWidth := w[requestAt]
	if requestWidth > 8 {
		return 0
	}
	event.Request = w.value(requestAt+1, requestWidth)
	return requestAt + 1 + requestWidth
}
