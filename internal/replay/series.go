package replay

import (
	"slices"

	"github.com/pathtune/pathtune/internal/graph"
	"github.com/pathtune/pathtune/taskgraph"
)

// MeanGraph joins n runs' graphs end to end, each shrunk to 1/n. At any improvements the makespan is then their mean,
// so one search, with its proof, serves them all. It keeps each run's call paths, and joins their functions by name.
func MeanGraph(parts []*taskgraph.Types) (*taskgraph.Graph, error) {
	var calls taskgraph.CallTree
	functionNamed := map[string]int{}
	firstSite := make([]int, len(parts))
	for i, types := range parts {
		own := types.Graph().Calls()
		firstSite[i] = len(calls.Sites)
		for _, site := range own.Sites {
			function := own.Functions[site.Function]
			if _, isKnown := functionNamed[function.Name]; !isKnown {
				functionNamed[function.Name] = len(calls.Functions)
				calls.Functions = append(calls.Functions, function)
			}
			site.Function = functionNamed[function.Name]
			site.Visits = 0 // The times are shrunk, so no call's time could be told from them.
			if site.Caller != taskgraph.None {
				site.Caller += firstSite[i]
			}
			calls.Sites = append(calls.Sites, site)
		}
	}

	return inSeries(parts, calls, func(part, _ int, work taskgraph.Work) graph.Key {
		key := graph.KeyOf(firstSite[part] + work.Site)
		if work.Resumed {
			return key.Resumed()
		}
		return key
	})
}

// keyFunc gives a piece of work, which is of type k in its own part, its place in the joined calls.
type keyFunc func(part, k int, work taskgraph.Work) graph.Key

// inSeries makes the sink of each part the source of the next.
func inSeries(parts []*taskgraph.Types, calls taskgraph.CallTree, keyOf keyFunc) (*taskgraph.Graph, error) {
	joined := graph.Arrays{Edges: edgesInSeries(parts), Work: graph.NewWork(len(calls.Sites), 0, 0), FurtherRuns: len(parts) - 1}
	for i, types := range parts {
		for task := range types.Graph().Tasks() {
			for k, piece := range types.Work(task) {
				joined.Work.Spend(keyOf(i, k, piece), piece.Time/float64(len(parts)))
			}
			joined.Work.EndTask()
		}
		joined.Work.EndTask()

		if own := graph.Of(types.Graph()); len(own.Processors) > len(joined.Processors) {
			joined.Processors = own.Processors
			joined.Locations = own.Locations
		}
	}
	return graph.Assemble[taskgraph.Graph](calls, joined)
}

func edgesInSeries(parts []*taskgraph.Types) *graph.Edges {
	hasDelays := slices.ContainsFunc(parts, func(types *taskgraph.Types) bool {
		return graph.Of(types.Graph()).Edges.Delay != nil
	})

	edges := &graph.Edges{Processor: []int32{graph.NoProcessor}, End: []uint32{0}}
	for _, types := range parts {
		own := graph.Of(types.Graph()).Edges
		source := edges.Sink()
		firstEdge := uint32(len(edges.From))
		edges.Processor = append(edges.Processor, own.Processor[1:]...)
		for _, end := range own.End[1:] {
			edges.End = append(edges.End, firstEdge+end)
		}
		for edge, from := range own.From {
			edges.From = append(edges.From, source+from)
			edges.Kind = append(edges.Kind, own.KindOf(uint32(edge)))
			if hasDelays {
				edges.Delay = append(edges.Delay, own.DelayOf(uint32(edge))/float64(len(parts)))
			}
		}
	}
	return edges
}
