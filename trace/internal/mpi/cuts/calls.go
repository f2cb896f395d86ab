package cuts

import (
	"slices"

	"github.com/pathtune/pathtune/internal/graph"
	"github.com/pathtune/pathtune/internal/peers"
	"github.com/pathtune/pathtune/taskgraph"
)

// Built is a stretch as a graph, with its recorded length.
type Built struct {
	Graph  *taskgraph.Graph
	Length int64
}

// outline is what the others need to know of a stretch, or of all together.
type outline struct {
	Calls  taskgraph.CallTree
	Length int64
}

// ShareCalls returns the stretch's graph with the call tree of the whole run, and the share of the run's length that it has.
// It uses up the graph. All of the group must call it, even one that has failed to build its own.
func ShareCalls(group peers.Group, own Built, failure error) (_ *taskgraph.Graph, share float64, _ error) {
	described := outline{Length: own.Length}
	if failure == nil {
		described.Calls = own.Graph.Calls()
	}
	whole, err := peers.Agree(group, described, failure, func(all []outline) (outline, error) {
		merger := newTreeMerger()
		var length int64
		for _, stretch := range all {
			merger.add(stretch.Calls)
			length += stretch.Length
		}
		return outline{Calls: merger.tree, Length: length}, nil
	})
	if err != nil {
		return nil, 0, err
	}

	// A tree that is added to one with all its sites only looks up their numbers.
	merger := newTreeMerger()
	merger.add(whole.Calls)
	work := graph.Of(own.Graph).Work
	renumber(work, merger.add(described.Calls), len(whole.Calls.Sites))
	return graph.Variant(own.Graph, whole.Calls, graph.Of(own.Graph).Edges, work), float64(own.Length) / float64(max(whole.Length, 1)), nil
}

// renumber gives work other sites, in place.
func renumber(work *graph.Work, newSite []int, sites int) {
	for entry, key := range work.Key {
		work.Key[entry] = key.At(newSite[key.Site()])
	}
	totals := make([]float64, graph.KeyCount(sites))
	for key, time := range work.Total {
		totals[graph.Key(key).At(newSite[graph.Key(key).Site()])] += time
	}
	work.Total = totals
}

// treeMerger joins call trees in which no library is charged to its caller yet.
type treeMerger struct {
	tree      taskgraph.CallTree
	functions map[taskgraph.Function]int
	sites     map[taskgraph.Site]int // without their visits and messages
}

func newTreeMerger() *treeMerger {
	return &treeMerger{functions: map[taskgraph.Function]int{}, sites: map[taskgraph.Site]int{}}
}

// add returns the new number of each of the tree's sites.
func (m *treeMerger) add(calls taskgraph.CallTree) []int {
	numbers := slices.Repeat([]int{taskgraph.None}, len(calls.Sites))
	for i, site := range calls.Sites { // callers come first
		function := calls.Functions[site.Function]
		if _, isKnown := m.functions[function]; !isKnown {
			m.functions[function] = len(m.tree.Functions)
			m.tree.Functions = append(m.tree.Functions, function)
		}
		path := taskgraph.Site{Function: m.functions[function], Caller: taskgraph.None, At: site.At}
		if site.Caller != taskgraph.None {
			path.Caller = numbers[site.Caller]
		}
		if _, isKnown := m.sites[path]; !isKnown {
			m.sites[path] = len(m.tree.Sites)
			m.tree.Sites = append(m.tree.Sites, path)
		}

		numbers[i] = m.sites[path]
		merged := &m.tree.Sites[numbers[i]]
		merged.Visits += site.Visits
		merged.Messages = merged.Messages.Plus(site.Messages)
	}
	return numbers
}
