package workflow

import (
	"html"
	"regexp"
	"slices"
	"strings"

	"gonum.org/v1/gonum/graph/formats/dot"
	"gonum.org/v1/gonum/graph/formats/dot/ast"
)

// drawing is what nextflow -with-dag writes: processes, with channels and operators between them.
// It may be DOT, Mermaid, or an HTML page with Mermaid or Cytoscape in it.
type drawing struct {
	nodes   []drawnNode         // those that may be processes
	sources map[string][]string // by the id of a node, the ids of those with an arrow to it
	// isMerged has the ids of the nodes that may stand for several operators. Unless dag.verbose is set, Nextflow's Mermaid
	// draws all operators that are connected as one circle, which hides which of its inputs lead to which outputs.
	isMerged map[string]bool
}

type drawnNode struct {
	id        string
	label     string
	workflows []string // those around it, from the outermost
	shape     shape
}

// fullName is the name that a trace has for the process, as in "MAIN:QC:TRIM".
func (n drawnNode) fullName() string {
	return strings.Join(append(slices.Clone(n.workflows), n.label), ":")
}

// shape tells processes from other nodes in Mermaid. In the other spellings every node is boxed.
type shape uint8

const (
	boxed   shape = iota // v0[TRIM]
	rounded              // v0([TRIM])
)

var (
	mermaidStart  = regexp.MustCompile(`(?m)(^|>)\s*(flowchart|graph)\s+(TB|TD|LR|RL|BT)\b`)
	mermaidNode   = regexp.MustCompile(`^\s*(\w+)\s*(?:(\(?)\[(.*)\])?`)
	mermaidCircle = regexp.MustCompile(`^\s*\w+\s*\(\([ "]*\)\)`)
	mermaidArrow  = regexp.MustCompile(`-->\s*(\|[^|]*\|)?`)

	cytoscapeProcess = regexp.MustCompile(`id:\s*'(\w+)',\s*label:\s*'([^']*)'\s*\},\s*classes:\s*'PROCESS'`)
	cytoscapeEdge    = regexp.MustCompile(`source:\s*'(\w+)',\s*target:\s*'(\w+)'`)

	// dotOperator matches the way in which Nextflow draws an operator or a channel in DOT.
	dotOperator = regexp.MustCompile(`(?m)^\s*"?\w+"? *\[.*\b(xlabel=|shape=point)`)
)

// IsDAG reports whether a text begins like a Nextflow DAG, which has no times and so cannot be advised on by itself.
func IsDAG(head []byte) bool {
	text := string(head)
	if mermaidStart.MatchString(text) || strings.Contains(text, "cytoscape(") {
		return true
	}
	// A task graph in DOT may be drawn alike, but it has weights.
	return dotOperator.MatchString(text) && !strings.Contains(strings.ToLower(text), "weight")
}

// parseDrawing returns a drawing without nodes for a text that is in none of the spellings.
func parseDrawing(text string) *drawing {
	d := &drawing{sources: map[string][]string{}, isMerged: map[string]bool{}}
	if header := mermaidStart.FindStringIndex(text); header != nil {
		// In a page, the diagram ends at the next closing tag.
		diagram, _, _ := strings.Cut(text[header[1]:], "</")
		d.readMermaid(html.UnescapeString(diagram))
	} else if cytoscapeProcess.MatchString(text) {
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
		switch statement := statement.(type) {
		case *ast.Subgraph:
			d.readDOT(statement.Stmts)
		case *ast.NodeStmt:
			if label := labelIn(statement.Attrs); label != "" {
				d.nodes = append(d.nodes, drawnNode{id: unquoted(statement.Node.ID), label: label})
			}
		case *ast.EdgeStmt:
			from := statement.From
			for edge := statement.To; edge != nil; edge = edge.To {
				d.connect(unquoted(from.String()), unquoted(edge.Vertex.String()))
				from = edge.Vertex
			}
		}
	}
}

func labelIn(attributes []*ast.Attr) string {
	for _, attribute := range attributes {
		if attribute.Key == "label" {
			return unquoted(attribute.Val)
		}
	}
	return ""
}

func (d *drawing) readCytoscape(text string) {
	for _, match := range cytoscapeProcess.FindAllStringSubmatch(text, -1) {
		d.nodes = append(d.nodes, drawnNode{id: match[1], label: match[2]})
	}
	for _, match := range cytoscapeEdge.FindAllStringSubmatch(text, -1) {
		d.connect(match[1], match[2])
	}
}

// readMermaid reads a flowchart, in which each workflow is a block from "subgraph TITLE" to "end".
func (d *drawing) readMermaid(text string) {
	// For each open block, and for the flowchart itself, the workflows around its nodes.
	blocks := [][]string{nil}
	for line := range strings.Lines(text) {
		line = strings.TrimSpace(line)
		workflows := blocks[len(blocks)-1]
		title, opensBlock := strings.CutPrefix(line, "subgraph ")
		switch {
		case opensBlock:
			blocks = append(blocks, workflowsInside(workflows, unquoted(title)))
		case line == "end":
			blocks = blocks[:max(1, len(blocks)-1)]
		default:
			d.readMermaidChain(line, workflows)
		}
	}
}

// readMermaidChain reads a line of nodes with arrows between them, such as "v0([TRIM]) --> v1".
func (d *drawing) readMermaidChain(line string, workflows []string) {
	previous := ""
	for _, part := range mermaidArrow.Split(line, -1) {
		match := mermaidNode.FindStringSubmatch(part)
		if match == nil {
			return
		}
		node := drawnNode{id: match[1], label: unquoted(match[3]), workflows: workflows}
		if match[2] == "(" {
			node.shape = rounded
		}

		if mermaidCircle.MatchString(part) {
			d.isMerged[node.id] = true
		}
		if node.label != "" {
			d.nodes = append(d.nodes, node)
		}
		if previous != "" {
			d.connect(previous, node.id)
		}
		previous = node.id
	}
}

// workflowsInside reads a block's title. That is a workflow's own name, or has its full name first, as in "OUTER:INNER [INNER]".
func workflowsInside(outer []string, title string) []string {
	name, _, _ := strings.Cut(title, " [")
	switch {
	case name == "":
		return outer
	case strings.Contains(name, ":"):
		return strings.Split(name, ":")
	}
	return append(slices.Clone(outer), name)
}
