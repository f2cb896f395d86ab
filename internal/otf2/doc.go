// Package otf2 reads and writes Open Trace Format 2 archives, versions 1.1 to 3.1, in either byte order.
//
// An archive NAME has an anchor NAME.otf2, global definitions in NAME.def, and for each location an event file
// NAME/ID.evt with its local definitions in NAME/ID.def. All but the anchor are sequences of fixed-size chunks,
// which hold records: a type byte, usually a length, and fields.
//
// Open reads the anchor and the global definitions. Archive.Events then streams one location, with its mapping
// tables and clock offsets applied. Different locations may be read at the same time.
package otf2

import "fmt"

// FormatError reports bytes that are not valid OTF2.
type FormatError struct {
	File   string
	Offset int64
	Cause  string
}

func (e *FormatError) Error() string {
	return fmt.Sprintf("%s: byte %d: %s", e.File, e.Offset, e.Cause)
}

// Bytes that frame chunks and records.
const (
	markPadding      = 0x00
	markEndOfBuffer  = 0x01
	markEndOfFile    = 0x02
	markChunk        = 0x03
	markTimestamp    = 0x05
	markAttributes   = 0x06
	markLittleEndian = 0x42
	markBigEndian    = 0x23
	markAllBits      = 0xFF // as a count: every bit set; as a length: eight bytes of length follow

	chunkHeaderSize = 18
	minChunkSize    = 256 << 10
	maxChunkSize    = 16 << 20
)

// Undefined is the value of a 32-bit reference that refers to nothing.
const Undefined = ^uint32(0)
