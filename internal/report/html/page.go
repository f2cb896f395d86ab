package html

import (
	"io"
	"path/filepath"
	"slices"
	"strings"

	"github.com/pathtune/pathtune/internal/report/document"
)

// Header says what a page is.
type Header struct {
	// Title is the command, Subject names its input, and Flags are those that it was given.
	Title   string
	Subject string
	Flags   string
	// Paths are the user's files. Since a page gets sent around, it shows them without their folders.
	Paths []string
}

// page is what the template takes.
type page struct {
	Header
	assets
	Blocks []block
}

// block has one of its fields set, since a template has no type switch.
type block struct {
	Verdict   string
	Heading   string
	Paragraph string
	Aside     string
	Alert     string
	List      []string
	Tiles     document.Tiles
	Table     *document.Table
	Bars      *bars
	Plots     document.Plots
	Sliders   *document.Sliders
	Timeline  *timeline
}

// Write writes a document as a page, with all that it needs.
func Write(w io.Writer, header Header, doc *document.Document) error {
	paths := newPathShortener(header.Paths)
	header.Flags = paths.inText(header.Flags)

	whole := page{Header: header, assets: loadAssets()}
	for _, source := range doc.Blocks {
		whole.Blocks = append(whole.Blocks, blocksOf(source, paths)...)
	}
	return pageTemplate().Execute(w, whole)
}

// blocksOf returns one block for most kinds, two for a timeline with a note, and none for a drawing.
func blocksOf(source document.Block, paths pathShortener) []block {
	switch source := source.(type) {
	case document.Deferred:
		return blocksOf(source(), paths)
	case document.Verdict:
		return []block{{Verdict: string(source)}}
	case document.Heading:
		return []block{{Heading: string(source)}}
	case document.Paragraph:
		return []block{{Paragraph: paths.inText(string(source))}}
	case document.Aside:
		return []block{{Aside: paths.inText(string(source))}}
	case document.Alert:
		return []block{{Alert: paths.inText(string(source))}}
	case document.List:
		return []block{{List: paths.inList(source)}}
	case document.ShareLists:
		return paths.inShareLists(source)
	case document.Tiles:
		return []block{{Tiles: source}}
	case document.Table:
		return []block{{Table: new(paths.inTable(source))}}
	case document.Bars:
		return []block{{Bars: &bars{paths.inBars(source)}}}
	case document.Plots:
		return []block{{Plots: source}}
	case document.Sliders:
		return []block{{Sliders: &source}}
	case document.Timeline:
		return timelineBlocks(source)
	}
	return nil
}

func timelineBlocks(source document.Timeline) []block {
	packed := packTimeline(source)
	note := source.Note
	if packed.Bins == 0 && source.NoteOnSpans != "" {
		note = source.NoteOnSpans
	}
	if note == "" {
		return []block{{Timeline: packed}}
	}
	return []block{{Timeline: packed}, {Aside: note}}
}

// pathShortener replaces each of some paths by its last part. It changes only copies.
type pathShortener struct{ replacer *strings.Replacer }

func newPathShortener(paths []string) pathShortener {
	var pairs []string
	for _, path := range paths {
		path = filepath.Clean(path)
		if filepath.Dir(path) != "." {
			pairs = append(pairs, path, filepath.Base(path))
		}
	}
	return pathShortener{strings.NewReplacer(pairs...)}
}

func (s pathShortener) inText(text string) string { return s.replacer.Replace(text) }

func (s pathShortener) inList(texts []string) []string {
	shortened := make([]string, len(texts))
	for i, text := range texts {
		shortened[i] = s.inText(text)
	}
	return shortened
}

func (s pathShortener) inShareLists(lists document.ShareLists) (blocks []block) {
	for _, list := range lists {
		var items []string
		for _, item := range list.Items {
			items = append(items, item.Share+": "+item.Text)
		}
		blocks = append(blocks, block{Paragraph: s.inText(list.Title)}, block{List: s.inList(items)})
	}
	return blocks
}

func (s pathShortener) inTable(table document.Table) document.Table {
	table.Rows = slices.Clone(table.Rows)
	for i, row := range table.Rows {
		table.Rows[i] = s.inList(row)
	}
	return table
}

func (s pathShortener) inBars(figure document.Bars) document.Bars {
	figure.Rows = slices.Clone(figure.Rows)
	for i, row := range figure.Rows {
		figure.Rows[i].Label = s.inText(row.Label)
	}
	return figure
}
