package text

import (
	"io"
	"strings"

	"github.com/olekukonko/tablewriter"
	"github.com/olekukonko/tablewriter/tw"

	"github.com/pathtune/pathtune/internal/report/document"
)

// style is what differs between plain text and Markdown. Paragraphs and drawings come back with their last line end.
type style interface {
	paragraph(text string) string
	drawing(lines string) string
	cell(text string) string
	shareLists(lists document.ShareLists) string
	tableRenderer() tw.Renderer
}

// writeBlocks puts a blank line between blocks. It writes nothing unless all of them could be laid out.
func writeBlocks(w io.Writer, doc *document.Document, style style) error {
	var parts []string
	for _, block := range doc.Blocks {
		switch block := block.(type) {
		case document.Paragraph:
			parts = append(parts, style.paragraph(string(block)))
		case document.Heading:
			parts = append(parts, style.paragraph(string(block)))
		case document.Alert:
			parts = append(parts, style.paragraph(string(block)))
		case document.Drawing:
			parts = append(parts, style.drawing(string(block)))
		case document.ShareLists:
			parts = append(parts, style.shareLists(block))
		case document.Table:
			table, err := layOutTable(block, style)
			if err != nil {
				return err
			}
			parts = append(parts, table)
		}
	}
	_, err := io.WriteString(w, strings.Join(parts, "\n"))
	return err
}

func layOutTable(table document.Table, style style) (string, error) {
	alignment := make([]tw.Align, len(table.Header))
	for column := range alignment {
		alignment[column] = tw.AlignRight
		if column < table.TextColumns {
			alignment[column] = tw.AlignLeft
		}
	}

	var padded strings.Builder
	writer := tablewriter.NewTable(&padded,
		tablewriter.WithHeaderAutoFormat(tw.Off),
		tablewriter.WithAlignment(alignment),
		tablewriter.WithHeaderAutoWrap(tw.WrapNone),
		tablewriter.WithRowAutoWrap(tw.WrapNone),
		tablewriter.WithRenderer(style.tableRenderer()),
	)
	writer.Header(table.Header)
	for i, row := range table.Rows {
		cells := make([]string, len(row))
		for column, text := range row {
			cells[column] = style.cell(text)
		}
		cells[0] = table.Indent(i) + cells[0] + table.Note(i)
		if err := writer.Append(cells); err != nil {
			return "", err
		}
	}
	if err := writer.Render(); err != nil {
		return "", err
	}

	var trimmed strings.Builder
	for line := range strings.Lines(padded.String()) {
		trimmed.WriteString(strings.TrimRight(line, " \n") + "\n")
	}
	return trimmed.String(), nil
}
