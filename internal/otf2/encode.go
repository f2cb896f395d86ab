package otf2

import (
	"bufio"
	"encoding/binary"
	"errors"
	"fmt"
	"math"
	"math/bits"
	"os"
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

func (e *encoder) string(text string) { e.data = append(append(e.data, text...), 0) }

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

// chunkWriter packs records into chunks. Its first fault sticks until close.
type chunkWriter struct {
	file       *os.File
	out        *bufio.Writer
	chunk      encoder // the chunk in hand, without its header
	body       encoder // scratch for the record being made
	chunkSize  int
	firstEvent uint64
	lastEvent  uint64
	records    uint64
	err        error
}

func createChunks(path string, chunkSize int, bigEndian bool) (*chunkWriter, error) {
	file, err := os.Create(path)
	if err != nil {
		return nil, err
	}
	empty := encoder{bigEndian: bigEndian}
	return &chunkWriter{file: file, out: bufio.NewWriter(file), chunk: empty, body: empty, chunkSize: chunkSize, firstEvent: 1}, nil
}

// reserve makes room for size bytes, starting a new chunk if it must.
func (w *chunkWriter) reserve(size int) {
	const endMarks = 2
	room := w.chunkSize - chunkHeaderSize - endMarks
	if size > room && w.err == nil {
		w.err = fmt.Errorf("%s: a record of %d bytes does not fit a chunk", w.file.Name(), size)
	}
	if len(w.chunk.data)+size > room && w.err == nil {
		w.chunk.bytes(make([]byte, w.chunkSize-chunkHeaderSize-len(w.chunk.data))...)
		w.flush()
	}
}

func (w *chunkWriter) flush() {
	header := encoder{bigEndian: w.chunk.bigEndian}
	header.bytes(markChunk, header.orderMark())
	header.fixed(w.firstEvent, 8)
	header.fixed(w.lastEvent, 8)
	_, _ = w.out.Write(header.data) // a bufio.Writer keeps its fault for Flush
	_, _ = w.out.Write(w.chunk.data)
	w.chunk.data, w.firstEvent = w.chunk.data[:0], w.lastEvent+1
}

// define writes the scratch body as a definition record.
func (w *chunkWriter) define(kind byte) {
	const longestFrame = 10
	w.reserve(len(w.body.data) + longestFrame)
	w.chunk.record(kind, &w.body)
	w.records++
}

func (w *chunkWriter) close() error {
	w.chunk.bytes(markEndOfFile, markEndOfBuffer)
	w.flush()
	return errors.Join(w.err, w.out.Flush(), w.file.Close())
}
