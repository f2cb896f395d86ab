// Package page writes one HTML file that works offline. It knows figures, and nothing of what they mean.
package page

import (
	"embed"
	"encoding/json"
	"fmt"
	"html/template"
	"io"
	"io/fs"
	"regexp"
	"strings"

	"github.com/pathtune/pathtune/internal/printable"
	"github.com/pathtune/pathtune/internal/units"
)

// Page is read from the top. Subject says what it is about.
type Page struct {
	Title, Subject string
	Blocks         []Block
}

// Block has one of its fields set.
type Block struct {
	Verdict, Heading, Paragraph, Aside, Alert string

	List     []string
	Tiles    []Tile
	Table    *Table
	Bars     *Bars
	Plots    []Plot
	Sliders  *Sliders
	Timeline *Timeline
}

// Tile is a headline figure.
type Tile struct{ Label, Value string }

// Table has text in its first columns, and numbers in the rest.
type Table struct {
	Header      []string
	TextColumns int
	Rows        [][]string
}

// Colour is one of the style sheet's. Those below NamedColours stay apart for colour-blind readers.
type Colour int

// The colours beyond the named ones.
const (
	NamedColours        = 7
	OtherCode    Colour = iota + NamedColours - 1
	MPI
	Overhead
	Waiting
)

// Key explains a colour.
type Key struct {
	Name   string `json:"name"`
	Colour Colour `json:"colour"`
}

// Sliders predict a run time from a share for each. The Model is that of package replay. Without one, the longest of the Paths is a bound.
type Sliders struct {
	Unit     string          `json:"unit"`
	Makespan float64         `json:"makespan"`
	Step     int             `json:"step"` // percent
	Sliders  []Slider        `json:"sliders"`
	Model    json.RawMessage `json:"model,omitempty"`
	Paths    [][]float64     `json:"paths,omitempty"`
	AtPlan   float64         `json:"atPlan"`
}

// Slider has in Alone the true run time at each step, while all others are at 0.
type Slider struct {
	Key
	Planned float64   `json:"planned"`
	Alone   []float64 `json:"alone,omitempty"`
}

//go:embed web/page.html web/*.css web/*.js web/uplot
var web embed.FS

var layout = template.Must(template.New("page.html").Funcs(template.FuncMap{"text": printable.Text, "short": printable.Short, "time": units.Time, "phrases": phrases}).ParseFS(web, "web/page.html"))

// phrase is some prose and the flag after it, which must not be broken at its hyphens.
type phrase struct{ Text, Flag string }

var flag = regexp.MustCompile(`\B--[a-z][a-z-]*`)

func phrases(text string) (all []phrase) {
	text = printable.Text(text)
	flags := append(flag.FindAllString(text, -1), "")
	for i, prose := range flag.Split(text, -1) {
		all = append(all, phrase{prose, flags[i]})
	}
	return all
}

// Write writes the page with all that it needs.
func (p Page) Write(w io.Writer) error {
	return layout.Execute(w, struct {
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
