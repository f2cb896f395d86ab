package otf2

import "encoding/binary"

// decodeCommon fills the batch with little-endian records of the kinds that most of a trace is made of, and returns how many.
// It stops at any other, at one that is written unusually, and near the chunk's end.
func (r *EventReader) decodeCommon() (count int) {
	const timeSize = 9
	data, pos := r.chunks.data, r.chunks.pos
	for ; count < len(r.batch) && pos+len(window{}) <= len(data); count++ {
		w, at, e := (*window)(data[pos:]), uint8(0), &r.batch[count]
		if w[0] == markTimestamp {
			time := binary.LittleEndian.Uint64(w[1:])
			if time-r.clock.heldFrom >= r.clock.heldFor {
				if time <= r.clock.after || time > r.clock.until {
					break
				}
				r.clock.hold(time)
			}
			r.time, at = time+r.clock.held, timeSize
		}
		e.Kind, e.Time, r.starts[count] = Kind(w[at]), r.time, int32(pos+int(at))
		if e.Kind == Enter || e.Kind == Leave {
			width := w[at+1]
			if width > 4 {
				break
			}
			pos += int(at + 2 + width)
			e.Region = r.local.Regions.global(uint32(w.value(at+2, width)))
		} else if end := r.decodeMessage(w, at, e); end > 0 {
			pos += int(end)
		} else {
			break
		}
	}
	r.chunks.pos = pos
	return count
}

// decodeMessage returns where a record about a message ends, or 0.
func (r *EventReader) decodeMessage(w *window, at uint8, e *Event) (end uint8) {
	switch e.Kind {
	case IsendComplete, IrecvRequest:
		at++
	case Send, Recv, Isend, Irecv:
		length, first := w[at+1], at+2
		peerWidth := w[first]
		commAt := first + 1 + peerWidth
		commWidth := w[commAt]
		tagAt := commAt + 1 + commWidth
		tagWidth := w[tagAt]
		bytesAt := tagAt + 1 + tagWidth
		bytesWidth := w[bytesAt]
		if peerWidth > 4 || commWidth > 4 || tagWidth > 4 || bytesWidth > 8 {
			return 0
		}
		e.Peer, e.Tag, e.Bytes = uint32(w.value(first+1, peerWidth)), uint32(w.value(tagAt+1, tagWidth)), w.value(bytesAt+1, bytesWidth)
		e.Comm, at = r.local.Comms.global(uint32(w.value(commAt+1, commWidth))), bytesAt+1+bytesWidth
		if e.Kind == Send || e.Kind == Recv {
			if at-first != length {
				return 0
			}
			return at
		}
		if at+1+w[at]-first != length {
			return 0
		}
	default:
		return 0
	}
	if w[at] > 8 {
		return 0
	}
	e.Request = w.value(at+1, w[at])
	return at + 1 + w[at]
}

// window is so long that no index of one byte needs a check.
type window [256 + 8]byte

func (w *window) value(at, width uint8) uint64 {
	return binary.LittleEndian.Uint64(w[at:]) & widthMasks[width&15]
}

var widthMasks = [16]uint64{0, 1<<8 - 1, 1<<16 - 1, 1<<24 - 1, 1<<32 - 1, 1<<40 - 1, 1<<48 - 1, 1<<56 - 1, 1<<64 - 1}
