package html

import (
	"embed"
	"fmt"
	"html/template"
	"io/fs"
	"regexp"
	"strings"
)

//go:embed web/page.html web/*.css web/*.js web/uplot
var web embed.FS

// assets are the parts of a page that are the same in all.
type assets struct {
	Style   template.CSS
	Library template.JS // uPlot
	Licence string      // uPlot's
	Script  template.JS
}

// uPlot fails to load under a locale that Intl does not know, such as a cluster's POSIX. So it is told that the browser speaks English.
// It is also told of a screen with at least two dots to a pixel, since a canvas with fewer is blurred on paper.
const uPlotInScope = `var uPlot = ((navigator, devicePixelRatio) => {%sreturn uPlot; })({ language: "en" }, Math.max(2, devicePixelRatio));`

// The scripts are modules for the sake of their checks. In the page they share one scope, so imports and exports are taken out.
var moduleSyntax = regexp.MustCompile(`(?m)^(import [^;]*;\n|export )`)

func loadAssets() assets {
	return assets{
		Style:   template.CSS(joinFiles("web/uplot/*.css") + joinFiles("web/*.css")),
		Library: template.JS(fmt.Sprintf(uPlotInScope, joinFiles("web/uplot/*.js"))),
		Licence: joinFiles("web/uplot/LICENSE"),
		Script:  template.JS(moduleSyntax.ReplaceAllString(joinFiles("web/*.js"), "")),
	}
}

// joinFiles goes by the order of the names. Reading embedded files cannot fail.
func joinFiles(pattern string) string {
	var all strings.Builder
	names, _ := fs.Glob(web, pattern)
	for _, name := range names {
		text, _ := web.ReadFile(name)
		all.Write(text)
		all.WriteString("\n")
	}
	return all.String()
}
