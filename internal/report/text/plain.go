package text

import (
	"io"
	"strings"
	"unicode/utf8"

	"github.com/olekukonko/tablewriter/renderer"
	"github.com/olekukonko/tablewriter/tw"

	"github.com/pathtune/pathtune/internal/base/printable"
	"github.com/pathtune/pathtune/internal/report/document"
)

// lineWidth is fixed, and not the terminal's, so that a result reads the same wherever it is written.
const lineWidth = 100

// WritePlain writes a document for a terminal.
func WritePlain(w io.Writer, doc *document.Document) error { return writeBlocks(w, doc, plain{}) }

type plain struct{}

func (plain) paragraph(text string) string { return wrap(printable.Text(text)) }
func (plain) drawing(lines string) string  { return lines }
func (plain) cell(text string) string      { return printable.Short(printable.Text(text)) }

// tableRenderer draws no lines at all: white space alone sets the columns apart.
func (plain) tableRenderer() tw.Renderer {
	return renderer.NewBlueprint(tw.Rendition{
		Borders:  tw.BorderNone,
		Symbols:  tw.NewSymbols(tw.StyleNone),
		Settings: tw.Settings{Separators: tw.SeparatorsNone, Lines: tw.LinesNone},
	})
}

// wrap breaks lines only at spaces, so a word that is longer than a line stays whole.
func wrap(paragraph string) string {
	var out strings.Builder
	width := 0
	for word := range strings.SplitSeq(paragraph, " ") {
		length := utf8.RuneCountInString(word)
		switch {
		case width > 0 && width+1+length > lineWidth:
			out.WriteString("\n")
			width = 0
		case width > 0:
			out.WriteString(" ")
			width++
		}
		out.WriteString(word)
		width += length
	}
	return out.String() + "\n"
}
