package academic

import (
	"encoding/xml"
	"errors"
	"io"

	"github.com/pathtune/pathtune/internal/base/textfile"
	"github.com/pathtune/pathtune/trace/internal/ingest"
)

// gxlElement is a node, an edge, or an attribute of the graph.
type gxlElement struct {
	ID    string `xml:"id,attr"`
	From  string `xml:"from,attr"`
	To    string `xml:"to,attr"`
	Name  string `xml:"name,attr"`
	Value struct {
		Text string `xml:",chardata"`
	} `xml:",any"`
	Attrs []gxlElement `xml:"attr"`
}

// ReadGXL reads Sinnen's GXL. Its DOCTYPE is never fetched. The path is for messages.
func ReadGXL(path string, text []byte) (*ingest.Result, error) {
	g := newGraph(path)
	decoder, source := textfile.NewXML(text)
	var whole attributes
	for {
		token, err := decoder.Token()
		line, _ := source.InputPos()
		if errors.Is(err, io.EOF) {
			g.processors = whole.processors
			return g.result()
		}
		start, isStart := token.(xml.StartElement)
		kind := start.Name.Local
		var element gxlElement
		if isStart && (kind == "node" || kind == "edge" || kind == "attr") {
			err = decoder.DecodeElement(&element, &start)
		}
		if err != nil {
			line, _ = source.InputPos()
			return nil, g.errorAt(line, "not valid GXL: %v", err)
		}
		var own attributes
		for _, attr := range element.Attrs {
			if err := own.set(attr.Name, attr.Value.Text); err != nil {
				return nil, g.errorAt(line, "%s %s: %v", kind, element.ID, err)
			}
		}
		switch kind {
		case "node":
			index := g.node(element.ID, line)
			g.nodes[index].attributes = own
		case "edge":
			g.edge(g.node(element.From, line), g.node(element.To, line), own)
		case "attr":
			_ = whole.set(element.Name, element.Value.Text) // only the number of processors matters
		}
	}
}
