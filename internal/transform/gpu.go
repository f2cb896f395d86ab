package transform

import (
	"fmt"
	"slices"

	"github.com/pathtune/pathtune/internal/base/numeric"
	"github.com/pathtune/pathtune/internal/graph"
	"github.com/pathtune/pathtune/taskgraph"
)

// WithFasterGPU returns the graph with a share taken off what launches cost, and another off the time of copies.
// A launch costs its call, and the latency until an idle stream starts its work.
func WithFasterGPU(g *taskgraph.Graph, offLaunches, offCopies float64) (*taskgraph.Graph, error) {
	for _, share := range []float64{offLaunches, offCopies} {
		if !numeric.IsShare(share) {
			return nil, fmt.Errorf("%v off launches or copies is not a share from 0 to 1", share)
		}
	}
	if offLaunches == 0 && offCopies == 0 {
		return g, nil
	}

	launches := ScaleByKey(g, func(f taskgraph.Function) bool { return f.Role == graph.GPULaunch }, 1-offLaunches)
	copies := ScaleByKey(g, func(f taskgraph.Function) bool { return f.Role == graph.GPUCopy }, 1-offCopies)
	work := graph.Of(g).Work
	times := make([]float64, len(work.Time))
	for entry, key := range work.Key {
		times[entry] = work.Time[entry] * launches[key] * copies[key]
	}
	return WithTimes(g, ShorterLatencies(g, offLaunches), times), nil
}

// ShorterDelays returns the edges with a share taken off the delays of communication.
func ShorterDelays(g *taskgraph.Graph, share float64) *graph.Edges {
	return shorterWhere(g, share, func(kind graph.EdgeKind) bool { return kind != graph.LaunchEdge })
}

// ShorterLatencies is the same for those of a GPU's launches.
func ShorterLatencies(g *taskgraph.Graph, share float64) *graph.Edges {
	return shorterWhere(g, share, func(kind graph.EdgeKind) bool { return kind == graph.LaunchEdge })
}

func shorterWhere(g *taskgraph.Graph, share float64, isShortened func(graph.EdgeKind) bool) *graph.Edges {
	edges := *graph.Of(g).Edges
	edges.Delay = slices.Clone(edges.Delay)
	for i := range edges.Delay {
		if isShortened(edges.KindOf(uint32(i))) {
			edges.Delay[i] *= 1 - share
		}
	}
	return &edges
}
