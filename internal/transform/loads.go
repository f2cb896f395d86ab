package transform

import (
	"slices"

	"github.com/pathtune/pathtune/internal/base/numeric"
	"github.com/pathtune/pathtune/internal/graph"
	"github.com/pathtune/pathtune/taskgraph"
)

// The table of functions by processors must fit in memory. The sizes are judgements.
const (
	// mostLoadCells comes to 48 MiB.
	mostLoadCells = 1 << 22
	// leastLoadWidth keeps the number of functions in bounds where there are few processors.
	leastLoadWidth = 64
)

// Loads is how some functions' time is spread over the processors.
type Loads struct {
	Functions []Load
	// Code is the time of all code, by processor.
	Code []float64

	graph  *taskgraph.Graph
	slotOf []int32 // by key: an index into Functions, or else otherCode or notCode
}

const (
	otherCode = -1
	notCode   = -2
)

// Load is the spread of one function.
type Load struct {
	Function int
	// Time is by processor.
	Time []float64
	// Runners is how many processors spend any time in it, and Mean the time over those.
	Runners int
	Mean    float64
	// Heaviest is the processor with the most.
	Heaviest int

	// rounds counts, by processor, the tasks that run it. One task has an entry for each of its lines and call paths.
	rounds []int32
}

// MainLoads tallies the functions of code with the most time, as many as fit the table.
// The times are by entry of the graph's graph.Work.
func MainLoads(g *taskgraph.Graph, times []float64) *Loads {
	types := g.Types(taskgraph.ByFunction)
	room := mostLoadCells / max(len(g.Processors()), leastLoadWidth)
	functions := numeric.Largest(types.Len(), room, func(f int) float64 {
		if types.Function(f).Kind != taskgraph.Code {
			return 0
		}
		return types.Total(f)
	})
	return newLoads(g, times, functions)
}

func newLoads(g *taskgraph.Graph, times []float64, functions []int) *Loads {
	processors := len(g.Processors())
	l := &Loads{Code: make([]float64, processors), graph: g, slotOf: slotsByKey(g, functions)}
	for _, function := range functions {
		l.Functions = append(l.Functions, Load{Function: function, Time: make([]float64, processors), rounds: make([]int32, processors)})
	}

	l.tally(times)
	for i := range l.Functions {
		l.Functions[i].summarise(l.Code)
	}
	return l
}

func slotsByKey(g *taskgraph.Graph, functions []int) []int32 {
	calls := g.Calls()
	byFunction := slices.Repeat([]int32{otherCode}, len(calls.Functions))
	for slot, function := range functions {
		byFunction[function] = int32(slot)
	}

	byKey := make([]int32, len(graph.Of(g).Work.Total))
	for key := range byKey {
		function := calls.Sites[graph.Key(key).Site()].Function
		byKey[key] = byFunction[function]
		if calls.Functions[function].Kind != taskgraph.Code {
			byKey[key] = notCode
		}
	}
	return byKey
}

// tally runs over every entry of every advice, so it does without the callback of forEachEntry.
func (l *Loads) tally(times []float64) {
	processorOf := graph.Of(l.graph).Edges.Processor
	work := graph.Of(l.graph).Work
	keys := work.Key[:len(times)]
	slotOf := l.slotOf
	lastTask := make([]int, len(l.Functions)) // by slot
	var first uint32
	for task, end := range work.End[:len(processorOf)] {
		if p := processorOf[task]; p != graph.NoProcessor {
			for entry := first; entry < end; entry++ {
				switch slot := slotOf[keys[entry]]; slot {
				case notCode:
				case otherCode:
					l.Code[p] += times[entry]
				default:
					f := &l.Functions[slot]
					f.Time[p] += times[entry]
					if lastTask[slot] != task {
						lastTask[slot] = task
						f.rounds[p]++
					}
				}
			}
		}
		first = end
	}
}

// summarise fills in the figures over all processors, and adds the function's times to those of all code.
func (f *Load) summarise(code []float64) {
	total := 0.0
	for p, time := range f.Time {
		code[p] += time
		total += time
		if time > 0 {
			f.Runners++
		}
		if time > f.Time[f.Heaviest] {
			f.Heaviest = p
		}
	}
	f.Mean = total / float64(max(f.Runners, 1))
}

// forEachEntry visits, in order, the work entries of the tallied functions on the processors that spend time in them.
func (l *Loads) forEachEntry(visit func(slot, processor int, entry uint32)) {
	processorOf := graph.Of(l.graph).Edges.Processor
	work := graph.Of(l.graph).Work
	for task := 1; task < len(processorOf); task++ {
		p := processorOf[task]
		if p == graph.NoProcessor {
			continue
		}
		for entry := work.End[task-1]; entry < work.End[task]; entry++ {
			if slot := l.slotOf[work.Key[entry]]; slot >= 0 && l.Functions[slot].Time[p] > 0 {
				visit(int(slot), int(p), entry)
			}
		}
	}
}
