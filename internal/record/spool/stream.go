package spool

import (
	"bufio"
	"encoding/binary"
	"errors"
	"io"
	"os"
	"slices"
)

// Stream reads one file of records. The file serves one thread after another, and an Exit ends the life of each.
type Stream struct {
	Header
	// Samples is nil where a timer took the samples, which are then among the records.
	Samples *Samples

	file      *os.File
	in        *bufio.Reader
	wordsLeft uint64
	isCut     bool
}

// OpenThread opens one of the process's Threads, after compressing it if it is large.
// Progress, which may be nil, is told of the bytes that are read.
func (p *Process) OpenThread(path string, progress func(bytes int)) (*Stream, error) {
	pieces, err := p.pack(path)
	if err != nil {
		return nil, err
	}
	stream, err := openRecords(path, pieces, progress)
	if err != nil {
		return nil, err
	}

	if slices.Contains(p.files, path+samplesSuffix) {
		stream.Samples, err = openSamples(path + samplesSuffix)
		if err != nil {
			stream.Close()
			return nil, err
		}
	}
	return stream, nil
}

func openRecords(path string, pieces []packedPiece, progress func(bytes int)) (*Stream, error) {
	const largestRead = 64 << 10
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	header, err := readHeader(file)
	if err != nil {
		return nil, errors.Join(err, file.Close())
	}

	buffered := io.NewSectionReader(file, header.size(), header.bufferBytes())
	words := progressReader{Reader: io.MultiReader(flushedWords(file, header, pieces), buffered), progress: progress}
	readSize := int(min(wordBytes*header.Written, largestRead))
	return &Stream{Header: header, file: file, in: bufio.NewReaderSize(words, readSize), wordsLeft: header.Written}, nil
}

// Close releases the files.
func (s *Stream) Close() {
	s.file.Close()
	if s.Samples != nil {
		s.Samples.file.Close()
	}
}

// Next reads a record into one whose memory it reuses, and reports whether there was any.
// A node that fails may leave the last records damaged, and those end the stream.
func (s *Stream) Next(record *Record) bool {
	if s.wordsLeft == 0 {
		return false
	}
	head := s.word() // The lowest byte is the kind, and the rest is the number of values.
	record.Kind = Kind(head)
	record.Time = int64(s.word())
	if record.Kind == 0 || record.Kind > LastKind {
		return false
	}

	record.Values = record.Values[:0]
	for count := head >> 8; count > 0 && !s.isCut; count-- {
		record.Values = append(record.Values, s.word())
	}
	return !s.isCut && len(record.Values) >= record.Kind.LeastValues()
}

func (s *Stream) word() uint64 {
	data, err := s.in.Peek(wordBytes)
	if s.wordsLeft == 0 || err != nil {
		s.wordsLeft = 0
		s.isCut = true
		return 0
	}
	s.wordsLeft--
	_, _ = s.in.Discard(wordBytes) // Peek has shown them to be there.
	return binary.LittleEndian.Uint64(data)
}

type progressReader struct {
	io.Reader
	progress func(bytes int)
}

func (r progressReader) Read(into []byte) (int, error) {
	size, err := r.Reader.Read(into)
	if r.progress != nil {
		r.progress(size)
	}
	return size, err
}
