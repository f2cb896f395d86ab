package taskgraph

import (
	"github.com/pathtune/pathtune/internal/flat"
	"github.com/pathtune/pathtune/internal/graph"
)

// Assemble makes a graph of arrays that are in topological order already.
//
// Deprecated: Use Compile.
func Assemble(calls CallTree, processors []string, edges *flat.Edges, work *flat.Work) (*Graph, error) {
	return graph.Assemble[Graph](calls, graph.Arrays{Edges: &edges.Edges, Work: flat.Typed(work), Processors: processors})
}

// Arrays returns the graph's arrays, which must not be changed.
//
// Deprecated: Use Edges and Work.
func (g *Graph) Arrays() (*flat.Edges, *flat.Work) {
	return &flat.Edges{Edges: *g.edges()}, flat.Untyped(g.work())
}

// Variant returns a graph of the same tasks with other calls, edges or work.
//
// Deprecated: Change what Decompile returns, and Compile that.
func (g *Graph) Variant(calls CallTree, edges *flat.Edges, work *flat.Work) *Graph {
	return graph.Variant(g, calls, &edges.Edges, flat.Typed(work))
}

// Critical returns a longest path of the unchanged run.
//
// Deprecated: Use Types.CriticalPath.
func (g *Graph) Critical() *flat.Critical { return (*flat.Critical)(graph.Of(g).Critical()) }
