package otf2

import (
	"errors"
	"fmt"
	"io"
	"os"
)

// chunkFile holds one chunk of a file in memory at a time.
type chunkFile struct {
	fields
	file      *os.File
	buffer    []byte
	chunkSize int64
	start     int64           // file offset of the chunk in hand
	end       int64           // file offset before which reading stops
	progress  func(bytes int) // is told of each chunk that is read; may be nil
}

func openChunks(path string, chunkSize int64) (*chunkFile, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	info, err := file.Stat()
	if err != nil {
		return nil, errors.Join(err, file.Close())
	}
	buffer := make([]byte, min(chunkSize, info.Size()))
	return &chunkFile{file: file, buffer: buffer, chunkSize: chunkSize, start: -chunkSize, end: EndOfFile.Offset}, nil
}

func (c *chunkFile) errorAt(pos int, format string, args ...any) error {
	return &FormatError{File: c.file.Name(), Offset: c.start + int64(pos), Cause: fmt.Sprintf(format, args...)}
}

// badRecord explains a record at pos whose fields could not be read.
func (c *chunkFile) badRecord(pos int) error {
	return c.errorAt(pos, "a record of type %d is damaged or cut short", c.data[pos])
}

func (c *chunkFile) nextChunk() error {
	size, err := c.file.ReadAt(c.buffer, c.start+c.chunkSize)
	switch {
	case err != nil && !errors.Is(err, io.EOF):
		return err
	case size == 0 && c.start < 0:
		return &FormatError{File: c.file.Name(), Cause: "the file is empty"}
	case size == 0:
		return c.errorAt(len(c.data), "the file is cut short: it has no end mark")
	}

	c.start += c.chunkSize
	c.fields = fields{data: c.buffer[:size], pos: chunkHeaderSize}
	if size < chunkHeaderSize {
		return c.errorAt(size, "the file is cut short inside a chunk header")
	}
	byteOrder := c.data[1]
	if c.data[0] != markChunk || byteOrder != markLittleEndian && byteOrder != markBigEndian {
		return c.errorAt(0, "no OTF2 chunk starts here")
	}
	c.bigEndian = byteOrder == markBigEndian

	if c.end-c.start < int64(size) {
		c.data = c.data[:c.end-c.start]
	}
	if c.progress != nil {
		c.progress(size)
	}
	return nil
}

// hasLastChunk reports whether the part to read ends within the chunk in hand.
func (c *chunkFile) hasLastChunk() bool { return c.end-c.chunkSize <= c.start }

// atChunkEnd reports whether the chunk in hand has no more records. No record spans two chunks, so the rest is padding.
func (c *chunkFile) atChunkEnd() bool { return !c.more() || c.data[c.pos] == markPadding }

// readDefinitionFile calls visit for each record of a definition file.
func readDefinitionFile(path string, chunkSize int64, visit func(kind byte, body *fields)) error {
	chunks, err := openChunks(path, chunkSize)
	if err != nil {
		return err
	}
	return errors.Join(chunks.visitDefinitions(visit), chunks.file.Close())
}

func (c *chunkFile) visitDefinitions(visit func(kind byte, body *fields)) error {
	var body fields
	for {
		if c.atChunkEnd() {
			if err := c.nextChunk(); err != nil {
				return err
			}
			continue
		}

		start := c.pos
		kind := c.byte()
		if kind == markEndOfFile {
			return nil
		}
		c.record(&body)
		if !body.bad {
			visit(kind, &body)
		}
		if body.bad {
			return c.badRecord(start)
		}
	}
}
