package html

import (
	"html/template"
	"regexp"
	"sync"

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
	}
	return template.Must(template.New("page.html").Funcs(functions).ParseFS(web, "web/page.html"))
})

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
