// Package printable makes names from an input safe to show.
package printable

import (
	"fmt"
	"slices"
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

// Apart returns other short forms for those of some different names that Short would make the same. They keep the part that differs.
func Apart(names []string) map[string]string {
	const head, leadIn, kept = 20, 8, 36
	alike, apart := map[string][][]rune{}, map[string]string{}
	for _, name := range names {
		alike[Short(name)] = append(alike[Short(name)], []rune(name))
	}
	for _, group := range alike {
		slices.SortFunc(group, slices.Compare)
		first, last, common := group[0], group[len(group)-1], 0
		for common < min(len(first), len(last)) && first[common] == last[common] {
			common++
		}
		for i := 0; i < len(group) && len(group) > 1; i++ {
			name, from := group[i], max(common-leadIn, head)
			short := string(name[:head]) + "…" + string(name[from:min(from+kept, len(name))]) + "…"
			if i > 0 && strings.HasPrefix(apart[string(group[i-1])], short) {
				short += strconv.Itoa(i + 1)
			}
			apart[string(name)] = short
		}
	}
	return apart
}
