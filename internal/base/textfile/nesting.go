package textfile

import (
	"bytes"
	"encoding/xml"
	"errors"
	"fmt"
	"io"
)

// deepestNesting is far beyond any real graph, and far within the stack of a parser that recurses.
const deepestNesting = 100

// MostDOTEdges is the limit for a DOT file. Its parser recurses along a chain of them.
const MostDOTEdges = 2_000_000

// CheckDOT refuses what the parser of DOT would overflow its stack on.
func CheckDOT(name string, text []byte) error {
	if bytes.Count(text, []byte("->"))+bytes.Count(text, []byte("--")) > MostDOTEdges {
		return fmt.Errorf("%s: the graph is over the limit of 2 million edges for DOT; a graph file takes more", name)
	}

	depth := 0
	isQuoted := false
	for i := 0; i < len(text); i++ {
		switch c := text[i]; {
		case c == '\\':
			i++
		case c == '"' || c == '\n':
			isQuoted = c == '"' && !isQuoted
		case c == '{' && !isQuoted:
			depth++
			if depth > deepestNesting {
				return fmt.Errorf("%s: braces are nested deeper than the limit of %d", name, deepestNesting)
			}
		case c == '}':
			depth = max(depth-1, 0)
		}
	}
	return nil
}

// XML reads the tokens of decoded text, and refuses deep nesting. No entity is expanded, and no DOCTYPE fetched.
type XML struct {
	*xml.Decoder
	depth int
}

// NewXML returns a decoder, and what it reads from, which knows the position.
func NewXML(text []byte) (*xml.Decoder, *XML) {
	source := &XML{Decoder: xml.NewDecoder(bytes.NewReader(text))}
	source.CharsetReader = func(_ string, decoded io.Reader) (io.Reader, error) { return decoded, nil }
	return xml.NewTokenDecoder(source), source
}

// Token returns the next token.
func (x *XML) Token() (xml.Token, error) {
	token, err := x.Decoder.Token()
	switch token.(type) {
	case xml.StartElement:
		x.depth++
	case xml.EndElement:
		x.depth--
	}
	if x.depth > deepestNesting {
		return nil, errors.New("elements are nested deeper than the limit of 100")
	}
	return token, err
}
