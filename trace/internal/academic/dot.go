package academic

import (
	"bytes"
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"gonum.org/v1/gonum/graph/formats/dot"
	"gonum.org/v1/gonum/graph/formats/dot/ast"

	"github.com/pathtune/pathtune/internal/base/textfile"
	"github.com/pathtune/pathtune/trace/internal/ingest"
)

var (
	dotPosition = regexp.MustCompile(`line[ =](\d+)`)
	dotEscapes  = strings.NewReplacer(`\"`, `"`, `\\`, `\`, "\\\n", "")
)

// ReadDOT reads a directed graph whose nodes have a weight, or DAGGEN's size. The path is for messages.
func ReadDOT(path string, text []byte) (*ingest.Result, error) {
	if err := textfile.CheckDOT(path, text); err != nil {
		return nil, err
	}
	text = []byte(textfile.WithLF(text) + "\n")
	file, err := dot.ParseBytes(text)
	if err != nil {
		line := "1"
		if match := dotPosition.FindStringSubmatch(err.Error()); match != nil {
			line = match[1]
		} else if before, _, found := strings.Cut(err.Error(), ":"); found && strings.Trim(before, "0123456789") == "" {
			line = before
		}
		return nil, fmt.Errorf("%s:%s: not valid DOT: look for a missing bracket, a comma between nodes, or a number like 1e-3 without quotes", path, line)
	}
	r := dotReader{graph: newGraph(path), text: text}
	if len(file.Graphs) != 1 || !file.Graphs[0].Directed {
		return nil, r.errorAt(1, "the file must hold one digraph")
	}
	if _, err := r.statements(file.Graphs[0].Stmts, attributes{}, attributes{}); err != nil {
		return nil, err
	}
	for i, n := range r.nodes {
		if cmp.Or(n.time, n.weight, n.size) == nil {
			r.nodes[i].line = r.lineOf(n.id)
			break
		}
	}
	return r.result()
}

type dotReader struct {
	*graph
	text []byte
}

func unquote(id string) string {
	if len(id) >= 2 && id[0] == '"' {
		return dotEscapes.Replace(id[1 : len(id)-1])
	}
	return id
}

// lineOf finds the first line that has a word, since the parser keeps no positions.
func (r dotReader) lineOf(word string) int {
	const longest = 1000
	if len(word) > longest {
		return 1
	}
	at := regexp.MustCompile(`(?m)(^|[\s"{;>=])` + regexp.QuoteMeta(strings.ToValidUTF8(word, "")) + `($|[\s"\[;,\]-])`).FindIndex(r.text)
	if at == nil {
		return 1
	}
	return 1 + bytes.Count(r.text[:at[0]+1], []byte("\n"))
}

func (r dotReader) apply(to *attributes, what string, attrs []*ast.Attr) error {
	for _, attr := range attrs {
		if err := to.set(unquote(attr.Key), unquote(attr.Val)); err != nil {
			return r.errorAt(r.lineOf(unquote(attr.Val)), "%s: %v", what, err)
		}
	}
	return nil
}

// statements reads a graph or a subgraph with the defaults that hold there, and returns the nodes that it names.
func (r dotReader) statements(statements []ast.Stmt, nodeDefaults, edgeDefaults attributes) (named []int, err error) {
	vertex := func(v ast.Vertex) ([]int, error) {
		if sub, ok := v.(*ast.Subgraph); ok {
			return r.statements(sub.Stmts, nodeDefaults, edgeDefaults)
		}
		known := len(r.nodes)
		index := r.node(unquote(v.(*ast.Node).ID), 0)
		if index == known {
			r.nodes[index].attributes = nodeDefaults
		}
		return []int{index}, nil
	}
	for _, statement := range statements {
		var nodes []int
		switch s := statement.(type) {
		case *ast.NodeStmt:
			if nodes, err = vertex(s.Node); err == nil {
				err = r.apply(&r.nodes[nodes[0]].attributes, "task "+s.Node.ID, s.Attrs)
			}
		case *ast.EdgeStmt:
			nodes, err = r.chain(s, edgeDefaults, vertex)
		case *ast.Subgraph:
			nodes, err = vertex(s)
		case *ast.Attr:
			r.readGraphAttributes([]*ast.Attr{s})
		case *ast.AttrStmt:
			switch s.Kind {
			case ast.NodeKind:
				err = r.apply(&nodeDefaults, "node", s.Attrs)
			case ast.EdgeKind:
				err = r.apply(&edgeDefaults, "edge", s.Attrs)
			default:
				r.readGraphAttributes(s.Attrs)
			}
		}
		if named = append(named, nodes...); err != nil {
			return nil, err
		}
	}
	return named, nil
}

func (r dotReader) readGraphAttributes(attrs []*ast.Attr) {
	whole := attributes{processors: r.processors}
	for _, attr := range attrs {
		_ = whole.set(unquote(attr.Key), unquote(attr.Val)) // a graph's size is its drawing's, and need be no number
	}
	r.processors = whole.processors
}

// chain reads edges such as a -> {b c} -> d.
func (r dotReader) chain(s *ast.EdgeStmt, a attributes, vertex func(ast.Vertex) ([]int, error)) ([]int, error) {
	if err := r.apply(&a, "an edge", s.Attrs); err != nil {
		return nil, err
	}
	sources, err := vertex(s.From)
	named := slices.Clone(sources)
	for edge := s.To; edge != nil && err == nil; edge = edge.To {
		var targets []int
		targets, err = vertex(edge.Vertex)
		if len(r.edges)+len(sources)*len(targets) > textfile.MostDOTEdges {
			return nil, r.errorAt(1, "the graph is over the limit of 2 million edges for DOT")
		}
		for _, from := range sources {
			for _, to := range targets {
				r.edge(from, to, a)
			}
		}
		sources, named = targets, append(named, targets...)
	}
	return named, err
}
