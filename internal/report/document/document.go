package document

import "fmt"

// Document is read from the top. The zero value is empty and ready for use.
type Document struct {
	Blocks []Block
	// SparesFlags is set for a page whose sentences name no flag, since its Commands do.
	SparesFlags bool
}

// Block is a part of a document. It is one of the types of this package, and a renderer tells them apart by a type switch.
type Block interface{ isBlock() }

// Paragraph is plain prose.
type Paragraph string

// Heading opens a section. Text writes it as a paragraph.
type Heading string

// Alert is a paragraph that must not be missed.
type Alert string

// Drawing is lines of characters that must stay as they are, each with its line end. A page leaves it out.
type Drawing string

// Verdict is the sentence that a page opens with.
type Verdict string

// Aside is a remark on a figure, and so is only on a page.
type Aside string

// Hint tells how to work a figure, and so is left off paper.
type Hint string

// Commands are what to type for more than a page shows. They spare its sentences the flags.
type Commands []Command

// Command is one of the Commands. Text is prose, and Typed is set as code. One of the two is empty.
type Command struct{ Purpose, Text, Typed string }

// List is a page's list of sentences.
type List []string

// ShareLists stand together, without space between them.
type ShareLists []ShareList

// ShareList is a title, and below it some items that each begin with a share.
type ShareList struct {
	Title string
	Items []ShareItem
	// IsCode is set if the items are lines of source, which are cut off and not wrapped.
	IsCode bool
}

// ShareItem is an item of a ShareList.
type ShareItem struct{ Share, Text string }

// Tiles are a page's headline figures.
type Tiles []Tile

// Tile is a headline figure.
type Tile struct{ Label, Value string }

func (Paragraph) isBlock()  {}
func (Heading) isBlock()    {}
func (Alert) isBlock()      {}
func (Drawing) isBlock()    {}
func (Verdict) isBlock()    {}
func (Aside) isBlock()      {}
func (Hint) isBlock()       {}
func (Commands) isBlock()   {}
func (List) isBlock()       {}
func (ShareLists) isBlock() {}
func (Tiles) isBlock()      {}
func (Table) isBlock()      {}
func (Bars) isBlock()       {}
func (Plots) isBlock()      {}
func (Sliders) isBlock()    {}
func (Timeline) isBlock()   {}
func (Timelines) isBlock()  {}
func (Flame) isBlock()      {}

// Add appends a block.
func (d *Document) Add(block Block) { d.Blocks = append(d.Blocks, block) }

// Say adds a paragraph, unless the text is empty.
func (d *Document) Say(text string) {
	if text != "" {
		d.Add(Paragraph(text))
	}
}

// Flagged returns some words that name a flag, or in a document that spares flags the others.
func (d *Document) Flagged(words, others string) string {
	if d.SparesFlags {
		return others
	}
	return words
}

// Sayf adds a formatted paragraph.
func (d *Document) Sayf(format string, args ...any) { d.Say(fmt.Sprintf(format, args...)) }

// Asidef adds a formatted Aside.
func (d *Document) Asidef(format string, args ...any) { d.Add(Aside(fmt.Sprintf(format, args...))) }
