package html

import (
	"fmt"
	"html/template"
	"strings"

	"github.com/pathtune/pathtune/internal/base/numeric"
	"github.com/pathtune/pathtune/internal/report/document"
)

// anchors has the id of the element for each document.Code, by its name.
type anchors map[string]string

func anchorsIn(doc *document.Document) anchors {
	found := anchors{}
	for _, block := range doc.Blocks {
		figure, _ := block.(document.Flame)
		for _, code := range figure.Code {
			found[code.Name] = fmt.Sprintf("code-%d", len(found))
		}
	}
	return found
}

// Anchor is empty if the page says nothing of that name's code.
func (a anchors) Anchor(name string) string { return a[name] }

// flame adds the measures that the template needs to draw a flame graph without a script.
type flame struct {
	document.Flame
	anchors
}

// frame is one within its caller.
type frame struct {
	document.Frame
	// Widths sets a variable for each measure to the frame's share of its caller.
	Widths template.CSS
	Anchor string
	Inner  []frame
}

// Top returns the frame for the whole run.
func (f *flame) Top() frame { return f.frameOf(f.Root, f.Root) }

func (f *flame) frameOf(source, caller document.Frame) frame {
	var widths strings.Builder
	for measure, value := range source.Values {
		fmt.Fprintf(&widths, "--m%d:%.3f%%;", measure, 100*numeric.Ratio(value, caller.Values[measure]))
	}
	own := frame{Frame: source, Widths: template.CSS(widths.String()), Anchor: f.Anchor(source.CodeName)}
	for _, callee := range source.Callees {
		own.Inner = append(own.Inner, f.frameOf(callee, source))
	}
	return own
}
