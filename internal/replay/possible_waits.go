package replay

import (
	"github.com/pathtune/pathtune/internal/graph"
	"github.com/pathtune/pathtune/taskgraph"
)

// The graph of a run on GPUs has every wait that its trace leaves possible, so its own prediction is the cautious end of a range.
// At the other end, only the waits hold that are known or were seen.

func hasPossibleWaits(g *taskgraph.Graph) bool {
	return graph.Of(g).Edges.HasKind(graph.PossibleEdge)
}

// withoutPossibleWaits builds the edges anew, since a task that nothing waits for any more must lead to the sink.
func withoutPossibleWaits(g *taskgraph.Graph) *graph.Edges {
	all := graph.Of(g).Edges
	if !hasPossibleWaits(g) {
		return all
	}
	sure := graph.NewEdges(len(g.Processors()), g.Len(), all.Dependencies)
	sure.Delay = make([]float64, 0, len(all.Delay))
	sure.Kind = make([]graph.EdgeKind, 0, len(all.Kind))
	for task := int32(graph.Source + 1); task < all.Sink(); task++ {
		sure.Begin(all.Processor[task])
		edge, end := all.Into(task)
		if isInOrder := len(sure.From) > int(sure.End[task-1]); isInOrder { // Begin has added that edge.
			edge++
		}
		for ; edge < end; edge++ {
			if all.From[edge] != graph.Source && all.KindOf(edge) != graph.PossibleEdge {
				sure.AfterDelay(all.From[edge], all.DelayOf(edge))
				sure.Describe(all.KindOf(edge), all.BytesOf(edge))
			}
		}
	}
	sure.Finish()
	return sure
}
