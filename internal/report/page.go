package report

import (
	"fmt"
	"path/filepath"
	"strings"

	"github.com/pathtune/pathtune/internal/page"
	"github.com/pathtune/pathtune/trace"
)

// illustrate adds what only a page has, and is only worked out for one.
func (d *document) illustrate(figure func() page.Block) {
	d.blocks = append(d.blocks, block{figure: figure})
}

func (d *document) put(b page.Block) { d.illustrate(func() page.Block { return b }) }

func (d *document) heading(text string) { d.put(page.Block{Heading: text}) }

func (d *document) aside(format string, args ...any) {
	d.put(page.Block{Aside: fmt.Sprintf(format, args...)})
}

func (d *document) listCaveats(caveats []string) {
	if len(caveats) > 0 {
		d.heading("Caveats")
		d.put(page.Block{List: caveats})
	}
}

func sentencesOf(warnings []trace.Warning) (sentences []string) {
	for _, w := range warnings { // a message may begin with a name, which keeps its case
		sentences = append(sentences, "Warning: "+strings.TrimSuffix(messageOf(w), ".")+".")
	}
	return sentences
}

func (d *document) writePage(out Output) error {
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
