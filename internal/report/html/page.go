package html

import (
	"io"
	"slices"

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
	// Groups are the blocks, of which a heading and what follows it stay on one sheet of paper.
	Groups       [][]block
	NeedsScripts bool
}

// block has one of its fields set, since a template has no type switch.
type block struct {
	Verdict   string
	Heading   string
	Paragraph string
	Aside     string
	Hint      string
	Alert     string
	List      []string
	Commands  document.Commands
	Tiles     document.Tiles
	Table     *table
	Bars      *bars
	Plots     document.Plots
	Sliders   *document.Sliders
	Timeline  *timeline
	Timelines *timelines
	Flame     *flame
	Code      *flame
}

func (b block) needsScripts() bool {
	return b.Plots != nil || b.Sliders != nil || b.Timeline != nil || b.Timelines != nil
}

// Write writes a document as a page, with all that it needs.
func Write(w io.Writer, header Header, doc *document.Document) error {
	maker := blockMaker{paths: newPathShortener(header.Paths), anchors: anchorsIn(doc)}
	header.Flags = maker.paths.inText(header.Flags)

	var blocks []block
	for _, source := range doc.Blocks {
		blocks = append(blocks, maker.blocksOf(source)...)
	}
	whole := page{Header: header, assets: loadAssets(), Groups: grouped(blocks)}
	whole.NeedsScripts = slices.ContainsFunc(blocks, block.needsScripts)
	return pageTemplate().Execute(w, whole)
}

// grouped joins each heading to the first block after it that is printed. Not every browser does that by itself.
func grouped(blocks []block) (groups [][]block) {
	isOpen := false
	for _, next := range blocks {
		if !isOpen {
			groups = append(groups, nil)
		}
		groups[len(groups)-1] = append(groups[len(groups)-1], next)
		isOpen = next.Heading != "" || isOpen && next.Hint != ""
	}
	return groups
}

type blockMaker struct {
	paths   pathShortener
	anchors anchors
}

// blocksOf returns one block for most kinds, several for lists of shares and for a flame graph, and none for a drawing.
func (m blockMaker) blocksOf(source document.Block) []block {
	paths := m.paths
	switch source := source.(type) {
	case document.Verdict:
		return []block{{Verdict: string(source)}}
	case document.Heading:
		return []block{{Heading: string(source)}}
	case document.Paragraph:
		return []block{{Paragraph: paths.inText(string(source))}}
	case document.Aside:
		return []block{{Aside: paths.inText(string(source))}}
	case document.Hint:
		return []block{{Hint: string(source)}}
	case document.Alert:
		return []block{{Alert: paths.inText(string(source))}}
	case document.List:
		return []block{{List: paths.inList(source)}}
	case document.Commands:
		return []block{{Commands: paths.inCommands(source)}}
	case document.ShareLists:
		return paths.inShareLists(source)
	case document.Tiles:
		return []block{{Tiles: source}}
	case document.Table:
		return []block{{Table: &table{Table: paths.inTable(source), anchors: m.anchors}}}
	case document.Bars:
		return []block{{Bars: &bars{paths.inBars(source)}}}
	case document.Plots:
		return []block{{Plots: source}}
	case document.Sliders:
		return []block{{Sliders: &source}}
	case document.Timeline:
		return []block{{Timeline: packTimeline(source, maxTimelineBytes)}}
	case document.Timelines:
		return []block{{Timelines: packTimelines(source)}}
	case document.Flame:
		figure := &flame{Flame: source, anchors: m.anchors}
		return []block{{Flame: figure}, {Code: figure}}
	}
	return nil
}

// table links the names in its rows to what the page says of their code.
type table struct {
	document.Table
	anchors
}
