package otf2

import (
	"bufio"
	"errors"
	"fmt"
	"os"
)

// chunkWriter packs records into chunks. Its first fault sticks until close.
type chunkWriter struct {
	file      *os.File
	out       *bufio.Writer
	chunkSize int
	chunk     encoder // the chunk in hand, without its header
	body      encoder // scratch for the record being made
	// A chunk's header has the numbers of its first and last event, counted from 1.
	firstEvent uint64
	lastEvent  uint64
	records    uint64 // of definitions
	err        error
}

func createChunks(path string, chunkSize int, bigEndian bool) (*chunkWriter, error) {
	file, err := os.Create(path)
	if err != nil {
		return nil, err
	}
	return &chunkWriter{
		file:       file,
		out:        bufio.NewWriter(file),
		chunkSize:  chunkSize,
		chunk:      encoder{bigEndian: bigEndian},
		body:       encoder{bigEndian: bigEndian},
		firstEvent: 1,
	}, nil
}

// reserve makes room for size bytes, starting a new chunk if it must.
func (w *chunkWriter) reserve(size int) {
	const endMarks = 2
	room := w.chunkSize - chunkHeaderSize - endMarks
	switch {
	case w.err != nil:
		return
	case size > room:
		w.err = fmt.Errorf("%s: a record of %d bytes does not fit a chunk", w.file.Name(), size)
	case len(w.chunk.data)+size > room:
		padding := make([]byte, w.chunkSize-chunkHeaderSize-len(w.chunk.data))
		w.chunk.bytes(padding...)
		w.flush()
	}
}

func (w *chunkWriter) flush() {
	header := encoder{bigEndian: w.chunk.bigEndian}
	header.bytes(markChunk, header.orderMark())
	header.fixed(w.firstEvent, 8)
	header.fixed(w.lastEvent, 8)
	w.out.Write(header.data)
	w.out.Write(w.chunk.data)

	w.chunk.data = w.chunk.data[:0]
	w.firstEvent = w.lastEvent + 1
}

// define writes the scratch body as a definition record.
func (w *chunkWriter) define(kind byte) {
	const longestTypeAndLength = 10
	w.reserve(longestTypeAndLength + len(w.body.data))
	w.chunk.record(kind, &w.body)
	w.records++
}

func (w *chunkWriter) close() error {
	w.chunk.bytes(markEndOfFile, markEndOfBuffer)
	w.flush()
	return errors.Join(w.err, w.out.Flush(), w.file.Close())
}
