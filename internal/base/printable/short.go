package printable

import (
	"slices"
	"strconv"
	"strings"
)

// Short cuts the middle out of a long name or path, whose two ends tell most.
func Short(text string) string {
	const (
		longest    = 60
		tailLength = 20
	)
	runes := []rune(text)
	if len(runes) <= longest {
		return text
	}
	return string(runes[:longest-tailLength-1]) + "…" + string(runes[len(runes)-tailLength:])
}

// Apart takes names that all differ, and returns other short forms for those that Short would make the same.
// These forms keep the part in which the names differ.
func Apart(names []string) map[string]string {
	byShortForm := map[string][][]rune{}
	for _, name := range names {
		short := Short(name)
		byShortForm[short] = append(byShortForm[short], []rune(name))
	}

	forms := map[string]string{}
	for _, alike := range byShortForm {
		if len(alike) > 1 {
			addDistinctForms(forms, alike)
		}
	}
	return forms
}

// addDistinctForms shows each name's head, and a stretch from just before the first place where any two differ.
// Names that are still the same then get a number.
func addDistinctForms(forms map[string]string, alike [][]rune) {
	const (
		headLength    = 20
		leadIn        = 8
		stretchLength = 36
	)
	slices.SortFunc(alike, slices.Compare)
	common := commonPrefixLength(alike[0], alike[len(alike)-1])
	from := max(common-leadIn, headLength)

	previous := ""
	for i, name := range alike {
		to := min(from+stretchLength, len(name))
		form := string(name[:headLength]) + "…" + string(name[from:to]) + "…"
		if strings.HasPrefix(previous, form) {
			form += strconv.Itoa(i + 1)
		}
		forms[string(name)] = form
		previous = form
	}
}

func commonPrefixLength(a, b []rune) int {
	length := 0
	for length < min(len(a), len(b)) && a[length] == b[length] {
		length++
	}
	return length
}
