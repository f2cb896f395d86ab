package text

import (
	"fmt"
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

func (plain) paragraph(text string) string { return wrap(printable.Text(text), 0) }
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

// shareLists sets all shares in one column.
func (p plain) shareLists(lists document.ShareLists) string {
	shareWidth := 0
	for _, list := range lists {
		for _, item := range list.Items {
			shareWidth = max(shareWidth, len(item.Share))
		}
	}

	var out strings.Builder
	for _, list := range lists {
		out.WriteString(p.paragraph(list.Title))
		for _, item := range list.Items {
			share := fmt.Sprintf(" %*s  ", shareWidth, item.Share)
			if list.IsCode {
				out.WriteString(cutOff(share + printable.Text(item.Text)))
			} else {
				out.WriteString(share + wrap(printable.Text(item.Text), len(share)))
			}
		}
	}
	return out.String()
}

func cutOff(line string) string {
	if runes := []rune(line); len(runes) > lineWidth {
		return string(runes[:lineWidth-1]) + "…\n"
	}
	return line + "\n"
}

// wrap breaks lines only at spaces, so a word that is longer than a line stays whole. The caller indents the first line.
func wrap(paragraph string, indent int) string {
	var out strings.Builder
	width := 0
	for word := range strings.SplitSeq(paragraph, " ") {
		length := utf8.RuneCountInString(word)
		switch {
		case width > 0 && indent+width+1+length > lineWidth:
			out.WriteString("\n" + strings.Repeat(" ", indent))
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
