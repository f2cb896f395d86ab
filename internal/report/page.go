package report

import (
	"fmt"
	"path/filepath"
	"strings"

	page "github.com/pathtune/pathtune/internal/report/html"
	"github.com/pathtune/pathtune/trace"
)

// illustrate adds what only a page has, and is only worked out for one.
func (d *Document) illustrate(figure func() page.Block) {
	d.blocks = append(d.blocks, block{figure: figure})
}

func (d *Document) Put(b page.Block) { d.illustrate(func() page.Block { return b }) }

func (d *Document) heading(text string) { d.Put(page.Block{Heading: text}) }

func (d *Document) Aside(format string, args ...any) {
	d.Put(page.Block{Aside: fmt.Sprintf(format, args...)})
}

func (d *Document) listCaveats(caveats []string) {
	if len(caveats) > 0 {
		d.heading("Caveats")
		d.Put(page.Block{List: caveats})
	}
}

func sentencesOf(warnings []trace.Warning) (sentences []string) {
	for _, w := range warnings { // a message may begin with a name, which keeps its case
		sentences = append(sentences, "Warning: "+strings.TrimSuffix(messageOf(w), ".")+".")
	}
	return sentences
}

func (d *Document) writePage(out Output) error {
	p := page.Page{Title: out.Title, Subject: out.Subject, Flags: out.Flags}
	for _, b := range d.blocks {
		switch {
		case b.figure != nil:
			p.Blocks = append(p.Blocks, b.figure())
		case b.table != nil:
			p.Blocks = append(p.Blocks, page.Block{Table: &page.Table{Header: b.table.header, TextColumns: b.table.textColumns, Rows: b.table.rows}})
		case b.isTitle:
			p.Blocks = append(p.Blocks, page.Block{Heading: b.paragraph})
		case strings.HasPrefix(b.paragraph, unreliable):
			p.Blocks = append(p.Blocks, page.Block{Alert: b.paragraph})
		case b.paragraph != "":
			p.Blocks = append(p.Blocks, page.Block{Paragraph: b.paragraph})
		}
	}
	var pairs []string
	for _, path := range out.Paths {
		if path = filepath.Clean(path); filepath.Dir(path) != "." {
			pairs = append(pairs, path, filepath.Base(path))
		}
	}
	p.Reword(strings.NewReplacer(pairs...).Replace)
	return p.Write(out.Results)
}
