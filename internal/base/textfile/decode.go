package textfile

import (
	"bufio"
	"bytes"
	"io"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
	"golang.org/x/text/unicode/norm"
)

// Decode turns UTF-8, or UTF-16 with a byte-order mark, into UTF-8 without one.
// Accents are composed, so that names which look the same are the same.
func Decode(r io.Reader) io.Reader {
	return transform.NewReader(r, transform.Chain(unicode.BOMOverride(unicode.UTF8.NewDecoder()), norm.NFC))
}

// Streamed is Decode for a file too large to compose its accents. It reads so many bytes ahead.
func Streamed(r io.Reader, bytesAhead int) io.Reader {
	return bufio.NewReaderSize(transform.NewReader(r, unicode.BOMOverride(transform.Nop)), bytesAhead)
}

// isDecoded reports whether Decode would change nothing, which is so for most files, and much quicker to find out.
func isDecoded(text []byte) bool {
	return utf8.Valid(text) && !bytes.HasPrefix(text, []byte("\ufeff")) && norm.NFC.QuickSpan(text) == len(text)
}

var lineEnds = strings.NewReplacer("\r\n", "\n", "\r", "\n")

// WithLF returns text with every line ending in a line feed alone.
func WithLF(text []byte) string { return lineEnds.Replace(string(text)) }
