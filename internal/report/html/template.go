package html

import (
	"html/template"
	"regexp"
	"strings"
	"sync"
	"unicode/utf8"

	"github.com/pathtune/pathtune/internal/base/printable"
	"github.com/pathtune/pathtune/internal/base/units"
)

// pageTemplate is parsed on first use, since most commands write no page.
var pageTemplate = sync.OnceValue(func() *template.Template {
	functions := template.FuncMap{
		"text":    printable.Text,
		"short":   printable.Short,
		"time":    units.Time,
		"phrases": phrases,
		"parts":   partsOfNames,
	}
	return template.Must(template.New("page.html").Funcs(functions).ParseFS(web, "web/page.html"))
})

// longestWholeName is in characters. A table has room for so many on a tablet and on paper.
const longestWholeName = 28

// partOfName ends with what joins the words of a name.
var partOfName = regexp.MustCompile(`[^:/_<]+[:/_<]*|[:/_<]+`)

// partsOfNames says where a text may be broken besides its spaces, which is only within very long names.
func partsOfNames(text string) []string {
	parts := []string{""}
	for word := range strings.SplitAfterSeq(text, " ") {
		if utf8.RuneCountInString(word) <= longestWholeName {
			parts[len(parts)-1] += word
		} else {
			parts = append(parts, partOfName.FindAllString(word, -1)...)
		}
	}
	return parts
}

// phrase is some prose, and after it a flag or a time, which no line may break.
type phrase struct{ Text, Unbroken string }

// flagOrTime matches "--max-improvement" and "1.5 ms", which a browser would break at a hyphen or at the space.
var flagOrTime = regexp.MustCompile(`\B--[a-z][a-z-]*|\b[\d.]+ [mµ]?s\b`)

func phrases(prose string) []phrase {
	prose = printable.Text(prose)
	unbroken := append(flagOrTime.FindAllString(prose, -1), "") // nothing follows the last phrase

	var all []phrase
	for i, text := range flagOrTime.Split(prose, -1) {
		all = append(all, phrase{text, unbroken[i]})
	}
	return all
}
