package otf2

import (
	"fmt"
	"io"
	"os"
)

// OwnCreator is the Creator of the archives that this package writes.
const OwnCreator = "pathtune"

const (
	anchorMagic    = "OTF2\x00"
	anchorHeadSize = 64 << 10 // The fields that we read come first; properties may follow without limit.
	newestMajor    = 3
)

// The offsets of the anchor's fields.
const (
	byteOrderAt   = 1
	magicAt       = 2
	versionAt     = 9
	chunkSizesAt  = 12
	substrateAt   = 28
	compressionAt = 29
)

// The only way of storing events that is supported: in plain files, not compressed.
const (
	substrateFiles  = 1
	compressionNone = 1
)

// IsAnchor reports whether a file that starts with head is an OTF2 anchor.
func IsAnchor(head []byte) bool {
	const magicEnd = magicAt + len(anchorMagic)
	return len(head) >= magicEnd && head[0] == markChunk && string(head[magicAt:magicEnd]) == anchorMagic
}

func (a *Archive) readAnchor(path string) error {
	file, err := os.Open(path)
	if err != nil {
		return err
	}
	defer file.Close()

	data, err := io.ReadAll(io.LimitReader(file, anchorHeadSize))
	if err != nil {
		return err
	}
	return a.decodeAnchor(path, data)
}

func (a *Archive) decodeAnchor(path string, data []byte) error {
	refuse := func(offset int, format string, args ...any) error {
		return &FormatError{File: path, Offset: int64(offset), Cause: fmt.Sprintf(format, args...)}
	}
	if !IsAnchor(data) {
		return refuse(0, "this is not an OTF2 anchor file")
	}

	f := fields{data: data, pos: min(versionAt, len(data)), bigEndian: data[byteOrderAt] == markBigEndian}
	major := f.byte()
	minor := f.byte()
	bugfix := f.byte()
	a.Version = fmt.Sprintf("%d.%d.%d", major, minor, bugfix)
	a.eventChunkSize = int64(f.fixed(8))
	a.definitionChunkSize = int64(f.fixed(8))
	substrate := f.byte()
	compression := f.byte()
	f.fixed(8) // the number of locations
	f.fixed(8) // the number of definitions
	f.string() // the machine's name
	a.Creator = f.string()

	switch {
	case f.bad:
		return refuse(len(data), "the anchor file is cut short")
	case major < 1 || major > newestMajor:
		return refuse(versionAt, "OTF2 version %s is not supported: versions 1.1 to 3.1 are", a.Version)
	case !isChunkSize(a.eventChunkSize) || !isChunkSize(a.definitionChunkSize):
		return refuse(chunkSizesAt, "chunk sizes %d and %d are outside OTF2's range of 256 KiB to 16 MiB",
			a.eventChunkSize, a.definitionChunkSize)
	case substrate != substrateFiles:
		return refuse(substrateAt, "the events are not in plain files; record with SCOREP_TRACING_USE_SION=false")
	case compression != compressionNone:
		return refuse(compressionAt, "compressed archives are not supported")
	}
	return nil
}

func isChunkSize(size int64) bool { return size >= minChunkSize && size <= maxChunkSize }

func encodeAnchor(locations int, definitions uint64, bigEndian bool) []byte {
	const (
		anchorFormat = 3
		traceFormat  = 2
	)
	e := encoder{bigEndian: bigEndian}
	e.bytes(markChunk, e.orderMark())
	e.bytes([]byte(anchorMagic)...)
	e.bytes(anchorFormat, traceFormat)
	e.bytes(3, 0, 0) // the version
	e.fixed(writtenEventChunkSize, 8)
	e.fixed(writtenDefinitionChunkSize, 8)
	e.bytes(substrateFiles, compressionNone)
	e.fixed(uint64(locations), 8)
	e.fixed(definitions, 8)
	e.string("") // the machine's name
	e.string(OwnCreator)
	e.string("")  // a description
	e.fixed(0, 4) // the number of properties
	e.fixed(1, 8) // the trace's id
	e.fixed(0, 4) // the number of snapshots
	e.fixed(0, 4) // the number of thumbnails
	e.bytes(markEndOfFile, markEndOfBuffer, markPadding)
	return e.data
}
