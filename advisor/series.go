package advisor

import (
	"slices"

	"github.com/pathtune/pathtune/internal/dispatch"
	"github.com/pathtune/pathtune/internal/graph"
	"github.com/pathtune/pathtune/taskgraph"
	"github.com/pathtune/pathtune/trace"
)

// inSeries joins n graphs end to end, each shrunk to 1/n. At any improvements the makespan is then their mean, so one search,
// with its proof, serves them all. Key gives each piece of work its place in the calls.
func inSeries(parts []*taskgraph.Types, calls taskgraph.CallTree, key func(part, k int, work taskgraph.Work) graph.Key) (*taskgraph.Graph, error) {
	edges, work := &graph.Edges{Processor: []int32{graph.NoProcessor}, End: []uint32{0}}, graph.NewWork(len(calls.Sites), 0, 0)
	hasDelays := slices.ContainsFunc(parts, func(types *taskgraph.Types) bool { own := graph.Of(types.Graph()).Edges; return own.Delay != nil })
	var processors []string
	var locations []graph.Location
	for i, types := range parts {
		own := graph.Of(types.Graph()).Edges
		source, firstEdge := edges.Sink(), uint32(len(edges.From))
		edges.Processor = append(edges.Processor, own.Processor[1:]...)
		for _, end := range own.End[1:] {
			edges.End = append(edges.End, firstEdge+end)
		}
		for edge, from := range own.From {
			if edges.From = append(edges.From, source+from); hasDelays {
				edges.Delay = append(edges.Delay, own.DelayOf(uint32(edge))/float64(len(parts)))
			}
		}
		for t := range types.Graph().Tasks() {
			for k, piece := range types.Work(t) {
				work.Spend(key(i, k, piece), piece.Time/float64(len(parts)))
			}
			work.EndTask()
		}
		work.EndTask()
		if names := types.Graph().Processors(); len(names) > len(processors) {
			processors = names
			locations = graph.Of(types.Graph()).Locations
		}
	}
	return graph.Assemble[taskgraph.Graph](calls, graph.Arrays{Edges: edges, Work: work, Processors: processors, Locations: locations})
}

// meanGraph keeps each run's call paths, and joins their functions by name.
func meanGraph(parts []*taskgraph.Types) (*taskgraph.Graph, error) {
	var calls taskgraph.CallTree
	index, firstSite := map[string]int{}, make([]int, len(parts))
	for i, types := range parts {
		own := types.Graph().Calls()
		firstSite[i] = len(calls.Sites)
		for _, site := range own.Sites {
			f := own.Functions[site.Function]
			if _, isKnown := index[f.Name]; !isKnown {
				index[f.Name], calls.Functions = len(calls.Functions), append(calls.Functions, f)
			}
			if site.Caller != taskgraph.None {
				site.Caller += firstSite[i]
			}
			calls.Sites = append(calls.Sites, taskgraph.Site{Function: index[f.Name], Caller: site.Caller})
		}
	}
	return inSeries(parts, calls, func(part, _ int, work taskgraph.Work) graph.Key {
		if work.Resumed {
			return graph.KeyOf(firstSite[part] + work.Site).Resumed()
		}
		return graph.KeyOf(firstSite[part] + work.Site)
	})
}

// seriesEngine plays several runs, of which any may have an engine of its own.
type seriesEngine struct {
	parts   []*taskgraph.Types
	engines []engine
	// The mean graph's types as functions, with a fixed one more, and their numbers by name
	calls    taskgraph.CallTree
	index    map[string]int
	queueing int
}

// newSeriesEngine returns nil if no run has one.
func newSeriesEngine(runs []*trace.Run, parts []*taskgraph.Types, mean *taskgraph.Types) engine {
	s := &seriesEngine{parts: parts, calls: asFunctions(mean), index: map[string]int{}}
	for i, run := range runs {
		s.engines = append(s.engines, engineOf(run, parts[i]))
	}
	if !slices.ContainsFunc(s.engines, func(e engine) bool { return e != nil }) {
		return nil
	}
	s.queueing = dispatch.QueueingSite(&s.calls)
	for k, f := range s.calls.Functions {
		s.index[f.Name] = k
	}
	return s
}

// typeOf returns the mean graph's number for each of a run's types. One that it lacks has no time.
func (s *seriesEngine) typeOf(types *taskgraph.Types) []int {
	numbers := make([]int, types.Len())
	for k := range numbers {
		if number, isKnown := s.index[types.Name(k)]; isKnown {
			numbers[k] = number
		} else {
			numbers[k] = s.queueing
		}
	}
	return numbers
}

func (s *seriesEngine) changesIn(part int, changes []change) (own []change) {
	for k, number := range s.typeOf(s.parts[part]) {
		if share := shareIn(changes, number); share != 0 {
			own = append(own, change{k, share})
		}
	}
	return own
}

func (s *seriesEngine) replay(changes []change) (mean float64) {
	for i, e := range s.engines {
		if own := s.changesIn(i, changes); e != nil {
			mean += e.replay(own) / float64(len(s.parts))
		} else {
			mean += s.parts[i].NewSweeper().Sweep(sharesOf(own, s.parts[i])) / float64(len(s.parts))
		}
	}
	return mean
}

func (s *seriesEngine) join(graphOf func(part int) *taskgraph.Types) *taskgraph.Types {
	parts, numbers := slices.Clone(s.parts), make([][]int, len(s.parts))
	for i, e := range s.engines {
		if e != nil {
			parts[i] = graphOf(i)
		}
		numbers[i] = s.typeOf(parts[i])
	}
	g, err := inSeries(parts, s.calls, func(part, k int, _ taskgraph.Work) graph.Key { return graph.KeyOf(numbers[part][k]) })
	if err != nil {
		panic(err) // only for billions of tasks, and the mean graph has about as many
	}
	return g.Types(taskgraph.ByFunction)
}

func (s *seriesEngine) ordered(changes []change) *taskgraph.Types {
	return s.join(func(part int) *taskgraph.Types { return s.engines[part].ordered(s.changesIn(part, changes)) })
}

func (s *seriesEngine) relaxed(limit []float64) *taskgraph.Types {
	limit = append(slices.Clip(limit), 0)
	return s.join(func(part int) *taskgraph.Types {
		var own []float64
		for _, number := range s.typeOf(s.parts[part]) {
			own = append(own, limit[number])
		}
		return s.engines[part].relaxed(own)
	})
}

// doubts has none, since the runs themselves show how far the gain strays.
func (s *seriesEngine) doubts([]change) []trace.Warning { return nil }

func (s *seriesEngine) size() (tasks int) {
	for _, types := range s.parts {
		tasks += types.Graph().Len()
	}
	return tasks
}
