package html

import (
	"html/template"

	"github.com/pathtune/pathtune/internal/report/document"
)

// nameTable holds each name once, and knows how many bytes they take in the page.
type nameTable struct {
	types     []document.Key
	names     []string
	typeIndex map[document.Key]int
	nameIndex map[string]int
	bytes     int
}

func newNameTable() *nameTable {
	return &nameTable{typeIndex: map[document.Key]int{}, nameIndex: map[string]int{}}
}

func (n *nameTable) indexOfType(key document.Key) int {
	if _, isKnown := n.typeIndex[key]; !isKnown {
		n.typeIndex[key] = len(n.types)
		n.types = append(n.types, labelled(key))
		n.bytes += bytesInPage(label(key.Name))
	}
	return n.typeIndex[key]
}

func (n *nameTable) indexOf(name string) int {
	name = label(name)
	if _, isKnown := n.nameIndex[name]; !isKnown {
		n.nameIndex[name] = len(n.names)
		n.names = append(n.names, name)
		n.bytes += bytesInPage(name)
	}
	return n.nameIndex[name]
}

// indexOfFunction keeps document.None.
func (n *nameTable) indexOfFunction(chart document.Panel, function int) int {
	if function == document.None {
		return document.None
	}
	return n.indexOf(chart.Function(function))
}

// bytesInPage counts a name as it is escaped: JSON in a page spells <, > and & with six bytes each.
func bytesInPage(name string) int {
	const quotesAndKeys = 24
	return len(template.JSEscapeString(name)) + quotesAndKeys
}
