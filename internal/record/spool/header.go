package spool

import (
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"os"

	"github.com/pathtune/pathtune/internal/accounting"
)

// A spool's magic ends in its version. One of version 1 is left only where an older pathtune was itself killed.
const (
	MagicOfVersion1 = "ptspool1"
	MagicOfVersion2 = "ptspool2"
)

const wordBytes = 8

// Header is struct header of pmpi/spool.h, which explains the fields. A thread's file has the header, then a buffer with
// the latest words, and then all the words that were flushed from that buffer.
type Header struct {
	HeaderOfVersion1
	ID             uint64
	ParentID       uint64
	HasEnded       uint64
	TimeOfDay      int64
	CPUBefore      uint64
	CPUSince       uint64
	DroppedThreads uint64
	UnsampledTime  uint64
	UnnamedTasks   uint64
	IsCollected    uint64
	WorldLife      uint64
	Usage          accounting.Time
}

// HeaderOfVersion1 is the first part of a header, and all that version 1 has.
type HeaderOfVersion1 struct {
	Magic      [8]byte
	Capacity   uint64
	Written    uint64
	Flushed    uint64
	Fault      uint64
	Job        uint64
	Rank       uint64
	Ranks      uint64
	World      uint64
	Began      int64
	IsSampled  uint64
	Clock      uint64
	Alignments [2]Alignment
}

// Alignment is what must be added to a clock, at some time of its own, to get rank 0's.
type Alignment struct {
	Time   int64 // 0 if it was not measured
	Offset int64
}

// IsVersion1 reports whether the file has the older layout.
func (h *Header) IsVersion1() bool { return string(h.Magic[:]) == MagicOfVersion1 }

// IsRank reports whether the process got through MPI_Init.
func (h *Header) IsRank() bool { return h.Rank < h.Ranks }

func (h *Header) isBlank() bool { return h.Magic == [8]byte{} }

func (h *Header) size() int64 {
	if h.IsVersion1() {
		return int64(binary.Size(h.HeaderOfVersion1))
	}
	return int64(binary.Size(h))
}

func (h *Header) bufferBytes() int64 { return wordBytes * int64(h.Capacity) }

// flushedAt is where the words that were flushed from the buffer begin.
func (h *Header) flushedAt() int64 { return h.size() + h.bufferBytes() }

// isSound refuses sizes that only damage can give, and that would exhaust memory or overflow an offset.
func (h *Header) isSound() bool {
	const (
		mostRanks         = 1 << 24
		mostBufferedWords = 1 << 24
		mostFlushedWords  = 1 << 56
	)
	isKnown := h.IsVersion1() || string(h.Magic[:]) == MagicOfVersion2
	return isKnown && h.Ranks <= mostRanks && h.Capacity <= mostBufferedWords && h.Flushed <= mostFlushedWords
}

// readHeader returns a blank header for a file that was never filled in.
func readHeader(file *os.File) (Header, error) {
	var header Header
	data := make([]byte, binary.Size(header))
	if _, err := file.ReadAt(data, 0); err != nil && !errors.Is(err, io.EOF) {
		return Header{}, err
	}
	if _, err := binary.Decode(data, binary.LittleEndian, &header); err != nil || header.isBlank() {
		return Header{}, err
	}

	if header.IsVersion1() {
		header = Header{HeaderOfVersion1: header.HeaderOfVersion1}
	}
	if !header.isSound() {
		return Header{}, fmt.Errorf("%s: this is not a spool of version 1 or 2", file.Name())
	}
	return header, nil
}

func readHeaderAt(path string) (Header, error) {
	file, err := os.Open(path)
	if err != nil {
		return Header{}, err
	}
	defer file.Close()
	return readHeader(file)
}
