package otf2

import (
	"bytes"
	"encoding/binary"
	"math/bits"
)

// fields decodes the values of one record. The first fault sticks in bad, and later reads give zero,
// so that a caller checks once for a whole record.
type fields struct {
	data      []byte
	pos       int
	bigEndian bool
	bad       bool
}

func (f *fields) more() bool { return f.pos < len(f.data) }

func (f *fields) fail() {
	f.bad = true
	f.pos = len(f.data)
}

func (f *fields) byte() byte {
	if f.pos >= len(f.data) {
		f.fail()
		return 0
	}
	f.pos++
	return f.data[f.pos-1]
}

// fixed reads an integer of width bytes, at most eight.
func (f *fields) fixed(width int) uint64 {
	pos := f.pos
	if pos+width > len(f.data) {
		f.fail()
		return 0
	}
	f.pos += width
	var word uint64
	if pos+8 <= cap(f.data) { // one load, with the surplus bytes masked off
		word = binary.LittleEndian.Uint64(f.data[pos:pos+8]) & (1<<(8*uint(width)) - 1)
	} else {
		var padded [8]byte
		copy(padded[:], f.data[pos:pos+width])
		word = binary.LittleEndian.Uint64(padded[:])
	}
	if f.bigEndian {
		return bits.ReverseBytes64(word) >> (64 - 8*uint(width))
	}
	return word
}

// compressed reads an integer in OTF2's usual form: a byte with its width, then that many of its low-order bytes.
func (f *fields) compressed(maxWidth int) uint64 {
	width := int(f.byte())
	switch {
	case width <= maxWidth:
		return f.fixed(width)
	case width == markAllBits:
		return ^uint64(0)
	}
	f.fail()
	return 0
}

func (f *fields) uint32() uint32 { return uint32(f.compressed(4)) }
func (f *fields) uint64() uint64 { return f.compressed(8) }

// count checks a number of items against the bytes left, since each item takes at least one.
func (f *fields) count(items uint64) int {
	if items > uint64(len(f.data)-f.pos) {
		f.fail()
		return 0
	}
	return int(items)
}

func (f *fields) string() string {
	text, _, found := bytes.Cut(f.data[f.pos:], []byte{0})
	if !found {
		f.fail()
		return ""
	}
	f.pos += len(text) + 1
	return string(text)
}

// record reads a length and points body at that many bytes.
func (f *fields) record(body *fields) {
	length := uint64(f.byte())
	if length == markAllBits {
		length = f.fixed(8)
	}
	size := f.count(length)

	body.data = f.data[f.pos : f.pos+size]
	body.pos = 0
	body.bigEndian = f.bigEndian
	body.bad = f.bad
	f.pos += size
}
