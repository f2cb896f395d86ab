package academic

import (
	"regexp"
	"strconv"
	"strings"

	"github.com/pathtune/pathtune/trace/internal/ingest"
)

var daggenStart = regexp.MustCompile(`(?i)^(\s|//.*)*NODE_COUNT\b`)

// IsDAGGEN reports whether a text begins like DAGGEN's own format.
func IsDAGGEN(head []byte) bool { return daggenStart.Match(head) }

// The types of DAGGEN's nodes.
const (
	daggenTask     = "COMPUTATION"
	daggenTransfer = "TRANSFER" // stands for an edge, from its parent to its one child
	daggenRoot     = "ROOT"     // a dummy before all tasks
	daggenEnd      = "END"      // a dummy after all tasks
)

// daggenNode is one line: "NODE id children type cost alpha".
type daggenNode struct {
	node
	kind     string
	children []string
}

type daggenReader struct {
	*draft
	inFileOrder []*daggenNode
	byID        map[string]*daggenNode
}

// ReadDAGGEN reads DAGGEN's own format: a line "NODE_COUNT n", and a line for each node.
func ReadDAGGEN(path string, text []byte) (*ingest.Result, error) {
	r := &daggenReader{draft: newDraft(path), byID: map[string]*daggenNode{}}

	statedCount := ""
	for line, words := range wordsByLine(text, "//") {
		if len(words) == 2 && strings.EqualFold(words[0], "NODE_COUNT") {
			statedCount = words[1]
			continue
		}
		if err := r.readNode(line, words); err != nil {
			return nil, err
		}
	}
	if count := len(r.inFileOrder); statedCount != strconv.Itoa(count) {
		return nil, r.errorAt(1, "NODE_COUNT is %q, and the file has %d nodes", statedCount, count)
	}

	for _, parent := range r.inFileOrder {
		if err := r.addEdgesFrom(parent); err != nil {
			return nil, err
		}
	}
	return r.finish()
}

func (r *daggenReader) readNode(line int, words []string) error {
	const (
		idColumn = 1 + iota
		childrenColumn
		typeColumn
		costColumn
		alphaColumn // may be absent
	)
	if len(words) <= costColumn || !strings.EqualFold(words[0], "NODE") || r.byID[words[idColumn]] != nil {
		return r.errorAt(line, `a line must be "NODE id children type cost alpha", with an id of its own`)
	}

	// Children are separated by commas, and a dash stands for none.
	isSeparator := func(c rune) bool { return c == ',' || c == '-' }
	read := &daggenNode{
		node:     node{id: words[idColumn], line: line},
		kind:     strings.ToUpper(words[typeColumn]),
		children: strings.FieldsFunc(words[childrenColumn], isSeparator),
	}
	err := read.set("size", words[costColumn])
	if err == nil && len(words) > alphaColumn {
		err = read.set("alpha", words[alphaColumn])
	}
	if err != nil {
		return r.errorAt(line, "node %s: %v", read.id, err)
	}

	switch read.kind {
	case daggenTask:
		r.define(read.id, line, read.attributes)
	case daggenTransfer, daggenRoot, daggenEnd:
	default:
		return r.errorAt(line, "the type %s is none of ROOT, COMPUTATION, TRANSFER and END", words[typeColumn])
	}
	r.inFileOrder = append(r.inFileOrder, read)
	r.byID[read.id] = read
	return nil
}

func (r *daggenReader) addEdgesFrom(parent *daggenNode) error {
	for _, id := range parent.children {
		child := r.byID[id]
		var transfer attributes
		if child != nil && child.kind == daggenTransfer && len(child.children) == 1 {
			transfer = child.attributes
			child = r.byID[child.children[0]]
		}
		if child == nil || child.kind == daggenTransfer {
			return r.errorAt(parent.line, "the child %s of node %s does not lead to one task", id, parent.id)
		}

		if parent.kind == daggenTask && child.kind == daggenTask {
			r.addEdge(r.nodeIndex[parent.id], r.nodeIndex[child.id], transfer)
		}
	}
	return nil
}
