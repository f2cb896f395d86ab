package graph

import (
	"errors"
	"math"
	"slices"
	"sync"

	"github.com/pathtune/pathtune/internal/base/hidden"
)

// Arrays is all of a task graph but its call tree. It must not be changed once it is assembled.
type Arrays struct {
	Edges *Edges
	Work  *Work
	// Processors has the name of each processor, which is only ever shown.
	Processors []string
	// Locations says what each processor is. Assemble takes nil for plain cores.
	Locations []Location
	// IDs has the name of each task, or is nil if tasks are named by processor and position.
	IDs []string
	// Jobs has, for task 1 and on, the job that it was compiled from. It is nil if the graph was not compiled.
	Jobs []int

	critical  func() *Critical
	positions func() []int32
}

// Critical returns a longest path of the unchanged run, which is found only once.
func (a *Arrays) Critical() *Critical { return a.critical() }

// Position returns how many tasks come before this one on its processor, or among those that have none.
func (a *Arrays) Position(task int32) int { return int(a.positions()[task]) }

// HasThreads reports whether any rank has further threads.
func (a *Arrays) HasThreads() bool {
	return slices.ContainsFunc(a.Locations, func(l Location) bool { return l.Kind == Thread })
}

// HasMaster reports whether a master sends the other processors their files.
func (a *Arrays) HasMaster() bool {
	return slices.ContainsFunc(a.Locations, func(l Location) bool { return l.Kind == Master })
}

func (a *Arrays) findCritical() *Critical {
	return Longest(a.Edges, a.Work, slices.Repeat([]float64{1}, len(a.Work.Total)))
}

func (a *Arrays) findPositions() []int32 {
	positions := make([]int32, len(a.Edges.Processor))
	counts := make([]int32, len(a.Processors)+1)
	for task := int32(1); task < a.Edges.Sink(); task++ {
		count := &counts[a.Edges.Processor[task]-NoProcessor]
		positions[task] = *count
		*count++
	}
	return positions
}

// Body is the hidden part of a taskgraph.Graph. Its Calls are a taskgraph.CallTree, which this package cannot name,
// since taskgraph imports it.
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

// Assemble makes a graph of arrays that are in topological order already. Call it as Assemble[taskgraph.Graph](calls, arrays).
func Assemble[Graph any, View view[Graph, Calls], Calls any](calls Calls, arrays Arrays) (*Graph, error) {
	if max(len(arrays.Edges.Processor), len(arrays.Edges.From), len(arrays.Work.Key), len(arrays.Work.Total)) > math.MaxInt32 {
		return nil, errors.New("the graph is too large: the limit is 2,147,483,647 tasks, edges or pieces of work")
	}
	if arrays.Locations == nil {
		arrays.Locations = make([]Location, len(arrays.Processors))
	}
	g := View(new(Graph))
	body := hidden.Of[Body[Calls]](g)
	body.Arrays = arrays
	body.Calls = calls
	body.critical = sync.OnceValue(body.findCritical)
	body.positions = sync.OnceValue(body.findPositions)
	return g, nil
}

// Variant returns a *taskgraph.Graph with the same tasks as g, and other calls, edges or work.
func Variant[Graph any, View view[Graph, Calls], Calls any](g View, calls Calls, edges *Edges, work *Work) *Graph {
	variant := View(new(Graph))
	body := hidden.Of[Body[Calls]](variant)
	body.Arrays = hidden.Of[Body[Calls]](g).Arrays
	body.Calls = calls
	body.Edges = edges
	body.Work = work
	body.critical = sync.OnceValue(body.findCritical)
	return variant
}
