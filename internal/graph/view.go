package graph

import (
	"errors"
	"math"
	"sync"

	"github.com/pathtune/pathtune/internal/base/hidden"
)

// This file joins Arrays to the released type taskgraph.Graph. Package taskgraph imports this one, so its types cannot be
// named here. That is all that the type parameters are for: Graph is always taskgraph.Graph, and Calls taskgraph.CallTree.

// Body is the hidden part of a taskgraph.Graph.
type Body[Calls any] struct {
	Arrays
	Calls Calls
}

// view is a *taskgraph.Graph.
type view[Graph, Calls any] interface {
	*Graph
	hidden.Owner[Body[Calls]]
}

// Of returns the arrays of a *taskgraph.Graph.
func Of[Calls any](g hidden.Owner[Body[Calls]]) *Arrays { return &hidden.Of(g).Arrays }

// Assemble makes a graph of arrays that are in topological order already. Call it as
//
//	graph.Assemble[taskgraph.Graph](calls, arrays)
func Assemble[Graph any, View view[Graph, Calls], Calls any](calls Calls, arrays Arrays) (*Graph, error) {
	longestArray := max(len(arrays.Edges.Processor), len(arrays.Edges.From), len(arrays.Work.Key), len(arrays.Work.Total))
	if longestArray > math.MaxInt32 {
		return nil, errors.New("the graph is too large: the limit is 2,147,483,647 tasks, edges or pieces of work")
	}
	if arrays.Locations == nil {
		arrays.Locations = make([]Location, len(arrays.Processors))
	}

	g := View(new(Graph))
	body := hidden.Of[Body[Calls]](g)
	body.Arrays = arrays
	body.Calls = calls
	body.transferLimits = &transferLimits{}
	body.critical = &foundPath{}
	body.positions = sync.OnceValue(body.findPositions)
	return g, nil
}

// Variant returns a *taskgraph.Graph with the same tasks as g, and other calls, edges or work.
func Variant[Graph any, View view[Graph, Calls], Calls any](g View, calls Calls, edges *Edges, work *Work) *Graph {
	variant := View(new(Graph))
	body := hidden.Of[Body[Calls]](variant)
	body.Arrays = hidden.Of[Body[Calls]](g).Arrays

	if body.Stretches != nil && (edges != body.Edges || work != body.Work) {
		panic("an outline can only be given other calls, since its stretches would not follow")
	}
	body.Calls = calls
	body.transferLimits = &transferLimits{}
	body.Edges = edges
	body.Work = work
	body.critical = &foundPath{}
	return variant
}
