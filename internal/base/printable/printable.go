// Package printable makes names from an input safe to show.
// A trace may name a function anything, including what a terminal would take for a command. Text and JSON spell such
// characters out, Shell quotes a word for a command line, and Short and Apart fit long names into a table.
package printable

import (
	"fmt"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"
)

// isControl reports whether a terminal or a browser would obey a character and not show it, or XML would refuse it.
func isControl(r rune) bool {
	if unicode.IsControl(r) {
		return true
	}
	return r > unicode.MaxASCII && unicode.In(r, unicode.Bidi_Control, unicode.Zl, unicode.Zp, unicode.Noncharacter_Code_Point)
}

// Text spells out the characters that a terminal or a browser would obey, or that XML refuses.
func Text(text string) string {
	var out strings.Builder
	for _, r := range text {
		if isControl(r) {
			out.WriteString(strings.Trim(strconv.QuoteRuneToASCII(r), "'"))
		} else {
			out.WriteRune(r)
		}
	}
	return out.String()
}

// JSON escapes those of Text's characters that an encoder leaves as they are. The value stays the same.
func JSON(encoded []byte) []byte {
	out := make([]byte, 0, len(encoded))
	for _, r := range string(encoded) {
		if r >= unicode.MaxASCII && r <= 0xffff && isControl(r) {
			out = fmt.Appendf(out, `\u%04x`, r)
		} else {
			out = utf8.AppendRune(out, r)
		}
	}
	return out
}
