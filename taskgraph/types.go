package taskgraph

import (
	"iter"
	"strconv"
	"sync"

	"github.com/pathtune/pathtune/internal/graph"
)

// By says what one code change speeds up.
type By uint8

// The ways to divide work into types.
const (
	ByFunction By = iota // a function, wherever it is called
	BySegment            // a function's i-th stretch between communication calls, named "f#i" from 1
	ByTask               // the code of one task
)

// Types divides a graph's work into types, which are numbered from 0. Time that is not Code goes by function.
type Types struct {
	g      *Graph
	types  []typeOrigin
	total  []float64
	keys   []graph.Key // by work entry
	typeOf []int32     // by key; nil if the keys are types already
	merged func() mergedGraph
}

type typeOrigin struct {
	function int32 // for a task, the one with most of its time
	segment  int32 // or 0
	task     Task  // or source
}

// Types divides the graph's work.
func (g *Graph) Types(by By) *Types {
	ts := &Types{g: g}
	ts.merged = sync.OnceValue(ts.merge)
	switch by {
	case BySegment:
		ts.divideBySegment()
	case ByTask:
		ts.divideByTask()
	default:
		ts.divideByFunction()
	}
	ts.total = make([]float64, len(ts.types))
	for key, k := range ts.typeOf {
		ts.total[k] += g.work().Total[key]
	}
	if ts.typeOf == nil {
		for i, time := range g.work().Time {
			ts.total[ts.keys[i]] += time
		}
	}
	return ts
}

func (ts *Types) divideByFunction() {
	calls := ts.g.Calls()
	for f := range calls.Functions {
		ts.add(typeOrigin{function: int32(f)})
	}
	ts.keys, ts.typeOf = ts.g.work().Key, make([]int32, graph.KeyCount(len(calls.Sites)))
	for key := range ts.typeOf {
		ts.typeOf[key] = int32(calls.Sites[graph.Key(key).Site()].Function)
	}
}

func (ts *Types) divideBySegment() {
	type call struct{ processor, site int32 }
	g := ts.g
	ts.keys = make([]graph.Key, len(g.work().Key))
	lastSegment := map[call]int32{}
	bySegment := make([][]graph.Key, len(g.Calls().Functions))
	for t := range g.Tasks() {
		for i := g.work().End[t-1]; i < g.work().End[t]; i++ {
			function, kind := g.functionOf(i)
			origin, index := typeOrigin{function: function}, int32(0)
			if kind == Code {
				c := call{g.edges().Processor[t], int32(g.work().Key[i].Site())}
				if g.work().Key[i].IsResumed() {
					index = lastSegment[c]
				}
				origin.segment = index + 1
				lastSegment[c] = origin.segment
			}
			if int(index) == len(bySegment[function]) {
				bySegment[function] = append(bySegment[function], ts.add(origin))
			}
			ts.keys[i] = bySegment[function][index]
		}
	}
}

func (ts *Types) divideByTask() {
	g := ts.g
	ts.keys = make([]graph.Key, len(g.work().Key))
	fixed := make([]graph.Key, len(g.Calls().Functions))
	for f, function := range g.Calls().Functions {
		if function.Kind != Code {
			fixed[f] = ts.add(typeOrigin{function: int32(f)})
		}
	}
	for t := range g.Tasks() {
		own, longest := graph.Key(0), -1.0
		for i := g.work().End[t-1]; i < g.work().End[t]; i++ {
			function, kind := g.functionOf(i)
			if kind != Code {
				ts.keys[i] = fixed[function]
				continue
			}
			if longest < 0 {
				own = ts.add(typeOrigin{task: t})
			}
			if g.work().Time[i] > longest {
				ts.types[own].function, longest = function, g.work().Time[i]
			}
			ts.keys[i] = own
		}
	}
}

func (g *Graph) functionOf(entry uint32) (int32, Kind) {
	f := g.Calls().Sites[g.work().Key[entry].Site()].Function
	return int32(f), g.Calls().Functions[f].Kind
}

func (ts *Types) add(origin typeOrigin) graph.Key {
	ts.types = append(ts.types, origin)
	return graph.Key(len(ts.types) - 1)
}

func (ts *Types) of(entry uint32) int {
	if ts.typeOf == nil {
		return int(ts.keys[entry])
	}
	return int(ts.typeOf[ts.keys[entry]])
}

// Graph returns the graph whose work is divided.
func (ts *Types) Graph() *Graph { return ts.g }

// Len returns the number of types, of every kind.
func (ts *Types) Len() int { return len(ts.types) }

// Name returns the name of type k.
func (ts *Types) Name(k int) string {
	origin := ts.types[k]
	switch {
	case origin.task != source:
		return ts.g.ID(origin.task)
	case origin.segment > 0:
		return ts.Function(k).Name + "#" + strconv.Itoa(int(origin.segment))
	}
	return ts.Function(k).Name
}

// Function returns the function that type k is, or is part of. For a task it is the one with most of its time.
func (ts *Types) Function(k int) Function { return ts.g.Calls().Functions[ts.types[k].function] }

// Total returns the time of type k over all tasks.
func (ts *Types) Total(k int) float64 { return ts.total[k] }

// Work yields the type of each piece of t's work, with that work.
func (ts *Types) Work(t Task) iter.Seq2[int, Work] {
	return func(yield func(int, Work) bool) {
		entry := ts.g.work().End[t-1]
		for work := range ts.g.Work(t) {
			if !yield(ts.of(entry), work) {
				return
			}
			entry++
		}
	}
}
