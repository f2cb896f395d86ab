package academic

import (
	"bytes"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"gonum.org/v1/gonum/graph/formats/dot"
	"gonum.org/v1/gonum/graph/formats/dot/ast"

	"github.com/pathtune/pathtune/internal/base/textfile"
	"github.com/pathtune/pathtune/trace/internal/ingest"
)

// A DOT file may open with comments of three kinds.
var dotStart = regexp.MustCompile(`(?i)^(\s|(//|#).*|(?s:/\*.*?\*/))*(strict\s+)?(di)?graph\b[^,;{]*\{`)

// IsDOT reports whether a text begins like a graph for Graphviz.
func IsDOT(head []byte) bool { return dotStart.Match(head) }

// ReadDOT reads a directed graph whose nodes have a weight, or DAGGEN's size.
func ReadDOT(path string, text []byte) (*ingest.Result, error) {
	if err := textfile.CheckDOT(path, text); err != nil {
		return nil, err
	}
	text = []byte(textfile.WithLF(text) + "\n")
	file, err := dot.ParseBytes(text)
	if err != nil {
		const hint = "look for a missing bracket, a comma between nodes, or a number like 1e-3 without quotes"
		return nil, fmt.Errorf("%s:%s: not valid DOT: %s", path, lineOfSyntaxError(err), hint)
	}

	r := dotReader{draft: newDraft(path), text: text}
	if len(file.Graphs) != 1 || !file.Graphs[0].Directed {
		return nil, r.errorAt(1, "the file must hold one digraph")
	}
	if _, err := r.readBlock(file.Graphs[0].Stmts, dotDefaults{}); err != nil {
		return nil, err
	}

	// Finding a line means searching the text, so it is done only for the node that finish will refuse.
	lacksTime := func(task node) bool { return task.time() == nil }
	if index := slices.IndexFunc(r.nodes, lacksTime); index >= 0 {
		r.nodes[index].line = r.lineOf(r.nodes[index].id)
	}
	return r.finish()
}

// The parser's errors have their position only in their text, as "line 3", "line=3" or a leading "3:".
var lineInSyntaxError = regexp.MustCompile(`line[ =](\d+)`)

func lineOfSyntaxError(err error) string {
	if match := lineInSyntaxError.FindStringSubmatch(err.Error()); match != nil {
		return match[1]
	}
	prefix, _, hasColon := strings.Cut(err.Error(), ":")
	if hasColon && strings.Trim(prefix, "0123456789") == "" {
		return prefix
	}
	return "1"
}

// dotReader walks the parser's tree. Its read methods return the nodes that a piece names,
// since an edge to a subgraph is an edge to each of those.
type dotReader struct {
	*draft
	text []byte
}

// dotDefaults are set by statements such as "node [Weight=1]", and hold until the end of their block.
type dotDefaults struct {
	node attributes
	edge attributes
}

// readBlock reads the statements of a graph or a subgraph.
func (r dotReader) readBlock(statements []ast.Stmt, defaults dotDefaults) ([]int, error) {
	var named []int
	for _, statement := range statements {
		nodes, err := r.readStatement(statement, &defaults)
		if err != nil {
			return nil, err
		}
		named = append(named, nodes...)
	}
	return named, nil
}

func (r dotReader) readStatement(statement ast.Stmt, defaults *dotDefaults) ([]int, error) {
	switch statement := statement.(type) {
	case *ast.NodeStmt:
		index := r.readNode(statement.Node, *defaults)
		return []int{index}, r.apply(statement.Attrs, &r.nodes[index].attributes, "task "+statement.Node.ID)
	case *ast.EdgeStmt:
		return r.readEdges(statement, *defaults)
	case *ast.Subgraph:
		return r.readBlock(statement.Stmts, *defaults)
	case *ast.AttrStmt:
		return nil, r.readDefaults(statement, defaults)
	case *ast.Attr:
		r.setGraphAttribute(unquote(statement.Key), unquote(statement.Val))
	}
	return nil, nil
}

func (r dotReader) readDefaults(statement *ast.AttrStmt, defaults *dotDefaults) error {
	switch statement.Kind {
	case ast.NodeKind:
		return r.apply(statement.Attrs, &defaults.node, "node")
	case ast.EdgeKind:
		return r.apply(statement.Attrs, &defaults.edge, "edge")
	}
	for _, attr := range statement.Attrs {
		r.setGraphAttribute(unquote(attr.Key), unquote(attr.Val))
	}
	return nil
}

// readNode returns a node's index. A node takes the defaults that hold where it is first named.
func (r dotReader) readNode(name *ast.Node, defaults dotDefaults) int {
	id := unquote(name.ID)
	if index, isKnown := r.nodeIndex[id]; isKnown {
		return index
	}
	return r.define(id, 0, defaults.node)
}

// readEdgeEnd reads what stands on one side of an arrow.
func (r dotReader) readEdgeEnd(end ast.Vertex, defaults dotDefaults) ([]int, error) {
	if subgraph, isSubgraph := end.(*ast.Subgraph); isSubgraph {
		return r.readBlock(subgraph.Stmts, defaults)
	}
	return []int{r.readNode(end.(*ast.Node), defaults)}, nil
}

// readEdges reads a chain such as "a -> {b c} -> d".
func (r dotReader) readEdges(chain *ast.EdgeStmt, defaults dotDefaults) ([]int, error) {
	given := defaults.edge
	if err := r.apply(chain.Attrs, &given, "an edge"); err != nil {
		return nil, err
	}
	sources, err := r.readEdgeEnd(chain.From, defaults)
	if err != nil {
		return nil, err
	}

	named := slices.Clone(sources)
	for arrow := chain.To; arrow != nil; arrow = arrow.To {
		targets, err := r.readEdgeEnd(arrow.Vertex, defaults)
		if err != nil {
			return nil, err
		}
		if len(r.edges)+len(sources)*len(targets) > textfile.MostDOTEdges {
			return nil, r.errorAt(1, "the graph is over the limit of 2 million edges for DOT")
		}

		for _, from := range sources {
			for _, to := range targets {
				r.addEdge(from, to, given)
			}
		}
		named = append(named, targets...)
		sources = targets
	}
	return named, nil
}

// apply sets a list of attributes. The owner is what a message calls their node or edge.
func (r dotReader) apply(list []*ast.Attr, target *attributes, owner string) error {
	for _, attr := range list {
		value := unquote(attr.Val)
		if err := target.set(unquote(attr.Key), value); err != nil {
			return r.errorAt(r.lineOf(value), "%s: %v", owner, err)
		}
	}
	return nil
}

// lineOf finds the first line that has a word, since the parser keeps no positions.
func (r dotReader) lineOf(word string) int {
	const (
		longestWord = 1000 // a much longer one makes a pattern that is too large to compile
		wordStart   = `(?m)(^|[\s"{;>=])`
		wordEnd     = `($|[\s"\[;,\]-])`
	)
	if len(word) > longestWord {
		return 1
	}

	pattern := regexp.MustCompile(wordStart + regexp.QuoteMeta(strings.ToValidUTF8(word, "")) + wordEnd)
	match := pattern.FindIndex(r.text)
	if match == nil {
		return 1
	}
	// The match may begin with the line feed before the word.
	return 1 + bytes.Count(r.text[:match[0]+1], []byte("\n"))
}

var dotEscapes = strings.NewReplacer(`\"`, `"`, `\\`, `\`, "\\\n", "")

func unquote(id string) string {
	if len(id) >= 2 && id[0] == '"' {
		return dotEscapes.Replace(id[1 : len(id)-1])
	}
	return id
}
