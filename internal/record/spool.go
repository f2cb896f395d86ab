package record

import (
	"bufio"
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"math"
	"os"
	"path/filepath"
	"strings"
)

// kind is that of a record in the spool. pmpi/recorder.h lists each one's values.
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
	teamEnd
	create
	begin
	await
	acquire
	release
	raise
	lower
)

var leastValues = [...]int{
	enterCall: 2, enterFunction: 1, leaveFunction: 1, sample: 1, blocked: 1, flush: 1, send: 4, receive: 4, post: 2, start: 1, complete: 5,
	cancel: 1, free: 1, match: 2, claim: 1, collective: 5, communicator: 4, duplicate: 2, discard: 1,
	fork: 1, teamBegin: 1, teamEnd: 1, create: 2, begin: 1, await: 1, acquire: 2, release: 2, raise: 2, lower: 2,
}

// spoolMagic ends in the version. A spool outlives a recording only if pathtune itself was killed.
const spoolMagic = "ptspool1"

// header is struct header of pmpi/recorder.h.
type header struct {
	Magic                                     [8]byte
	Capacity, Written, Flushed, Fault         uint64
	Job, Rank, Ranks, World, Began, IsSampled uint64
	Clock                                     uint64
	Alignments                                [2]alignment
}

// alignment is what must be added to a clock, at some time of its own, to get rank 0's. Time is 0 where that was not measured.
type alignment struct{ Time, Offset int64 }

// spooled is the files of one process.
type spooled struct {
	header
	stem    string
	threads []string
}

// readSpool returns the processes that got through MPI_Init.
func readSpool(folder string) (processes []*spooled, err error) {
	entries, err := os.ReadDir(folder)
	if err != nil {
		return nil, err
	}
	var last *spooled
	for _, entry := range entries { // which are in order of name
		path := filepath.Join(folder, entry.Name())
		switch stem := strings.TrimSuffix(path, filepath.Ext(path)); filepath.Ext(path) {
		case ".names":
		case ".0000":
			s, err := openStream(path)
			if err != nil {
				return nil, err
			}
			last = &spooled{s.header, stem, []string{path}}
			if s.file.Close(); s.Rank < s.Ranks {
				processes = append(processes, last)
			}
		default:
			if last != nil && last.stem == stem {
				last.threads = append(last.threads, path)
			}
		}
	}
	return processes, nil
}

// stream reads one thread's records.
type stream struct {
	header
	file   *os.File
	in     *bufio.Reader
	left   uint64 // words
	kind   kind
	time   int64
	values []uint64
}

// openStream takes a file that was never filled in for an empty one.
func openStream(path string) (*stream, error) {
	const mostRanks, largestBuffer = 1 << 24, 1 << 24
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	s := &stream{file: file}
	if err = binary.Read(file, binary.LittleEndian, &s.header); errors.Is(err, io.EOF) || err == nil && s.Magic == [8]byte{} {
		s.header = header{}
		return s, nil
	}
	if err == nil && (string(s.Magic[:]) != spoolMagic || s.Capacity > largestBuffer || s.Ranks > mostRanks) {
		err = errors.New("this is not a spool of version 1")
	}
	if err != nil {
		return nil, errors.Join(fmt.Errorf("%s: %w", path, err), file.Close())
	}
	buffer, size := int64(binary.Size(s.header)), 8*int64(s.Capacity)
	s.in = bufio.NewReaderSize(io.MultiReader(io.NewSectionReader(file, buffer+size, 8*int64(s.Flushed)), io.NewSectionReader(file, buffer, size)), 1<<16)
	s.left = s.Written
	return s, nil
}

func (s *stream) word() uint64 {
	data, err := s.in.Peek(8)
	if s.left == 0 || err != nil {
		s.left, s.kind = 0, 0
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
	s.kind, s.values = kind(head), s.values[:0]
	s.time = int64(s.word())
	for count := head >> 8; count > 0 && s.kind != 0; count-- {
		s.values = append(s.values, s.word())
	}
	return s.kind != 0 && int(s.kind) < len(leastValues) && len(s.values) >= leastValues[s.kind]
}

// segment is where some code of a file lay in a process.
type segment struct {
	start, end, base uint64
	modified         int64
	until            int64 // when the next library was closed, after which others may lie there
	path             string
}

// readNames returns the calls by number, and the code in the order in which it was seen.
func (p *spooled) readNames() (calls []string, code []segment, err error) {
	text, err := os.ReadFile(p.stem + ".names")
	for line := range bytes.SplitSeq(text, []byte{0}) {
		s := segment{until: math.MaxInt64}
		if name, isCall := strings.CutPrefix(string(line), "call "); isCall {
			calls = append(calls, name)
		} else if _, err := fmt.Sscanf(string(line), "closed %d", &s.until); err == nil {
			for i := len(code) - 1; i >= 0 && code[i].until == math.MaxInt64; i-- {
				code[i].until = s.until
			}
		} else if fields := strings.SplitN(string(line), " ", 6); len(fields) == 6 {
			if _, err := fmt.Sscanf(string(line), "code %d %d %d %d", &s.start, &s.end, &s.base, &s.modified); err == nil {
				s.path = fields[5]
				code = append(code, s)
			}
		}
	}
	return calls, code, err
}
