package html

import (
	"embed"
	"fmt"
	"html/template"
	"io"
	"io/fs"
	"regexp"
	"strings"
	"sync"

	"github.com/pathtune/pathtune/internal/base/printable"
	"github.com/pathtune/pathtune/internal/base/units"
)

//go:embed web/page.html web/*.css web/*.js web/uplot
var web embed.FS

var layout = sync.OnceValue(func() *template.Template {
	return template.Must(template.New("page.html").Funcs(template.FuncMap{"text": printable.Text, "short": printable.Short, "time": units.Time, "phrases": phrases}).ParseFS(web, "web/page.html"))
})

// phrase is some prose, and after it a flag or a time, which no line may break.
type phrase struct{ Text, Unbroken string }

var unbroken = regexp.MustCompile(`\B--[a-z][a-z-]*|\b[\d.]+ [mµ]?s\b`)

func phrases(text string) (all []phrase) {
	text = printable.Text(text)
	kept := append(unbroken.FindAllString(text, -1), "")
	for i, prose := range unbroken.Split(text, -1) {
		all = append(all, phrase{prose, kept[i]})
	}
	return all
}

// Write writes the page with all that it needs.
func (p Page) Write(w io.Writer) error {
	return layout().Execute(w, struct {
		Page
		Style   template.CSS
		Library template.JS
		Script  template.JS
		Licence string
	}{
		p, template.CSS(joined("web/uplot/*.css") + joined("web/*.css")), template.JS(fmt.Sprintf(inEnglish, joined("web/uplot/*.js"))),
		template.JS(moduleSyntax.ReplaceAllString(joined("web/*.js"), "")), joined("web/uplot/LICENSE"),
	})
}

// uPlot fails to load under a locale that Intl does not know, such as a cluster's POSIX.
const inEnglish = `var uPlot = ((navigator) => {%sreturn uPlot; })({ language: "en" });`

// The scripts are modules for the sake of their checks. In the page they share one scope.
var moduleSyntax = regexp.MustCompile(`(?m)^(import [^;]*;\n|export )`)

func joined(pattern string) string {
	var all strings.Builder
	names, _ := fs.Glob(web, pattern) // embedded files cannot fail
	for _, name := range names {
		text, _ := web.ReadFile(name)
		all.Write(text)
		all.WriteString("\n")
	}
	return all.String()
}
