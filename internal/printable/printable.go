// Package printable makes names from an input safe to show.
package printable

import (
	"fmt"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"
)

func isObeyed(r rune) bool {
	return unicode.IsControl(r) || r > unicode.MaxASCII && unicode.In(r, unicode.Bidi_Control, unicode.Zl, unicode.Zp, unicode.Noncharacter_Code_Point)
}

// Text spells out the characters that a terminal or a browser would obey, or that XML refuses.
func Text(text string) string {
	var out strings.Builder
	for _, r := range text {
		if isObeyed(r) {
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
		if r >= unicode.MaxASCII && r <= 0xffff && isObeyed(r) {
			out = fmt.Appendf(out, `\u%04x`, r)
		} else {
			out = utf8.AppendRune(out, r)
		}
	}
	return out
}

// Short cuts the middle out of a long name or path, whose two ends tell most.
func Short(text string) string {
	const longest, tail = 60, 20
	runes := []rune(text)
	if len(runes) <= longest {
		return text
	}
	return string(runes[:longest-tail-1]) + "…" + string(runes[len(runes)-tail:])
}
