package report

import (
	"bytes"
	"fmt"
	"io"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/olekukonko/tablewriter"
	"github.com/olekukonko/tablewriter/renderer"
	"github.com/olekukonko/tablewriter/tw"

	"github.com/pathtune/pathtune/internal/base/printable"
	"github.com/pathtune/pathtune/internal/base/units"
	page "github.com/pathtune/pathtune/internal/report/html"
)

const (
	lineWidth    = 100
	longestTable = 30
)

// document is a result for people: paragraphs and tables, written as plain text, as Markdown or as a page.
type Document struct {
	blocks []block
	// command goes before a flag that is another command's.
	command string
}

type block struct {
	paragraph string
	isTitle   bool
	table     *table
	drawing   string            // not on a page
	figure    func() page.Block // only on a page
}

type table struct {
	header      []string
	textColumns int // the first ones; the rest hold numbers
	rows        [][]string
}

func (d *Document) Say(format string, args ...any) {
	d.blocks = append(d.blocks, block{paragraph: fmt.Sprintf(format, args...)})
}

// title is a paragraph that a page makes a heading.
func (d *Document) Title(text string) {
	d.blocks = append(d.blocks, block{paragraph: text, isTitle: true})
}

// draw adds lines that must stay as they are.
func (d *Document) draw(lines string) { d.blocks = append(d.blocks, block{drawing: lines}) }

// show adds a table of count rows, or of the first ones with a word on the rest.
func (d *Document) show(header []string, textColumns, count int, row func(i int) []string) {
	d.ShowAll(header, textColumns, min(count, longestTable), row)
	if count > longestTable {
		d.Say("%s left out; %s--format json has them all.", units.Count(count-longestTable, "more row"), d.command)
	}
}

func (d *Document) ShowAll(header []string, textColumns, count int, row func(i int) []string) {
	t := &table{header: slices.Clone(header), textColumns: textColumns}
	for i := range count {
		t.rows = append(t.rows, row(i))
	}
	for column := textColumns - 1; column > 0; column-- { // as with Source, for a graph that has none
		if !slices.ContainsFunc(t.rows, func(row []string) bool { return row[column] != "" }) {
			t.header, t.textColumns = slices.Delete(t.header, column, column+1), t.textColumns-1
			for i := range t.rows {
				t.rows[i] = slices.Delete(t.rows[i], column, column+1)
			}
		}
	}
	d.blocks = append(d.blocks, block{table: t})
}

func (d *Document) write(w io.Writer, markdown bool) error {
	var out bytes.Buffer
	for i, b := range slices.DeleteFunc(d.blocks, func(b block) bool { return b.figure != nil }) {
		if i > 0 {
			out.WriteString("\n")
		}
		switch {
		case b.drawing != "" && markdown:
			out.WriteString("    " + strings.ReplaceAll(strings.TrimSuffix(b.drawing, "\n"), "\n", "\n    ") + "\n")
		case b.drawing != "":
			out.WriteString(b.drawing)
		case b.table == nil && markdown:
			out.WriteString(markdownText(b.paragraph) + "\n")
		case b.table == nil:
			out.WriteString(wrap(printable.Text(b.paragraph)))
		default:
			if err := b.table.write(&out, markdown); err != nil {
				return err
			}
		}
	}
	_, err := out.WriteTo(w)
	return err
}

func (t *table) write(out *bytes.Buffer, markdown bool) error {
	alignment := slices.Repeat([]tw.Align{tw.AlignRight}, len(t.header))
	copy(alignment, slices.Repeat([]tw.Align{tw.AlignLeft}, t.textColumns))
	options := []tablewriter.Option{tablewriter.WithHeaderAutoFormat(tw.Off), tablewriter.WithAlignment(alignment),
		tablewriter.WithHeaderAutoWrap(tw.WrapNone), tablewriter.WithRowAutoWrap(tw.WrapNone)}
	clean := func(cell string) string { return printable.Short(printable.Text(cell)) }
	if markdown {
		options, clean = append(options, tablewriter.WithRenderer(renderer.NewMarkdown())), markdownText
	} else {
		options = append(options, tablewriter.WithRenderer(renderer.NewBlueprint(tw.Rendition{
			Borders: tw.BorderNone, Symbols: tw.NewSymbols(tw.StyleNone), Settings: tw.Settings{Separators: tw.SeparatorsNone, Lines: tw.LinesNone},
		})))
	}
	var drawn strings.Builder
	writer := tablewriter.NewTable(&drawn, options...)
	writer.Header(t.header)
	for _, row := range t.rows {
		for i, cell := range row {
			row[i] = clean(cell)
		}
		if err := writer.Append(row); err != nil {
			return err
		}
	}
	err := writer.Render()
	for line := range strings.Lines(drawn.String()) {
		out.WriteString(strings.TrimRight(line, " \n") + "\n")
	}
	return err
}

var markdownMarks = strings.NewReplacer(`\`, `\\`, "`", "\\`", `*`, `\*`, `_`, `\_`, `[`, `\[`, `]`, `\]`, `|`, `\|`,
	`~`, `\~`, `$`, `\$`, `#`, `\#`, `<`, `&lt;`, `>`, `&gt;`, `&`, `&amp;`)

func markdownText(text string) string { return markdownMarks.Replace(printable.Text(text)) }

func wrap(paragraph string) string {
	var out strings.Builder
	width := 0
	for word := range strings.SplitSeq(paragraph, " ") {
		length := utf8.RuneCountInString(word)
		if width > 0 && width+1+length > lineWidth {
			out.WriteString("\n")
			width = 0
		} else if width > 0 {
			out.WriteString(" ")
			width++
		}
		out.WriteString(word)
		width += length
	}
	return out.String() + "\n"
}
