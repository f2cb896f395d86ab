package record

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"os"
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
func (p *spooled) piecesOf(thread string) []packedPiece {
	var pieces []packedPiece
	for _, path := range p.files {
		text, isPiece := strings.CutPrefix(path, thread+packedMark)
		if offset, err := strconv.ParseInt(text, 10, 64); isPiece && err == nil {
			pieces = append(pieces, packedPiece{path, offset})
		}
	}
	return pieces
}

// pack compresses a thread's file if it is large, and returns all its pieces.
func (p *spooled) pack(thread string) ([]packedPiece, error) {
	pieces := p.piecesOf(thread)
	h, err := readHeaderAt(thread)
	end := unpackedBytes(h, pieces)
	if err != nil || end < pieceBytes {
		return pieces, err
	}
	file, err := os.OpenFile(thread, os.O_RDWR, 0)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	raw := make([]byte, pieceBytes)
	var packed []byte
	for end > 0 {
		piece := packedPiece{offset: max(0, end-pieceBytes)}
		piece.path = fmt.Sprintf("%s%s%018d", thread, packedMark, piece.offset)
		_, err := file.ReadAt(raw[:end-piece.offset], h.flushedAt()+piece.offset)
		if errors.Is(err, io.EOF) { // The file is damaged, and is read as far as it goes.
			return pieces, nil
		}
		packed = s2.Encode(packed[:cap(packed)], raw[:end-piece.offset])
		if err == nil {
			err = writeWhole(piece.path, packed)
		}
		if err == nil {
			err = file.Truncate(h.flushedAt() + piece.offset)
		}
		if err != nil {
			return nil, err
		}
		pieces = append([]packedPiece{piece}, pieces...)
		p.files = append(p.files, piece.path)
		end = piece.offset
	}
	return pieces, nil
}

// unpackedBytes returns how much of what was flushed is still in the thread's own file.
func unpackedBytes(h header, pieces []packedPiece) int64 {
	if len(pieces) > 0 {
		return pieces[0].offset
	}
	return 8 * int64(h.Flushed)
}

// writeWhole writes a file of the spool so that it is either whole or absent. Waiting for the disk would take too long.
func writeWhole(path string, data []byte) error {
	if err := os.WriteFile(path+"~", data, 0o666); err != nil {
		return err
	}
	return os.Rename(path+"~", path)
}

func flushedWords(file *os.File, h header, pieces []packedPiece) io.Reader {
	readers := []io.Reader{io.NewSectionReader(file, h.flushedAt(), unpackedBytes(h, pieces))}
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
		packed, err := os.ReadFile(r.path)
		if err != nil {
			return 0, err
		}
		if size, err := s2.DecodedLen(packed); err != nil || size > pieceBytes {
			return 0, s2.ErrCorrupt
		}
		raw, err := s2.Decode(nil, packed)
		if err != nil {
			return 0, err
		}
		r.content = bytes.NewReader(raw)
	}
	return r.content.Read(into)
}
