package spool

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"os"
	"slices"
	"strconv"
	"strings"

	"github.com/klauspost/compress/s2"
)

// A rank's files can be removed only once all of it is in the archive, or a conversion that is killed could not be taken up
// again. So a large file is first compressed, piece by piece from its end, and cut shorter after each piece.
// What is left, together with the archive, is smaller than the file was.
const (
	pieceBytes = 4 << 20
	packedMark = ".packed-"
)

// packedPiece is a file with the flushed bytes from some offset on.
type packedPiece struct {
	path   string
	offset int64
}

// piecesOf returns those that an earlier try has made of a thread's file, in order.
func (p *Process) piecesOf(thread string) []packedPiece {
	var pieces []packedPiece
	for _, path := range p.files {
		text, isPiece := strings.CutPrefix(path, thread+packedMark)
		offset, err := strconv.ParseInt(text, 10, 64)
		if isPiece && err == nil {
			pieces = append(pieces, packedPiece{path: path, offset: offset})
		}
	}
	return pieces
}

// pack compresses a thread's file if it is large, and returns all its pieces.
func (p *Process) pack(thread string) ([]packedPiece, error) {
	pieces := p.piecesOf(thread)
	header, err := readHeaderAt(thread)
	if err != nil {
		return nil, err
	}
	end := unpackedBytes(header, pieces)
	if end < pieceBytes {
		return pieces, nil
	}

	file, err := os.OpenFile(thread, os.O_RDWR, 0)
	if err != nil {
		return nil, err
	}
	defer file.Close()

	packer := packer{file: file, flushedAt: header.flushedAt(), raw: make([]byte, pieceBytes)}
	for end > 0 {
		piece, err := packer.cutOffPiece(end)
		if errors.Is(err, io.EOF) { // The file is damaged, and is read as far as it goes.
			break
		}
		if err != nil {
			return nil, err
		}
		pieces = slices.Insert(pieces, 0, piece)
		p.files = append(p.files, piece.path)
		end = piece.offset
	}
	return pieces, nil
}

// packer holds the buffers that all pieces of a file use.
type packer struct {
	file      *os.File
	flushedAt int64
	raw       []byte
	packed    []byte
}

// cutOffPiece moves the last of the flushed bytes, which end at the given offset, into a piece.
func (p *packer) cutOffPiece(end int64) (packedPiece, error) {
	offset := max(0, end-pieceBytes)
	piece := packedPiece{path: fmt.Sprintf("%s%s%018d", p.file.Name(), packedMark, offset), offset: offset}
	raw := p.raw[:end-offset]
	if _, err := p.file.ReadAt(raw, p.flushedAt+offset); err != nil {
		return piece, err
	}

	p.packed = s2.Encode(p.packed[:cap(p.packed)], raw)
	if err := WriteWhole(piece.path, p.packed); err != nil {
		return piece, err
	}
	return piece, p.file.Truncate(p.flushedAt + offset)
}

// unpackedBytes returns how much of what was flushed is still in the thread's own file.
func unpackedBytes(header Header, pieces []packedPiece) int64 {
	if len(pieces) > 0 {
		return pieces[0].offset
	}
	return wordBytes * int64(header.Flushed)
}

func flushedWords(file *os.File, header Header, pieces []packedPiece) io.Reader {
	readers := []io.Reader{io.NewSectionReader(file, header.flushedAt(), unpackedBytes(header, pieces))}
	for _, piece := range pieces {
		readers = append(readers, &pieceReader{path: piece.path})
	}
	return io.MultiReader(readers...)
}

// pieceReader unpacks its piece when it is first read.
type pieceReader struct {
	path    string
	content *bytes.Reader
}

func (r *pieceReader) Read(into []byte) (int, error) {
	if r.content == nil {
		raw, err := unpack(r.path)
		if err != nil {
			return 0, err
		}
		r.content = bytes.NewReader(raw)
	}
	return r.content.Read(into)
}

func unpack(path string) ([]byte, error) {
	packed, err := os.ReadFile(path)
	if err != nil {
		return nil, err
	}
	if size, err := s2.DecodedLen(packed); err != nil || size > pieceBytes {
		return nil, s2.ErrCorrupt
	}
	return s2.Decode(nil, packed)
}
