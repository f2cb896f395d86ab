package record

import (
	"bufio"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/pathtune/pathtune/internal/accounting"
)

// The files of a spool that belong to no one process. docs/formats.md lists them all.
const (
	spoolFolder  = "spool"
	callsFile    = "calls"
	launcherFile = "launcher"
	foreignFile  = "foreign"
)

// kind is that of a record in the spool. pmpi/spool.h lists each one's values.
type kind uint8

const (
	enterCall kind = iota + 1
	leaveCall
	enterFunction
	leaveFunction
	sample
	blocked
	flush
	exit
	send
	receive
	post
	persist
	start
	complete
	cancel
	free
	match
	claim
	collective
	communicator
	duplicate
	discard
	fork
	join
	teamBegin
	teamEnd // only in version 1
	create
	begin
	await
	acquire
	release
	raise
	lower
	quietCalls
	teamDone
	taskBegin
	taskEnd
	spawn
	reap
	usage
)

// leastValues has those of version 1, to which version 2 only adds.
var leastValues = [...]int{
	enterCall: 2, enterFunction: 1, leaveFunction: 1, sample: 1, blocked: 1, flush: 1,
	send: 4, receive: 4, post: 2, start: 1, complete: 5, cancel: 1, free: 1, match: 2, claim: 1,
	collective: 5, communicator: 4, duplicate: 2, discard: 1,
	fork: 1, teamBegin: 1, teamEnd: 1, create: 2, begin: 1, await: 1, acquire: 2, release: 2, raise: 2, lower: 2,
	quietCalls: 5, teamDone: 1, taskBegin: 1, spawn: 1, reap: 2, usage: 5,
}

// A spool's magic ends in its version. It outlives a recording only if pathtune itself was killed.
const (
	magicOfVersion1 = "ptspool1"
	magicOfVersion2 = "ptspool2"
)

// header is struct header of pmpi/spool.h. Version 1 has only the first part.
type header struct {
	headerOfVersion1
	ID, ParentID   uint64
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

type headerOfVersion1 struct {
	Magic                             [8]byte
	Capacity, Written, Flushed, Fault uint64
	Job, Rank, Ranks, World           uint64
	Began                             int64
	IsSampled                         uint64
	Clock                             uint64
	Alignments                        [2]alignment
}

// alignment is what must be added to a clock, at some time of its own, to get rank 0's. Time is 0 where that was not measured.
type alignment struct{ Time, Offset int64 }

func (h *header) isVersion1() bool { return string(h.Magic[:]) == magicOfVersion1 }
func (h *header) isRank() bool     { return h.Rank < h.Ranks }

func (h *header) size() int64 {
	if h.isVersion1() {
		return int64(binary.Size(h.headerOfVersion1))
	}
	return int64(binary.Size(h))
}

// flushedAt is where the words that were flushed from the buffer begin.
func (h *header) flushedAt() int64 { return h.size() + 8*int64(h.Capacity) }

// readHeader returns a zero header for a file that was never filled in.
func readHeader(file *os.File) (header, error) {
	const mostRanks, largestBuffer, mostWords = 1 << 24, 1 << 24, 1 << 56
	var h header
	data := make([]byte, binary.Size(h))
	if _, err := file.ReadAt(data, 0); err != nil && !errors.Is(err, io.EOF) {
		return h, err
	}
	if _, err := binary.Decode(data, binary.LittleEndian, &h); err != nil || h.Magic == [8]byte{} {
		return header{}, err
	}
	if h.isVersion1() {
		h = header{headerOfVersion1: h.headerOfVersion1}
	}
	isKnown := h.isVersion1() || string(h.Magic[:]) == magicOfVersion2
	if !isKnown || h.Capacity > largestBuffer || h.Ranks > mostRanks || h.Flushed > mostWords {
		return h, fmt.Errorf("%s: this is not a spool of version 1 or 2", file.Name())
	}
	return h, nil
}

func readHeaderAt(path string) (header, error) {
	file, err := os.Open(path)
	if err != nil {
		return header{}, err
	}
	defer file.Close()
	return readHeader(file)
}

// spooled is the files of one program in one process. After an exec, the same process has a second.
type spooled struct {
	header
	stem    string
	threads []string // the files of records, the first thread's first
	files   []string // all of them
	bytes   int64

	parent    *spooled
	children  []*spooled
	successor *spooled // the program that it went on to exec
}

var threadSuffix = regexp.MustCompile(`^\d{4}$`)

// readSpool returns the processes whose first thread has a header.
func readSpool(folder string) ([]*spooled, error) {
	entries, err := os.ReadDir(folder)
	if err != nil {
		return nil, err
	}
	var processes []*spooled
	last := &spooled{}
	for _, entry := range entries { // which are in order of name, so that a process begins with its first thread
		path := filepath.Join(folder, entry.Name())
		name, suffix, _ := strings.Cut(entry.Name(), ".")
		stem := filepath.Join(folder, name)
		if suffix == "0000" {
			last = &spooled{stem: stem}
			processes = append(processes, last)
			if last.header, err = readHeaderAt(path); err != nil {
				return nil, err
			}
		}
		if stem != last.stem {
			continue
		}
		last.files = append(last.files, path)
		if threadSuffix.MatchString(suffix) {
			last.threads = append(last.threads, path)
		}
		if info, err := entry.Info(); err == nil {
			last.bytes += info.Size()
		}
	}
	return slices.DeleteFunc(processes, func(p *spooled) bool { return p.Magic == [8]byte{} }), nil
}

// stream reads the records in one thread's file.
type stream struct {
	header
	file   *os.File
	in     *bufio.Reader
	left   uint64 // words
	kind   kind
	time   int64
	values []uint64
}

// openStream tells progress, which may be nil, of the bytes that it reads.
func openStream(path string, packed []packedPiece, progress func(bytes int)) (*stream, error) {
	const largestBuffer = 1 << 16
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	s := &stream{file: file}
	if s.header, err = readHeader(file); err != nil {
		return nil, errors.Join(err, file.Close())
	}
	s.left = s.Written
	words := io.MultiReader(flushedWords(file, s.header, packed), io.NewSectionReader(file, s.size(), 8*int64(s.Capacity)))
	s.in = bufio.NewReaderSize(countingReader{words, progress}, int(min(8*s.Written, largestBuffer)))
	return s, nil
}

type countingReader struct {
	io.Reader
	progress func(bytes int)
}

func (r countingReader) Read(into []byte) (int, error) {
	size, err := r.Reader.Read(into)
	if r.progress != nil {
		r.progress(size)
	}
	return size, err
}

func (s *stream) word() uint64 {
	data, err := s.in.Peek(8)
	if s.left == 0 || err != nil {
		s.left = 0
		s.kind = 0
		return 0
	}
	s.left--
	_, _ = s.in.Discard(8) // which Peek has shown to be there
	return binary.LittleEndian.Uint64(data)
}

// next reports whether there is another record. A node that fails may leave the last ones damaged, and they end the stream.
func (s *stream) next() bool {
	if s.left == 0 {
		return false
	}
	head := s.word()
	s.kind = kind(head)
	s.values = s.values[:0]
	s.time = int64(s.word())
	for count := head >> 8; count > 0 && s.kind != 0; count-- {
		s.values = append(s.values, s.word())
	}
	return s.kind != 0 && int(s.kind) < len(leastValues) && len(s.values) >= leastValues[s.kind]
}

// value returns one that version 2 has added to a record, or 0.
func (s *stream) value(index int) uint64 {
	if index < len(s.values) {
		return s.values[index]
	}
	return 0
}
