package academic

import (
	"encoding/xml"
	"errors"
	"io"
	"regexp"

	"github.com/pathtune/pathtune/internal/base/textfile"
	"github.com/pathtune/pathtune/trace/internal/ingest"
)

var gxlStart = regexp.MustCompile(`(?s)^(<[?!].*)?<gxl\b`)

// IsGXL reports whether a text begins like a file in the Graph eXchange Language.
func IsGXL(head []byte) bool { return gxlStart.Match(head) }

// gxlElement is a <node>, an <edge>, or an <attr> of one of them or of the graph.
type gxlElement struct {
	XMLName xml.Name
	ID      string       `xml:"id,attr"`
	From    string       `xml:"from,attr"`
	To      string       `xml:"to,attr"`
	Attrs   []gxlElement `xml:"attr"`

	// An <attr> has a name, and one child such as <int> or <string> that holds its value.
	Name  string `xml:"name,attr"`
	Value struct {
		Text string `xml:",chardata"`
	} `xml:",any"`
}

// ReadGXL reads Sinnen's GXL. Its DOCTYPE is never fetched.
func ReadGXL(path string, text []byte) (*ingest.Result, error) {
	d := newDraft(path)
	decoder, source := textfile.NewXML(text)
	currentLine := func() int {
		line, _ := source.InputPos()
		return line
	}

	for {
		token, err := decoder.Token()
		if errors.Is(err, io.EOF) {
			return d.finish()
		}
		if err != nil {
			return nil, d.errorAt(currentLine(), "not valid GXL: %v", err)
		}
		start, isStart := token.(xml.StartElement)
		if !isStart || !isGXLElement(start.Name.Local) {
			continue
		}

		line := currentLine()
		var element gxlElement
		if err := decoder.DecodeElement(&element, &start); err != nil {
			return nil, d.errorAt(currentLine(), "not valid GXL: %v", err)
		}
		if err := d.addGXLElement(element, line); err != nil {
			return nil, err
		}
	}
}

func isGXLElement(tag string) bool {
	return tag == "node" || tag == "edge" || tag == "attr"
}

func (d *draft) addGXLElement(element gxlElement, line int) error {
	tag := element.XMLName.Local
	var given attributes
	for _, attr := range element.Attrs {
		if err := given.set(attr.Name, attr.Value.Text); err != nil {
			return d.errorAt(line, "%s %s: %v", tag, element.ID, err)
		}
	}

	switch tag {
	case "node":
		d.define(element.ID, line, given)
	case "edge":
		from := d.mention(element.From, line)
		to := d.mention(element.To, line)
		d.addEdge(from, to, given)
	case "attr":
		d.setGraphAttribute(element.Name, element.Value.Text)
	}
	return nil
}
