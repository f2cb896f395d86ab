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
