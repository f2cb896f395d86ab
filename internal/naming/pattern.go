package naming

import (
	"regexp"
	"slices"
	"strings"

	"github.com/pathtune/pathtune/taskgraph"
)

// Pattern is a name or a glob that a user typed. In a glob, * is any text and ? any character.
// The "…" with which a table has cut a long name counts as a *.
type Pattern struct {
	text string
	glob *regexp.Regexp // nil for a plain name
}

// NewPattern takes any text. A C++ name can have a * in it, so a glob counts as a name too.
func NewPattern(text string) Pattern {
	if !strings.ContainsAny(text, "*?…") {
		return Pattern{text: text}
	}
	quoted := regexp.QuoteMeta(strings.ToValidUTF8(text, "?"))
	wildcards := strings.NewReplacer(`\*`, `.*`, `…`, `.*`, `\?`, `.`)
	return Pattern{text: text, glob: regexp.MustCompile(`(?s)^` + wildcards.Replace(quoted) + `$`)}
}

// specificityOf ranks a glob among others: it is its length without the stars.
func specificityOf(glob string) int { return len(glob) - strings.Count(glob, "*") }

// Fits reports whether the pattern is a spelling of the function's name, or a glob for its short or its full name.
// It looks at that function alone, so "dot" fits every overload. A function's name also fits its parallel regions.
func (p Pattern) Fits(f taskgraph.Function) bool {
	s := parse(f)
	return p.fitsSymbol(f.Name, s) || s.construct != "" && p.fitsSymbol(f.Name, s.holder())
}

func (p Pattern) fitsSymbol(fullName string, s symbol) bool {
	return p.text == fullName || isShortFor(p.text, fullName) || s.isSpelt(p.text, fullName) || p.globFits(fullName, s.spell(0))
}

func (p Pattern) globFits(names ...string) bool {
	return p.glob != nil && slices.ContainsFunc(names, p.glob.MatchString)
}

// holder is the function that holds a construct.
func (s symbol) holder() symbol { return symbol{scopes: s.scopes, module: s.module} }

// isSpelt reports whether some run could have the text as the symbol's short name, with or without its outer scopes.
func (s symbol) isSpelt(text, fullName string) bool {
	if text == "" || len(s.scopes) > 0 && !strings.Contains(text, s.scopes[len(s.scopes)-1].Name) && !strings.Contains(text, cutMark) {
		return false // which spares nearly every function the work below
	}
	if text == s.shortest(MaxLength) {
		return true
	}
	if before, mark, isMarked := strings.Cut(text, " ["); isMarked && before != "" {
		mark = strings.TrimSuffix(mark, "]")
		isWord := slices.Contains(s.words(fullName), mark)
		return text == s.withChecksum(fullName) || isWord && text == s.marked(mark, MaxLength)
	}

	if s.construct != "" && strings.HasSuffix(text, s.construct+")") { // a region needs no place
		s.line = ""
	}
	for {
		if slices.ContainsFunc(details, func(shown detail) bool { return s.spell(shown) == text }) {
			return true
		}
		if len(s.scopes) <= 1 {
			return false
		}
		s.scopes = s.scopes[1:]
	}
}

// FitsText reports whether the pattern is some text, such as a path, or a glob for it. Nothing fits an empty one.
func (p Pattern) FitsText(text string) bool {
	return text != "" && (p.text == text || p.globFits(text))
}
