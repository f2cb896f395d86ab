package text

import (
	"io"
	"strings"

	"github.com/olekukonko/tablewriter/renderer"
	"github.com/olekukonko/tablewriter/tw"

	"github.com/pathtune/pathtune/internal/base/printable"
	"github.com/pathtune/pathtune/internal/report/document"
)

// WriteMarkdown writes a document in GitHub's Markdown, with each paragraph on one line.
func WriteMarkdown(w io.Writer, doc *document.Document) error { return writeBlocks(w, doc, markdown{}) }

type markdown struct{}

func (markdown) paragraph(text string) string { return escapeMarkdown(text) + "\n" }
func (markdown) cell(text string) string      { return escapeMarkdown(text) }
func (markdown) tableRenderer() tw.Renderer   { return renderer.NewMarkdown() }

// drawing indents the lines as code. Unlike a fence, that cannot be ended by anything in them.
func (markdown) drawing(lines string) string {
	var out strings.Builder
	for line := range strings.Lines(lines) {
		out.WriteString("    " + line)
	}
	return out.String()
}

func (m markdown) shareLists(lists document.ShareLists) string {
	var parts []string
	for _, list := range lists {
		var items strings.Builder
		for _, item := range list.Items {
			items.WriteString("- " + m.paragraph(item.Share+": "+item.Text))
		}
		parts = append(parts, m.paragraph(list.Title)+items.String())
	}
	return strings.Join(parts, "\n")
}

var markdownMarks = strings.NewReplacer(
	`\`, `\\`, "`", "\\`", `*`, `\*`, `_`, `\_`, `[`, `\[`, `]`, `\]`, `|`, `\|`, `~`, `\~`, `$`, `\$`, `#`, `\#`,
	`<`, `&lt;`, `>`, `&gt;`, `&`, `&amp;`,
)

func escapeMarkdown(text string) string { return markdownMarks.Replace(printable.Text(text)) }
