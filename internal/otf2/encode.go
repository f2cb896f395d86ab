package otf2

import (
	"encoding/binary"
	"math"
	"math/bits"
)

// encoder appends values in the form that fields reads.
type encoder struct {
	data      []byte
	bigEndian bool
}

func (e *encoder) bytes(values ...byte) { e.data = append(e.data, values...) }

func (e *encoder) orderMark() byte {
	if e.bigEndian {
		return markBigEndian
	}
	return markLittleEndian
}

func (e *encoder) fixed(value uint64, width int) {
	var word [8]byte
	if e.bigEndian {
		binary.BigEndian.PutUint64(word[:], value)
		e.bytes(word[8-width:]...)
		return
	}
	binary.LittleEndian.PutUint64(word[:], value)
	e.bytes(word[:width]...)
}

func (e *encoder) uint64(value uint64) {
	if value == math.MaxUint64 {
		e.bytes(markAllBits)
		return
	}
	width := (bits.Len64(value) + 7) / 8
	e.bytes(byte(width))
	e.fixed(value, width)
}

func (e *encoder) uint32(values ...uint32) {
	for _, value := range values {
		if value == Undefined {
			e.bytes(markAllBits)
		} else {
			e.uint64(uint64(value))
		}
	}
}

func (e *encoder) string(text string) {
	e.data = append(e.data, text...)
	e.bytes(0)
}

// record appends a type, a length and the body, and empties the body for its next use.
func (e *encoder) record(kind byte, body *encoder) {
	if len(body.data) < markAllBits {
		e.bytes(kind, byte(len(body.data)))
	} else {
		e.bytes(kind, markAllBits)
		e.fixed(uint64(len(body.data)), 8)
	}
	e.bytes(body.data...)
	body.data = body.data[:0]
}
