package workflow

import (
	"html"
	"regexp"
	"slices"
	"strings"

	"gonum.org/v1/gonum/graph/formats/dot"
	"gonum.org/v1/gonum/graph/formats/dot/ast"
)

// drawing is a Nextflow DAG in any of its spellings: processes, with channels and operators between them.
type drawing struct {
	nodes   []node // those that may be processes
	sources map[string][]string
}

type node struct {
	id, label string
	within    []string // the workflows around it
	shape     shape
}

type shape uint8

const (
	boxed shape = iota
	rounded
)

var (
	mermaidStart = regexp.MustCompile(`(?m)(^|>)\s*(flowchart|graph)\s+(TB|TD|LR|RL|BT)\b`)
	dotMarks     = regexp.MustCompile(`(?m)^\s*"?\w+"? *\[.*\b(xlabel=|shape=point)`)
)

// IsDAG reports whether a text begins like a Nextflow DAG, which cannot be advised on by itself.
func IsDAG(head []byte) bool {
	return mermaidStart.Match(head) || strings.Contains(string(head), "cytoscape(") || dotMarks.Match(head) && !strings.Contains(strings.ToLower(string(head)), "weight")
}

func parseDrawing(text string) *drawing {
	d := &drawing{sources: map[string][]string{}}
	if at := mermaidStart.FindStringIndex(text); at != nil {
		diagram, _, _ := strings.Cut(text[at[1]:], "</")
		d.readMermaid(html.UnescapeString(diagram))
	} else if cytoscapeNode.MatchString(text) {
		d.readCytoscape(text)
	} else if file, err := dot.ParseString(text + "\n"); err == nil {
		d.readDOT(file.Graphs[0].Stmts)
	}
	return d
}

func (d *drawing) connect(from, to string) { d.sources[to] = append(d.sources[to], from) }

func unquoted(text string) string { return strings.Trim(text, `" `) }

// readDOT takes the nodes with a label for processes. Nextflow gives all others an empty one, or none.
func (d *drawing) readDOT(statements []ast.Stmt) {
	for _, statement := range statements {
		switch s := statement.(type) {
		case *ast.Subgraph:
			d.readDOT(s.Stmts)
		case *ast.NodeStmt:
			if i := slices.IndexFunc(s.Attrs, func(a *ast.Attr) bool { return a.Key == "label" }); i >= 0 && unquoted(s.Attrs[i].Val) != "" {
				d.nodes = append(d.nodes, node{id: unquoted(s.Node.ID), label: unquoted(s.Attrs[i].Val)})
			}
		case *ast.EdgeStmt:
			for from, edge := s.From, s.To; edge != nil; from, edge = edge.Vertex, edge.To {
				d.connect(unquoted(from.String()), unquoted(edge.Vertex.String()))
			}
		}
	}
}

var (
	cytoscapeNode = regexp.MustCompile(`id:\s*'(\w+)',\s*label:\s*'([^']*)'\s*\},\s*classes:\s*'PROCESS'`)
	cytoscapeEdge = regexp.MustCompile(`source:\s*'(\w+)',\s*target:\s*'(\w+)'`)
)

func (d *drawing) readCytoscape(text string) {
	for _, match := range cytoscapeNode.FindAllStringSubmatch(text, -1) {
		d.nodes = append(d.nodes, node{id: match[1], label: match[2]})
	}
	for _, match := range cytoscapeEdge.FindAllStringSubmatch(text, -1) {
		d.connect(match[1], match[2])
	}
}

var (
	mermaidNode  = regexp.MustCompile(`^\s*(\w+)\s*(?:(\(?)\[(.*)\])?`)
	mermaidArrow = regexp.MustCompile(`-->\s*(\|[^|]*\|)?`)
)

func (d *drawing) readMermaid(text string) {
	scopes := [][]string{nil}
	for line := range strings.Lines(text) {
		within := scopes[len(scopes)-1]
		if line = strings.TrimSpace(line); line == "end" {
			scopes = scopes[:max(1, len(scopes)-1)]
			continue
		} else if title, isScope := strings.CutPrefix(line, "subgraph "); isScope {
			scopes = append(scopes, scopeOf(within, unquoted(title)))
			continue
		}
		before := ""
		for _, part := range mermaidArrow.Split(line, -1) {
			match := mermaidNode.FindStringSubmatch(part)
			if match == nil {
				break
			}
			if n := (node{id: match[1], label: unquoted(match[3]), within: within}); n.label != "" {
				if match[2] != "" {
					n.shape = rounded
				}
				d.nodes = append(d.nodes, n)
			}
			if before != "" {
				d.connect(before, match[1])
			}
			before = match[1]
		}
	}
}

// scopeOf reads a subgraph's title: a workflow's own name, or as in "OUTER:INNER [INNER]" its whole one first.
func scopeOf(outer []string, title string) []string {
	name, _, _ := strings.Cut(title, " [")
	switch {
	case name == "":
		return outer
	case strings.Contains(name, ":"):
		return strings.Split(name, ":")
	}
	return append(slices.Clone(outer), name)
}
